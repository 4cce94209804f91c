"""The default method: several learners, blended by how well each predicts rows it has not seen."""

from dataclasses import dataclass
from typing import ClassVar

from fatiguelife.learners.bayesian_network import BayesianNetwork
from fatiguelife.learners.gaussian_process import GaussianProcess
from fatiguelife.learners.learner import Learner, Member
from fatiguelife.learners.linear import Linear
from fatiguelife.learners.network import Network


@dataclass(frozen=True)
class Automatic(Learner):
    name: ClassVar[str] = "auto"
    label: ClassVar[str] = "Automatic"
    takes_synthetic_rows: ClassVar[bool] = True

    def members(self, rows: int, inputs: int) -> tuple[Member, ...]:
        network = Network(hidden=(32, 16), learning_rate=0.01, steps=250, batch_size=64)
        return (
            Member("Gaussian process", GaussianProcess()),
            Member("Bayesian network", BayesianNetwork(neurons=3, iterations=20)),
            Member("Linear", Linear()),
            Member("Network with synthetic rows", network, augmented=True),
            Member("Network on real rows alone", network),
        )
