"""Training: the model on all rows, its validation, and its ranges."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fatiguelife import limits
from fatiguelife.arrays import Floats, Indices, Mask
from fatiguelife.dataset import Dataset
from fatiguelife.errors import FatigueLifeError
from fatiguelife.learners.linear import Linear
from fatiguelife.model.fitting import INNER_FOLDS, Fit, fit_each
from fatiguelife.model.life_model import LifeModel
from fatiguelife.model.presets import preset_named
from fatiguelife.model.ranges import Profiles
from fatiguelife.model.recipe import Recipe
from fatiguelife.model.scatter import STRESS_TREND, Scatter
from fatiguelife.model.validity import Validity
from fatiguelife.parallel import one_blas_thread
from fatiguelife.progress import SILENT, Progress
from fatiguelife.validation.scores import score
from fatiguelife.validation.splits import Scheme, Split, deal_folds, is_grouped, splits_of
from fatiguelife.validation.validation import MemberScore, Validation

FEWEST_FAILURES = 3
PLAIN_LINEAR = Recipe(Linear(regularised=False, logarithms=False), None)


def train(
    dataset: Any,
    recipe: Recipe | None = None,
    scheme: Scheme | None = None,
    progress: Progress = SILENT,
    preset: str | None = None,
    **settings: Any,
) -> LifeModel:
    """A validated model of a Dataset, or of a path or DataFrame as `read` understands it.

    Settings go by their names on the command line: `train(tests, method="network", multiple=100, folds=10)`.
    """
    start = preset_named(preset)
    own = {name: settings.pop(name) for name in Scheme.declared() if name in settings}
    recipe, scheme = (
        (recipe or start.recipe).with_settings(**settings),
        replace(scheme or start.scheme, **own),
    )
    dataset = trainable(dataset)
    with one_blas_thread():
        return _train(dataset, recipe, scheme, progress)


def trainable(source: Any) -> Dataset:
    """A Dataset, or what `read` makes of a path or DataFrame, once it is known to be fit for training."""
    if not isinstance(source, Dataset):
        from fatiguelife.tables.reading import read

        source = read(source)
    require_trainable(source)
    return source


def require_trainable(dataset: Dataset) -> None:
    if not limits.FEWEST_TRAINING_ROWS <= len(dataset) <= limits.TRAINING_ROWS:
        raise FatigueLifeError(
            f"Too {'few' if len(dataset) < limits.TRAINING_ROWS else 'many'} rows: the table has {len(dataset):,} "
            f"usable rows, and training takes {limits.FEWEST_TRAINING_ROWS} to {limits.TRAINING_ROWS:,}."
        )
    if not 1 <= len(dataset.inputs) <= limits.TRAINING_INPUTS:
        raise FatigueLifeError(
            f"The table has {len(dataset.inputs):,} inputs, and training takes 1 to {limits.TRAINING_INPUTS}."
        )
    if (failures := int(np.sum(~dataset.runout))) < FEWEST_FAILURES:
        raise FatigueLifeError(
            f"{f'Only {failures} of the tests failed' if failures else 'Every test is a run-out'}. Run-outs give only "
            f"lower bounds, so no life or S-N curve can be given from fewer than {FEWEST_FAILURES} failures."
        )
    if not np.ptp(dataset.y):
        raise FatigueLifeError(
            f"'{dataset.target.name}' has the same value in every row: there is nothing to predict."
        )
    if dataset.loading and not (dataset.x[:, dataset.loading.stress] > 0).all():
        name = dataset.inputs[dataset.loading.stress].name
        raise FatigueLifeError(
            f"The stress '{name}' must be above zero in every row. Otherwise make it a plain input."
        )


def _train(dataset: Dataset, recipe: Recipe, scheme: Scheme, progress: Progress) -> LifeModel:
    # The home folds weigh the blend and calibrate the ranges. By default they are also the scheme's own.
    count = scheme.folds if scheme.validation.endswith("k-fold") else INNER_FOLDS
    folds = deal_folds(dataset, count, recipe.seed) % INNER_FOLDS
    home, scored = splits_of(dataset, folds), scheme.splits(dataset, recipe.seed)
    ungrouped = replace(dataset, groups=None)
    mixed = splits_of(dataset, deal_folds(ungrouped, INNER_FOLDS, recipe.seed)) if is_grouped(dataset) else []

    def fits(recipe: Recipe, splits: Sequence[Split], part: Progress) -> list[Fit]:
        if not all(len(split.train) for split in splits):
            raise FatigueLifeError(
                "One group holds only copies of another's rows, so neither can be held out."
            )
        row_sets = [split.train for split in splits]
        return fit_each(recipe.members(dataset), recipe.augmenter, recipe.seed, dataset, row_sets, home, part)

    progress(0.0, "Training")
    everything = Split(np.arange(len(dataset)), np.arange(0))
    whole, *others = fits(recipe, [everything, *home, *scored], progress.part(0, 0.7 if mixed else 0.95))
    errors = _HeldOut(dataset, home, others[: len(home)])
    tested_group_scatter = None
    if mixed:  # the blend is settled, so its members are refitted at their weights
        members = [
            replace(each, prior=w)
            for each, w in zip(recipe.members(dataset), whole.weights, strict=True)
            if w
        ]
        row_sets, part = [split.train for split in mixed], progress.part(0.7, 0.95).without_loss()
        mixed_fits = fit_each(members, recipe.augmenter, recipe.seed, dataset, row_sets, [], part)
        tested_group_scatter = _HeldOut(ungrouped, mixed, mixed_fits).scatter()

    progress(0.95, "Calibrating the ranges")
    tests = np.concatenate([split.test for split in scored])
    linear_fits = fits(PLAIN_LINEAR, scored, progress.part(0.95, 0.98))
    linear = np.concatenate(
        [fit.predictor.median(dataset.x[s.test]) for s, fit in zip(scored, linear_fits, strict=True)]
    )
    p05, predicted, p95 = errors.cross_calibrated(folds, scored, others[len(home) :]).T
    held = dataset.take(tests)
    validation = Validation(
        tests,
        tuple(split.part for split in scored for _ in split.test),
        predicted,
        p05,
        p95,
        linear,
        score(held, predicted),
        score(held, linear),
        *_coverage(held, p05, p95),
        _member_scores(dataset, recipe, whole),
    )
    validity = Validity.of(dataset, whole.predictor)
    model = LifeModel(
        dataset, recipe, scheme, whole.predictor, errors.scatter(), tested_group_scatter, validity, validation
    )
    progress(1.0)
    return model


class _HeldOut:
    """Every row's error while its fold was held out."""

    def __init__(self, dataset: Dataset, splits: Sequence[Split], fits: Sequence[Fit]) -> None:
        self._dataset, self._stress = dataset, dataset.loading.stress if dataset.loading else None
        self._medians, self._distances = np.empty((2, len(dataset)))
        for split, fit in zip(splits, fits, strict=True):
            self._medians[split.test], self._distances[split.test] = self._profiles(
                fit, split.test
            ).at_own_stress()

    def scatter(self, chosen: Mask | None = None) -> Scatter:
        data, rows = self._dataset, np.argsort(self._dataset.ranks)
        rows = rows if chosen is None else rows[chosen[rows]]
        driver = self._medians if self._stress is None else data.x[:, self._stress]
        groups = data.groups[rows] if data.groups is not None and is_grouped(data) else None
        errors, trend = data.y - self._medians, 0.0 if self._stress is None else STRESS_TREND
        return Scatter.calibrated(
            errors[rows], data.runout[rows], driver[rows], self._distances[rows], groups, trend
        )

    def cross_calibrated(self, folds: Indices, splits: Sequence[Split], fits: Sequence[Fit]) -> Floats:
        """The 5, 50 and 95 % values of the splits' test rows, each from the errors of the other folds."""
        scatters, bounds = {fold: self.scatter(folds != fold) for fold in np.unique(folds)}, []
        for split, fit in zip(splits, fits, strict=True):
            profiles, found = self._profiles(fit, split.test), np.empty((len(split.test), 3))
            for fold in np.unique(folds[split.test]):
                own = folds[split.test] == fold
                found[own] = profiles.quantiles(scatters[fold], (0.05, 0.5, 0.95), self._stress)[own]
            bounds.append(found)
        return np.concatenate(bounds)

    def _profiles(self, fit: Fit, rows: Indices) -> Profiles:
        return Profiles.of(fit.predictor, self._dataset.x[rows], self._dataset.is_life)


def _coverage(held: Dataset, p05: Floats, p95: Floats) -> tuple[float, float]:
    """The shares between the bounds and below the lower. A run-out's life is somewhere beyond its count, so it
    is shared between the zones still open to it, in their nominal proportions."""
    zones = np.digitize(held.y - p05, [0]) + (held.y > p95)
    open_zones = np.where(
        held.runout[:, None], np.arange(3) >= zones[:, None], np.arange(3) == zones[:, None]
    )
    shares = open_zones * [0.05, 0.9, 0.05]
    below, between, _ = (shares / shares.sum(1, keepdims=True)).mean(0)
    return float(between), float(below)


def _member_scores(dataset: Dataset, recipe: Recipe, whole: Fit) -> tuple[MemberScore, ...]:
    members = recipe.members(dataset)
    return tuple(
        MemberScore(member.label, score(dataset, predicted).rmse, float(weight), member.augmented)
        for member, predicted, weight in zip(members, whole.held_out.T, whole.weights, strict=True)
        if len(members) > 1
    )
