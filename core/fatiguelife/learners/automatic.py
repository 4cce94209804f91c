"""The default method: several learners, blended by how well each predicts rows it has not seen."""

from dataclasses import dataclass
from typing import ClassVar

from fatiguelife.learners.bayesian_network import BayesianNetwork
from fatiguelife.learners.gaussian_process import GaussianProcess
from fatiguelife.learners.learner import Learner, Member
from fatiguelife.learners.linear import Linear
from fatiguelife.learners.network import Network
from fatiguelife.learners.trees import TREE_ROWS, BoostedTrees, RandomTrees

MOST_BAYESIAN_INPUTS = 60  # its cost grows with their square
MOST_NEIGHBOUR_CELLS = 20_000_000  # rows × inputs²: the cost of GRW-DBA's DTW distances


@dataclass(frozen=True)
class Automatic(Learner):
    name: ClassVar[str] = "auto"
    label: ClassVar[str] = "Automatic"
    takes_synthetic_rows: ClassVar[bool] = True

    def members(self, rows: int, inputs: int) -> tuple[Member, ...]:
        return tuple(member for member, affordable in _candidates(rows, inputs) if affordable)

    def notes(self, rows: int, inputs: int) -> tuple[str, ...]:
        notes = [note for member in self.members(rows, inputs) for note in member.learner.notes(rows, inputs)]
        if rows > TREE_ROWS:
            notes.append(f"Each random tree learns from {TREE_ROWS:,} rows drawn at random.")
        if dropped := [member.label for member, affordable in _candidates(rows, inputs) if not affordable]:
            notes.append(f"Left out as too costly for a table of this size: {'; '.join(dropped)}.")
        return tuple(notes)


def _candidates(rows: int, inputs: int) -> list[tuple[Member, bool]]:
    """More rows support longer fits. The twin networks differ only in the synthetic rows."""
    steps, trees = min(100 + rows, 3000), min(40 + rows // 3, 400)
    network = Network(hidden=(32, 16), learning_rate=0.02, steps=steps, batch_size=64, weight_decay=3e-3)
    bayesian = BayesianNetwork(neurons=5, ensemble=2, iterations=20)
    return [
        (Member("Gaussian process", GaussianProcess(), prior=4), True),
        (Member("Bayesian network", bayesian, prior=1), inputs <= MOST_BAYESIAN_INPUTS),
        (Member("Linear", Linear(), prior=0.5), True),
        (Member("Random trees", RandomTrees(), prior=1), True),
        (Member("Random trees on a linear trend", RandomTrees(trend=1), prior=2.5), True),
        (
            Member(
                "Boosted trees", BoostedTrees(trend=0.5, trees=trees, rate=max(0.15, 14 / trees)), prior=2
            ),
            True,
        ),
        (Member("Network with synthetic rows", network, True, 0.3), rows * inputs**2 <= MOST_NEIGHBOUR_CELLS),
        (Member("Network on real rows alone", network, prior=0.3), True),
    ]
