"""What the user set on the Prediction tab, and the findings that follow from it."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from fatiguelife.dataset import Dataset
from fatiguelife.errors import FatigueLifeError
from fatiguelife.model.life_model import LifeModel
from fatiguelife.progress import SILENT, Progress
from fatiguelife.results import Finding
from fatiguelife.sn.allowable import allowable_loads
from fatiguelife.sn.case import Value, case_fields, case_of, family_names, shown_case
from fatiguelife.sn.conditions import ratios
from fatiguelife.sn.curves import sn_curves
from fatiguelife.sn.damage import Damage, miner_sum
from fatiguelife.sn.distributions import distributions
from fatiguelife.sn.fit_report import fit_finding
from fatiguelife.sn.options import CurveOptions, DamageOptions, FitOptions, PublishedOptions, Requirement
from fatiguelife.sn.published.comparison import published_finding
from fatiguelife.sn.response import response_curves
from fatiguelife.sn.series import SnFit, fit_sn
from fatiguelife.sn.spectrum import read_spectrum

_recent_fits: deque[tuple[Dataset, FitOptions, SnFit]] = deque(maxlen=2)  # a moved slider refits nothing


@dataclass(frozen=True)
class CurvePlan:
    """Inputs go by name, so a plan outlives a change of table. An input not named takes its typical value."""

    case: tuple[tuple[str, float | str], ...] = ()
    curves: CurveOptions = field(default_factory=CurveOptions)
    requirement: Requirement = field(default_factory=Requirement)
    fit: FitOptions = field(default_factory=FitOptions)
    published: PublishedOptions = field(default_factory=PublishedOptions)
    damage: DamageOptions = field(default_factory=DamageOptions)

    def with_settings(self, case: Mapping[str, Value] | None = None, **settings: Any) -> "CurvePlan":
        """The plan with another case, and with any of its options changed by name."""
        parts = {}
        for part in ("curves", "requirement", "fit", "published", "damage"):
            options = getattr(self, part)
            own = {each.name: settings.pop(each.name) for each in fields(options) if each.name in settings}
            parts[part] = replace(options, **own)
        if settings:
            raise FatigueLifeError(f"There is no setting '{next(iter(settings))}'.")
        return CurvePlan(self.case if case is None else tuple(case.items()), **parts)

    def suited_to(self, dataset: Dataset) -> "CurvePlan":
        """The plan without its mentions of columns that these tests do not have."""
        known = {each.name for hold in ("R", "Smin") for each in case_fields(dataset, hold)}
        families, curves = family_names(dataset), self.curves
        if curves.along not in [each.name for each in dataset.inputs]:
            curves = replace(curves, along="")
        if curves.family not in families:
            curves = replace(curves, family="", family_values=())
        if "Smin" not in families:
            curves = replace(curves, hold="R")
        case = tuple((name, value) for name, value in self.case if name in known)
        return replace(
            self, case=case, curves=curves, fit=replace(self.fit, by=self.fit.by * (self.fit.by in known))
        )

    def with_whole_case(self, dataset: Dataset) -> "CurvePlan":
        """The plan with the case as its form shows it: a typical test's values stand for those not set."""
        return self.with_settings(shown_case(dataset, dict(self.case), self.curves.hold))


def curves_finding(model: LifeModel, plan: CurvePlan, *, marked: bool = False) -> Finding:
    """S-N curves where the plan runs along a stress, and response curves otherwise."""
    dataset, along = model.dataset, plan.curves.along
    case = case_of(dataset, dict(plan.case))
    if dataset.loading and (not along or dataset.position(along) == dataset.loading.stress):
        return sn_curves(model, case, plan.curves, plan.published, marked=marked)
    return response_curves(model, case, plan.curves)


def allowable_finding(model: LifeModel, plan: CurvePlan, progress: Progress = SILENT) -> Finding:
    model.require_curve()
    case, fits = case_of(model.dataset, dict(plan.case)), _fits_or_reason(model.dataset, plan.fit, progress)
    return allowable_loads(model, fits, case, plan.requirement, plan.curves.hold)


def classical_finding(dataset: Dataset, plan: CurvePlan, progress: Progress = SILENT) -> Finding:
    return fit_finding(_fits(dataset, plan.fit, progress))


def comparison_finding(dataset: Dataset | None, plan: CurvePlan) -> Finding:
    """Published curves at the case's R, with their scores where there are tests."""
    ratio = np.nan
    if dataset is not None and dataset.loading is not None:
        ratio = ratios(dataset.loading, case_of(dataset, dict(plan.case)).x)[0]
    return published_finding(dataset, plan.published, ratio)


def damage_of(model: LifeModel, source: Any, plan: CurvePlan, progress: Progress = SILENT) -> Damage:
    model.require_curve()
    spectrum = read_spectrum(source, model.dataset, dict(plan.case), plan.damage)
    fits = _fits_or_reason(model.dataset, plan.fit, progress.part(0, 0.3))
    return miner_sum(model, fits, spectrum, plan.damage, progress.part(0.3, 1))


def findings(
    model: LifeModel, plan: CurvePlan, spectrum: Any = None, progress: Progress = SILENT
) -> list[Finding]:
    """Everything on the Prediction tab, for a report. A part that cannot be given says why."""
    dataset = model.dataset
    plan = plan.suited_to(dataset)
    parts: dict[str, Callable[[], Finding]] = {"Curves": lambda: curves_finding(model, plan)}
    if dataset.loading:
        parts["Classical fit"] = lambda: classical_finding(dataset, plan, progress.part(0, 0.5))
        parts["Allowable load"] = lambda: allowable_finding(model, plan, progress.part(0.5, 0.6))
        parts["Distributions of life"] = lambda: distributions(dataset)
        if plan.published.overlaid:
            parts["Published curves"] = lambda: comparison_finding(dataset, plan)
        if spectrum is not None:
            parts["Damage check"] = lambda: damage_of(
                model, spectrum, plan.with_whole_case(dataset), progress.part(0.6, 1)
            ).finding()
    found = []
    for title, work in parts.items():
        progress.check()
        try:
            found.append(work())
        except FatigueLifeError as error:
            found.append(Finding(title, (str(error),)))
    return found


def _fits(dataset: Dataset, options: FitOptions, progress: Progress) -> SnFit:
    for tests, chosen, fits in list(_recent_fits):
        if tests is dataset and chosen == options:
            return fits
    fits = fit_sn(dataset, options, progress)
    _recent_fits.append((dataset, options, fits))
    return fits


def _fits_or_reason(dataset: Dataset, options: FitOptions, progress: Progress) -> SnFit | str:
    try:
        return _fits(dataset, options, progress)
    except FatigueLifeError as error:
        return str(error)
