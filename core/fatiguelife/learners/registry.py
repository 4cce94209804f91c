"""Every method, by its name on the command line."""

from fatiguelife.learners.automatic import Automatic
from fatiguelife.learners.bayesian_network import BayesianNetwork
from fatiguelife.learners.gaussian_process import GaussianProcess
from fatiguelife.learners.learner import Learner
from fatiguelife.learners.linear import Linear
from fatiguelife.learners.network import Network

_KINDS: tuple[type[Learner], ...] = (Automatic, Network, BayesianNetwork, GaussianProcess, Linear)
LEARNERS = {kind.name: kind for kind in _KINDS}
