"""The default method: several learners, blended by how well each predicts rows it has not seen."""

from dataclasses import dataclass
from typing import ClassVar

from fatiguelife.learners.bayesian_network import BayesianNetwork
from fatiguelife.learners.gaussian_process import GaussianProcess
from fatiguelife.learners.learner import Learner, Member
from fatiguelife.learners.linear import Linear
from fatiguelife.learners.network import Network
from fatiguelife.learners.trees import TREE_ROWS, BoostedTrees, RandomTrees
from fatiguelife.settings import setting_like

MOST_BAYESIAN_INPUTS = 60  # its cost grows with their square
MOST_DTW_CELLS = 20_000_000  # rows × inputs²: the cost of GRW-DBA's DTW distances


@dataclass(frozen=True)
class Automatic(Learner):
    name: ClassVar[str] = "auto"
    label: ClassVar[str] = "Automatic"
    takes_synthetic_rows: ClassVar[bool] = True

    # For the two networks among the members.
    hidden: tuple[int, ...] = setting_like(Network, "hidden", (32, 16))
    learning_rate: float = setting_like(Network, "learning_rate", 0.02)
    epochs: int = setting_like(Network, "epochs", 0)

    def members(self, rows: int, inputs: int) -> tuple[Member, ...]:
        return tuple(member for member, affordable in self._candidates(rows, inputs).items() if affordable)

    def notes(self, rows: int, inputs: int) -> tuple[str, ...]:
        notes = [note for member in self.members(rows, inputs) for note in member.learner.notes(rows, inputs)]
        if rows > TREE_ROWS:
            notes.append(f"Each random tree learns from {TREE_ROWS:,} rows drawn at random.")
        candidates = self._candidates(rows, inputs)
        if dropped := [member.label for member, affordable in candidates.items() if not affordable]:
            notes.append(f"Left out as too costly for a table of this size: {'; '.join(dropped)}.")
        return tuple(notes)

    def _candidates(self, rows: int, inputs: int) -> dict[Member, bool]:
        """Each member, and whether it is affordable. More rows support longer fits."""
        steps, trees = min(100 + rows, 3000), min(40 + rows // 3, 400)
        own = {name: getattr(self, name) for name in self.declared()}
        network = Network(**own, steps=steps, batch_size=64, weight_decay=3e-3)
        bayesian = BayesianNetwork(neurons=5, ensemble=2, iterations=20)
        boosted = BoostedTrees(trend=0.5, trees=trees, rate=max(0.15, 14 / trees))
        return {
            Member("Gaussian process", GaussianProcess(), prior=4): True,
            Member("Bayesian network", bayesian, prior=1): inputs <= MOST_BAYESIAN_INPUTS,
            Member("Linear", Linear(), prior=0.5): True,
            Member("Random trees", RandomTrees(), prior=1): True,
            Member("Random trees on a linear trend", RandomTrees(trend=1), prior=2.5): True,
            Member("Boosted trees", boosted, prior=2): True,
            Member("Network with synthetic rows", network, True, 0.3): rows * inputs**2 <= MOST_DTW_CELLS,
            Member("Network on real rows alone", network, prior=0.3): True,
        }
