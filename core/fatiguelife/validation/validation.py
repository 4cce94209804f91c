"""What a model did on real rows that it never saw."""

from dataclasses import dataclass
from math import exp, isnan

import numpy as np

from fatiguelife.arrays import Floats, Indices
from fatiguelife.dataset import Dataset
from fatiguelife.results import number_text
from fatiguelife.validation.scores import Scores


@dataclass(frozen=True)
class MemberScore:
    label: str
    rmse: float
    weight: float
    augmented: bool


@dataclass(frozen=True, eq=False)
class Validation:
    """One entry for each time a row was held out, on the scale of `Dataset.y`."""

    tests: Indices  # places in the dataset
    parts: tuple[str, ...]  # "validation" or "test" in a single split, otherwise ""
    predicted: Floats
    p05: Floats  # from a scatter that the row's fold did not calibrate
    p95: Floats
    linear: Floats  # a plain linear fit on the same splits
    scores: Scores
    linear_scores: Scores
    coverage90: float
    below_p05: float
    members: tuple[MemberScore, ...]

    def has_skill(self, dataset: Dataset) -> bool:
        return self.scores.r2 > self._chance_r2(dataset)

    def verdict(self, dataset: Dataset) -> str:
        """One sentence: the model against a plain linear fit, or that the data supports no prediction."""
        ours, linear, chance = self.scores, self.linear_scores, self._chance_r2(dataset)
        if isnan(ours.r2):
            return "Too few failures were held out to judge the model: use k-fold validation."
        if max(ours.r2, linear.r2) <= chance:
            return (
                f"The data supports no prediction: the model cannot predict held-out tests clearly better "
                f"than their mean does (R² {ours.r2:.2f})."
            )
        failed = ~dataset.runout[self.tests]
        tests, measured = self.tests[failed], dataset.y[self.tests][failed]
        by_entry = (self.linear[failed] - measured) ** 2 - (self.predicted[failed] - measured) ** 2
        gains = np.bincount(np.unique(tests, return_inverse=True)[1], by_entry)
        clear = abs(gains.mean()) > 2 * gains.std() / np.sqrt(max(len(gains) - 1, 1))
        errors = f"held-out RMSE {number_text(ours.rmse)} against {number_text(linear.rmse)}"
        if ours.r2 <= chance:
            return (
                f"This model cannot predict held-out tests, but a plain linear fit can ({errors}): use that."
            )
        if clear:
            rank = "better" if ours.rmse < linear.rmse else "worse"
            return f"The model is {rank} than a plain linear fit ({errors})."
        leader = "model" if ours.rmse < linear.rmse else "linear fit"
        return (
            f"The model is about as good as a plain linear fit ({errors}): the {leader} leads within chance."
        )

    def _chance_r2(self, dataset: Dataset) -> float:
        """The held-out R² that so few rows of pure noise can reach: a likelihood ratio of about 20."""
        return max(0.05, 1 - exp(-6 / max(int(np.sum(~dataset.runout[np.unique(self.tests)])), 1)))
