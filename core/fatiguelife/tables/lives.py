"""Lives: their name, their unit, and the count at which tests were stopped."""

import re

import numpy as np

from fatiguelife.arrays import Floats, Mask
from fatiguelife.tables import vocabulary as words
from fatiguelife.tables.column import Column
from fatiguelife.tables.schema import UNCLEAR
from fatiguelife.tables.spelling import normal, says

LONGEST_LOG_LIFE = 15
_CYCLES = {
    "cycles": 1,
    "kilocycles": 1e3,
    "ten-thousands": 1e4,
    "hundred-thousands": 1e5,
    "millions": 1e6,
    "reversals": 0.5,
}
_UNIT_NAMES = {
    "ln": r"\bln ?[(_]?(?:n|\W|cyc|life)|natural log",
    "log10": r"(?<![a-z])(?:log|lg)|对数",
    "millions": r"million|\bmio\b|\bmill?\b|mega|\bm ?cyc|10\^?6|e\+?0?6|1[,. ]?000[,. ]?000|百万",
    "hundred-thousands": r"10\^?5|e\+?0?5|100[,. ]?000|十万",
    "ten-thousands": r"10\^?4|e\+?0?4|10[,. ]?000|万",
    "kilocycles": r"kilo|thousand|tausend|\btsd\b|\bk ?cyc|(?:life|lives|cycles) k\b|"
    r"[(\[]k[)\]]|10\^?3|e\+?0?3|1[,. ]?000|'000|千",
    "reversals": r"reversal|\b2 ?n ?f",
}
_OTHER_SCALE = re.compile(r"10\^?\d|1e\+?\d|×|hundred|billion")
_TIME = re.compile(r"(?:years?|days?|hours?|hrs?|min|sec|[dhs]|天|tage?)")
_BARE_N = re.compile(r"^n ?(?:\d|10 ?\d|1 ?000|\w*次)?$")


def counts_cycles(column: Column, beside_stress: bool) -> bool:
    """Whether the name is a life's. A bare N is one only if its values could be."""
    if (
        not len(column.known)
        or says(words.NOT_A_LIFE, column.name)
        or _TIME.fullmatch(column.unit.casefold())
    ):
        return False
    if says(words.LIFE, column.name) or says(words.LIFE, column.unit):
        return not says(words.LOAD_UNIT, column.unit)
    if not says(_BARE_N, column.name):
        return False
    if _named_unit(column):
        return True
    spread = column.known.max() / 10 >= column.known.min()
    return not column.unit and bool(
        (beside_stress and column.known.max() > 2) or (spread and column.known.max() >= 1000)
    )


def _named_unit(column: Column) -> str | None:
    heading = normal(f"{column.name} ({column.unit})").replace("_", " ")
    unit = next((unit for unit, pattern in _UNIT_NAMES.items() if re.search(pattern, heading)), None)
    return unit or (UNCLEAR if _OTHER_SCALE.search(heading) else None)


def life_unit(column: Column) -> str:
    """The unit in the header. Small fractional lives that name none could be in any."""
    lives = column.known
    is_fractional = len(lives) and (lives % 1 != 0).mean() > 0.5 and lives.max() < 1000
    return _named_unit(column) or (UNCLEAR if is_fractional else "cycles")


def log_cycles(lives: Floats, unit: str) -> Floats:
    """log10 N; NaN for a life of zero or less."""
    if unit in ("log10", "ln"):
        return lives / (np.log(10) if unit == "ln" else 1)
    return np.log10(np.where(lives > 0, lives, np.nan) * _CYCLES.get(unit, 1))


def at_maximum(lives: Floats) -> Mask:
    return lives == np.nanmax(lives, initial=-np.inf)


def has_round_maximum(lives: Floats, unit: str) -> bool:
    """Whether several lives, but not all, equal the longest, and it is a count at which tests are stopped."""
    longest = lives[at_maximum(lives)]
    if not 1 < len(longest) < (~np.isnan(lives)).sum() or not 4 <= (log := log_cycles(longest, unit)[0]) < 20:
        return False
    if unit in ("log10", "ln"):  # 6.3 is two million, to the digits given
        decimals = len(f"{longest[0]:.6g}".partition(".")[2])
        return bool(abs(np.log10(float(f"{10**log:.1g}")) - log) <= min(0.5 * 10.0**-decimals, 0.005))
    return bool(abs(np.log10(float(f"{10**log:.2g}")) - log) < 1e-5)
