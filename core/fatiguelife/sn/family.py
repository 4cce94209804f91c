"""A family of curves: one case, varied in a second input."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fatiguelife.arrays import Floats, Mask
from fatiguelife.charts import Band, Layer, Line
from fatiguelife.dataset import Variable
from fatiguelife.errors import FatigueLifeError
from fatiguelife.sn.drawing import only, percent

MOST_TESTED_VALUES = 6
MOST_CURVES = 12


@dataclass(frozen=True, eq=False)
class Sweep:
    """One curve of a family, at each probability."""

    label: str
    along: Floats  # the input that changes
    y: Floats  # points × probabilities
    outside: list[str]  # at each point, the inputs that are outside the tested range


def family_values(variable: Variable, tested: Floats, given: Sequence[float | str]) -> Floats:
    """The values asked for; otherwise the tested ones, or three typical ones where there are many."""
    if len(given) > MOST_CURVES:
        raise FatigueLifeError(f"A family has at most {MOST_CURVES} curves, not {len(given)}.")
    if len(given):
        return np.array([_value(variable, each) for each in given])
    known = tested[~np.isnan(tested)]
    values, counts = np.unique([float(f"{each:.6g}") for each in known], return_counts=True)
    if variable.categories:
        return np.sort(values[np.argsort(-counts, kind="stable")[:MOST_CURVES]])
    if len(values) > MOST_TESTED_VALUES:
        return np.unique(np.quantile(known, [0.1, 0.5, 0.9], method="nearest"))
    return values


def _value(variable: Variable, given: float | str) -> float:
    if variable.categories:
        names = [each.casefold() for each in variable.categories]
        if str(given).strip().casefold() in names:
            return names.index(str(given).strip().casefold())
        raise FatigueLifeError(
            f"{variable.name} must be one of {', '.join(variable.categories)}, not '{given}'."
        )
    try:
        if np.isfinite(value := float(given)):
            return value
    except ValueError:
        pass
    raise FatigueLifeError(f"{variable.name} must be a number, not '{given}'.")


def belonging(variable: Variable, tested: Floats, values: Floats) -> list[Mask]:
    """The tests of each curve: those nearest its value, and within a twentieth of the tested range."""
    distance = np.nan_to_num(np.abs(tested[:, None] - values), nan=np.inf)
    reach = 0 if variable.categories else (np.fmax.reduce(tested) - np.fmin.reduce(tested)) / 20
    near = distance.min(1) <= reach + 1e-6 * np.abs(tested)
    return [near & (distance.argmin(1) == index) for index in range(len(values))]


def sweep_layers(
    sweep: Sweep, probabilities: Sequence[float], colour: int, *, alone: bool, upright: bool
) -> list[Layer]:
    """The middle probability is bold, the others thin, and extrapolated parts dashed.

    An S-N chart is not `upright`: there the input runs up the side.
    """
    inside = np.array([not each for each in sweep.outside])
    beyond = np.convolve(~inside, np.ones(3), "same") > 0  # one point more at each end, so that lines join
    bold = int(np.abs(np.subtract(probabilities, 0.5)).argmin())
    thin = [each for index, each in enumerate(probabilities) if index != bold]

    def oriented(y: Floats) -> tuple[Floats, Floats]:
        return (sweep.along, y) if upright else (y, sweep.along)

    layers: list[Layer] = []
    if alone and thin:
        layers.append(Band(*oriented(sweep.y.min(1)), *oriented(sweep.y.max(1)), colour=colour))
    for index in sorted(range(len(probabilities)), key=lambda each: each != bold):
        y = sweep.y[:, index]
        if index == bold:
            label = ", ".join(filter(None, [sweep.label, percent(probabilities[bold]) * alone]))
        else:
            label = ", ".join(map(percent, thin)) * (alone and probabilities[index] == thin[0])
        layers.append(Line(*oriented(only(y, inside)), label, colour, "solid" if index == bold else "thin"))
        if beyond.any():
            layers.append(Line(*oriented(only(y, beyond)), "", colour, "dashed"))
    return layers


def probability_name(probability: float) -> str:
    """A column's name, as in a prediction: p05, p50, p97.5."""
    return f"p{100 * probability:02.6g}"
