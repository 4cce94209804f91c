"""Lives: their unit, and which of them are run-outs."""

import re

import numpy as np

from fatiguelife.arrays import Floats, Mask
from fatiguelife.tables import vocabulary as words
from fatiguelife.tables.column import Column, label_key
from fatiguelife.tables.schema import UNCLEAR
from fatiguelife.tables.vocabulary import says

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
    "kilocycles": r"kilo|thousand|tausend|\btsd\b|\bk ?cyc|[(\[]k[)\]]|10\^?3|e\+?0?3|1[,. ]?000|'000|千",
    "reversals": r"reversal|\b2 ?n ?f",
}
_OTHER_SCALE = re.compile(r"10\^?\d|1e\+?\d|×|hundred|billion")
_TIME = re.compile(r"(?:years?|days?|hours?|hrs?|min|sec|[dhs]|天|tage?)")
_RUNOUT_SIGN = re.compile(r"[>≥→↑*+]+|->|r[./-]?o\.?|dl|nf|right")
_RUNOUT_INITIALS, _FAILURE_INITIALS = {"r", "s", "c", "d"}, {"f", "b"}
_YES = {"1", "true", "wahr", "yes", "y", "ja", "j", "是", "x", "×", "✓", "✔", "√", "☑", "●"}
_NO = {"0", "false", "falsch", "no", "n", "nein", "否", "✗", "✘", "☐", "○"}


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
    if not says(re.compile(r"^n ?\d?$|^n 10 ?\d$|^n \w*次$"), column.name):
        return False
    if _named_unit(column):
        return True
    spread = column.known.max() >= 10 * column.known.min()
    return not column.unit and bool(
        (beside_stress and column.known.max() > 2) or (spread and column.known.max() >= 1000)
    )


def _named_unit(column: Column) -> str | None:
    heading = words.normal(f"{column.name} ({column.unit})").replace("_", " ")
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
    return np.log10(np.where(lives > 0, np.minimum(lives, 1e300), np.nan) * _CYCLES.get(unit, 1))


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


def flag_labels(column: Column) -> tuple[tuple[str, ...], np.ndarray]:
    """A flag column's labels and each row's; a blank is the last label, and a tick is no blank."""
    labels, index = column.labelled
    ticked = column.where_text([text.casefold() in ("x", "×") for text in column.texts])
    labels, index = (
        (*labels, "x", ""),
        np.where(ticked, len(labels), np.where(index < 0, len(labels) + 1, index)),
    )
    used, index = np.unique(index, return_inverse=True)
    return tuple(labels[at] for at in used.tolist()), index


def flagged(column: Column, runout_labels: tuple[str, ...]) -> Mask:
    labels, index = flag_labels(column)
    return np.array([label_key(label) in map(label_key, runout_labels) for label in labels], bool)[index]


def _in_words(labels: tuple[str, ...], name: str) -> set[str]:
    """The labels that say run-out in so many words."""
    keys = {label: label_key(label) for label in labels if label}
    found = {
        label
        for label, key in keys.items()
        if re.search(words.RUNOUT_WORDS, words.normal(label).replace("_", " "))
    }
    fails = {
        label
        for label, key in keys.items()
        if key in _FAILURE_INITIALS or re.search(words.FAILURE_WORDS, key)
    }
    is_named = any(
        says(pattern, name)
        for pattern in (words.RUNOUT, words.FAILED, words.STATUS, words.REMARK, words.OUTCOME)
    )
    signs = {label for label, key in keys.items() if _RUNOUT_SIGN.fullmatch(key)}
    if signs and (is_named or set(keys) <= found | fails | signs | {"="}):
        found |= signs
    initials = {label for label, key in keys.items() if key in _RUNOUT_INITIALS}
    return found | initials if is_named and fails and set(keys) <= fails | initials else found


def runout_reading(column: Column, lives: Floats, is_chosen: bool = False) -> tuple[set[str], str] | None:
    """The labels that mean a run-out, and how we know; None if the column is no run-out flag."""
    if column.is_numeric and len(np.unique(column.known)) > 2 and not is_chosen:
        return None
    labels, index = flag_labels(column)
    means_runout, means_failed = says(words.RUNOUT, column.name), says(words.FAILED, column.name)
    if found := _in_words(labels, column.name):
        return found, "its words say so"
    yes = {label for label in labels if label_key(label) in _YES}
    no = {label for label in labels if label_key(label) in _NO} or {""} & set(labels)
    is_named = is_chosen or means_runout or means_failed or says(words.STATUS, column.name)
    if is_named and all(re.search(words.FAILURE_WORDS, label_key(label)) for label in labels if label):
        return (
            (no, "a blank is no failure")
            if (no and at_maximum(lives)[index == len(labels) - 1].all())
            else (set(), "all are failures")
        )
    if not set(labels) <= yes | no | {""}:
        if not (is_named and len(labels) == 2) and not is_chosen:
            return None
        yes, no = set(labels[:1]), set(labels[1:])
        if not (is_chosen or means_runout or means_failed):
            return _by_longest(yes, no, labels, index, lives)
        means_runout = means_failed = False
    if not is_named:
        return (
            _by_longest(yes, no, labels, index, lives) if not column.is_numeric or len(labels) == 2 else None
        )
    named = (yes, no) if means_runout else (no, yes)
    first, second = (
        lives[np.isin(index, [labels.index(label) for label in side]) & ~np.isnan(lives)] for side in named
    )
    if not (len(first) and len(second)):
        return (named[0] if means_runout or means_failed else set()), "its name says so"
    if np.median(second) <= np.median(first):
        return named[0], "those tests have the longer lives"
    looks_stopped = len(second) <= len(first) or (second == second.max()).mean() >= 0.5
    if looks_stopped or not (means_runout or means_failed):
        return named[1], "those tests have the longer lives"
    return named[0], "its name says so, though those tests have the shorter lives"


def _by_longest(
    yes: set[str], no: set[str], labels: tuple[str, ...], index: np.ndarray, lives: Floats
) -> tuple[set[str], str] | None:
    """A column with no telling name is the flag only if it marks just the lives that share the maximum."""
    longest, known = at_maximum(lives), ~np.isnan(lives)
    for side in (yes, no):
        marked = np.isin(index, [labels.index(label) for label in side])
        if 1 < longest.sum() < known.sum() and (marked == longest)[known].all():
            return side, "it marks just the longest lives"
    return None
