"""A trained model: lives at any probability, where they hold, and the evidence for them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from fatiguelife.arrays import Floats, Indices
from fatiguelife.dataset import NEW_GROUP, Cases, Dataset
from fatiguelife.errors import FatigueLifeError
from fatiguelife.model import summary
from fatiguelife.model.predictor import Predictor
from fatiguelife.model.ranges import Profiles
from fatiguelife.model.recipe import Recipe
from fatiguelife.model.scatter import Scatter
from fatiguelife.model.validity import Validity
from fatiguelife.parallel import run_all
from fatiguelife.progress import SILENT, Progress
from fatiguelife.results import Finding, ResultTable
from fatiguelife.validation.splits import Scheme
from fatiguelife.validation.validation import Validation

LOG_LIFE_BOUND = 300.0  # beyond it a number of cycles is 0 or infinite to a computer
_BLOCK = 2000  # cases in one task


@dataclass(frozen=True, eq=False, repr=False)
class LifeModel:
    dataset: Dataset
    recipe: Recipe
    scheme: Scheme
    predictor: Predictor
    scatter: Scatter  # with a group column, from whole groups held out
    tested_group_scatter: Scatter | None  # for a case that names a tested group
    validity: Validity
    validation: Validation

    def predict(
        self, cases: Any, probabilities: Sequence[float] = (0.05, 0.95), progress: Progress = SILENT
    ) -> ResultTable:
        """The cases' columns, then `predicted`, a column for each probability, and `outside_range`.

        Cases are a mapping of names to values or lists, a DataFrame or a path. Lives are in cycles.
        """
        if not isinstance(cases, Cases):
            from fatiguelife.tables.cases import read_cases

            cases = read_cases(cases, self.dataset)
            for note in (*cases.notes, *[self.verdict] * (not self.has_skill)):
                logging.getLogger("fatiguelife").warning(note)
        values = self.dataset.in_user_units(
            self.quantiles(cases.x, (0.5, *probabilities), cases.groups, progress)
        )
        results = dict(zip(("predicted", *map(probability_name, probabilities)), values.T, strict=True))
        columns = {**results, "outside_range": self.outside(cases.x)}
        given = {name + " (given)" * (name in columns): column for name, column in cases.columns.items()}
        return ResultTable("Predictions", given | columns, tuple(results) if self.dataset.is_life else ())

    def median(self, x: Floats) -> Floats:
        """On the scale of `Dataset.y`, for inputs laid out like `Dataset.x`."""
        self._require_stresses(x)
        return self._bounded(self.predictor.median(x))

    def quantiles(
        self,
        x: Floats,
        probabilities: Sequence[float],
        groups: Indices | None = None,
        progress: Progress = SILENT,
    ) -> Floats:
        """Cases × failure probabilities, on the scale of `Dataset.y`."""
        self._require_stresses(x)
        stress = self.dataset.loading.stress if self.dataset.loading else None
        tested = self._in_tested_group(
            np.full(len(x), NEW_GROUP) if groups is None else np.broadcast_to(groups, len(x))
        )

        def block(start: int, _: Progress) -> Floats:
            own = slice(start, start + _BLOCK)
            profiles = Profiles.of(self.predictor, x[own], self.dataset.is_life)
            found = profiles.quantiles(self.scatter, probabilities, stress)
            if self.tested_group_scatter and tested[own].any():
                found[tested[own]] = profiles.quantiles(self.tested_group_scatter, probabilities, stress)[
                    tested[own]
                ]
            return found

        tasks = [partial(block, start) for start in range(0, len(x), _BLOCK)]
        return self._bounded(
            np.concatenate(run_all(tasks, progress)) if len(tasks) > 1 else block(0, progress)
        )

    def outside(self, x: Floats) -> list[str]:
        """For each case, the columns in which it lies outside the tests; "" where it lies inside."""
        return self.validity.concerns(self.dataset, self.predictor, x)

    @property
    def tested_stresses(self) -> tuple[float, float]:
        if self.dataset.loading is None:
            raise FatigueLifeError("No S-N curve can be given: no column has the role of the stress.")
        stresses = self.dataset.x[:, self.dataset.loading.stress]
        return float(stresses.min()), float(stresses.max())

    def require_curve(self) -> None:
        """Raise the reason, if there is one, why these tests give no S-N curve."""
        lowest, _ = self.tested_stresses
        if self.predictor.shape is None:
            raise FatigueLifeError(
                f"No S-N curve can be given: every test is at a single stress level, {lowest:g}."
            )
        if not self.predictor.shape.falls:
            raise FatigueLifeError(
                "No S-N curve can be given: in these tests life rises with stress, or does not fall. "
                "Check which columns are the stress and the life."
            )

    def matches(self, dataset: Dataset | None, recipe: Recipe, scheme: Scheme) -> bool:
        """Whether training on these would give this model again."""
        same_data = dataset is not None and dataset.digest == self.dataset.digest
        return same_data and recipe.in_effect() == self.recipe.in_effect() and scheme == self.scheme

    @property
    def verdict(self) -> str:
        return self.validation.verdict(self.dataset)

    @property
    def has_skill(self) -> bool:
        """False where held-out tests were predicted no better than by their mean."""
        return self.validation.has_skill(self.dataset)

    def finding(self) -> Finding:
        """The verdict, the held-out scores, the members, and their charts."""
        return summary.finding(self.dataset, self.recipe, self.scheme, self.predictor, self.validation)

    def held_out(self) -> ResultTable:
        """Each test beside what was predicted for it while it was held out."""
        return summary.held_out_table(self.dataset, self.validation)

    def __repr__(self) -> str:
        return f"<LifeModel of '{self.dataset.target.name}', {self.recipe.learner.label}. {self.verdict}>"

    def _in_tested_group(self, groups: Indices) -> np.ndarray:
        return np.isin(groups, () if self.dataset.groups is None else self.dataset.groups) & (
            groups != NEW_GROUP
        )

    def _require_stresses(self, x: Floats) -> None:
        """Without a falling curve, a life at an untested stress would be a guess that may err long."""
        if self.dataset.loading:
            stress = self.dataset.loading.stress
            if (
                (x[:, stress] < self.validity.lowest[stress]) | (x[:, stress] > self.validity.highest[stress])
            ).any():
                self.require_curve()

    def _bounded(self, y: Floats) -> Floats:
        return np.clip(y, -LOG_LIFE_BOUND, LOG_LIFE_BOUND) if self.dataset.is_life else y


def probability_name(probability: float) -> str:
    """p05 for 5 %, p95 for 95 %, p0.1 for 0.1 %."""
    return f"p{100 * probability:02.6g}"
