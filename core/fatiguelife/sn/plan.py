"""What the user set on the Prediction tab, and the findings that follow from it."""

from dataclasses import dataclass, field

from fatiguelife.sn.options import LOADING_TYPES, CurveOptions, DamageOptions, FitOptions


@dataclass(frozen=True)
class CurvePlan:
    """Inputs go by name, so a plan outlives a change of table. An input not named takes its typical value."""

    case: tuple[tuple[str, float | str], ...] = ()
    curves: CurveOptions = field(default_factory=CurveOptions)
    along: str = ""  # the input of a response curve
    family: str = ""  # the input that has one curve for each value
    family_values: tuple[float | str, ...] = ()  # where empty, the tested ones
    required_life: float = 2e6  # cycles, for the allowable load
    fit: FitOptions = field(default_factory=FitOptions)
    loading_type: str = LOADING_TYPES[0]
    published: tuple[str, ...] = ()  # the published curves overlaid
    damage: DamageOptions = field(default_factory=DamageOptions)
