"""Proposing each column's role from its name and its values."""

from re import Pattern

import numpy as np

from fatiguelife.arrays import Floats
from fatiguelife.tables import lives, relations
from fatiguelife.tables import vocabulary as words
from fatiguelife.tables.column import Column
from fatiguelife.tables.headers import UNNAMED
from fatiguelife.tables.loading import is_level, load_kind, planned_by_ratio
from fatiguelife.tables.rows import marks_origin, other_rows, starts_groups
from fatiguelife.tables.schema import (
    CATEGORY,
    GROUP,
    IGNORED,
    INPUT,
    MINIMUM,
    NO_LIFE,
    RATIO,
    RUNOUT,
    STRESS,
    TARGET,
    Choices,
    Schema,
)
from fatiguelife.tables.table import Table
from fatiguelife.tables.vocabulary import says

_SAMPLE = 3000  # rows enough to tell how columns relate
_BY_NAME = "by its name"
_MANY_MIXES = 6


def recognised(table: Table, choices: Choices) -> Schema:
    return _Recognition(table, choices).schema()


class _Recognition:
    """Roles are given in turn, and a column keeps the first it gets."""

    def __init__(self, table: Table, choices: Choices) -> None:
        self.table, self.choices = table, choices
        self.is_test = ~np.any(list(other_rows(table, choices.left_out).values()), axis=0)
        self.columns = {name: column.take(self.is_test) for name, column in table.columns.items()}
        self.roles = {name: role for name, role in choices.roles.items() if name in self.columns}
        self.reasons = dict.fromkeys(self.roles, "your choice")
        self.filled_down: list[str] = []

    def schema(self) -> Schema:
        self._set_aside_empty_and_ids()
        life_unit = self._target()
        target, labels, stopped = self.sole(TARGET), (), False
        if target and life_unit != NO_LIFE:
            labels = self._runouts(target.values)
            is_marked = target.is_bound.any() or (
                self.sole(RUNOUT) and (labels or self.choices.flip_runouts or not self._is_blank_flag())
            )
            stopped = not is_marked and lives.has_round_maximum(target.values, life_unit)
        self._set_aside_remarks()
        self._fill_down()
        self._group()
        self._set_aside_labels()
        if target:
            self._set_aside_outcomes(target, life_unit != NO_LIFE)
        if target and life_unit != NO_LIFE:
            self._loading(target)
            self._set_aside_ranks(target)
        for column in self.free():
            is_constant = len(column.labelled[0]) == 1
            self.give(
                column,
                INPUT if column.is_numeric else CATEGORY,
                "constant: a test condition" if is_constant else "",
            )
        return Schema(
            {name: self.roles[name] for name in self.columns},
            {name: self.reasons[name] for name in self.columns},
            life_unit,
            labels,
            stopped if self.choices.stopped_at_maximum is None else self.choices.stopped_at_maximum,
            tuple(name for name in self.filled_down if self.roles[name] != IGNORED),
            self.choices,
        )

    def give(self, column: Column, role: str, reason: str) -> None:
        self.roles[column.name], self.reasons[column.name] = role, reason

    def free(self, numeric: bool = False) -> list[Column]:
        return [
            each
            for name, each in self.columns.items()
            if name not in self.roles and (each.is_numeric or not numeric)
        ]

    def sole(self, role: str) -> Column | None:
        return next((self.columns[name] for name, each in self.roles.items() if each == role), None)

    def sample(self, values: Floats) -> Floats:
        return values[:: len(values) // _SAMPLE + 1]

    def _is_blank_flag(self) -> bool:
        flag = self.sole(RUNOUT)
        return flag is not None and flag.is_blank.all() and not flag.codes.any()

    def _set_aside_empty_and_ids(self) -> None:
        for column in self.free():
            if column.is_blank.all() and not {"x", "X", "×"} & set(column.texts):
                self.give(column, IGNORED, "it has no values")
            elif marks_origin(column):
                self.give(column, IGNORED, "it tells real rows from synthetic ones")
            elif says(words.OUR_RESULTS, column.name):
                self.give(column, IGNORED, "it is a prediction")
            elif self._is_id(column):
                self.give(column, IGNORED, "it numbers or names the tests")

    def _is_id(self, column: Column) -> bool:
        if any(
            says(pattern, column.name) for pattern in (words.GROUP, words.MIX, words.LIFE, words.LEVEL_NUMBER)
        ):
            return False
        is_distinct = (
            len(column.labelled[0]) >= 0.8 * (~column.is_blank).sum()
            if not column.is_numeric
            else len(np.unique(column.known)) >= 0.8 * len(column.known)
        )
        counts_up = len(column.known) > 2 and (np.diff(column.known) == 1).mean() >= 0.5
        is_whole = not (column.known % 1).any()
        if says(words.IDENTIFIER, column.name):
            is_of_tests = any(says(words.SPECIMEN, word) for word in words.words(column.name).split())
            return (
                is_of_tests
                or (is_distinct and is_whole)
                or counts_up
                or len(words.words(column.name).split()) == 1
            )
        if says(words.SPECIMEN, column.name):
            return counts_up or (is_distinct and (is_whole or not column.is_numeric))
        is_first_unnamed = column.name == self.table.names[0] and column.name.startswith(UNNAMED)
        return is_first_unnamed and counts_up and is_distinct and not self.table.names[-1].startswith(UNNAMED)

    def _target(self) -> str:
        """Find the target, and give its life unit."""
        beside_stress = any(
            (load_kind(each) and each.name not in ("S", "s")) or (load_kind(each) and len(self.columns) < 8)
            for each in self.columns.values()
        )
        if not (target := self.sole(TARGET)):
            if not (numeric := self.free(numeric=True)):
                return NO_LIFE
            named = [
                each
                for each in self.free()
                if lives.counts_cycles(each, beside_stress)
                and not (self._is_planned(each) and not beside_stress)
            ]
            if named:
                target = max(
                    named,
                    key=lambda each: (
                        not says(words.DERIVED, each.name),
                        each.is_numeric,
                        round(len(each.known) / len(each.rows), 1),
                        says(words.LIFE, each.name),
                        "log" not in lives.life_unit(each),
                    ),
                )
                self.give(target, TARGET, _BY_NAME)
            else:
                target = self._likeliest_outcome([each for each in numeric if not load_kind(each)] or numeric)
        has_level = any(
            load_kind(each) is words.LEVEL and is_level(each, each.known) for each in self.columns.values()
        )
        spans_decades = (
            len(target.known) > 0
            and target.known.min() > 0
            and target.known.max() > max(1000, 30 * target.known.min())
        )
        is_life = lives.counts_cycles(target, beside_stress) or (
            has_level and spans_decades and not target.unit
        )
        return self.choices.life_unit or (lives.life_unit(target) if is_life else NO_LIFE)

    def _is_planned(self, column: Column) -> bool:
        """A few round counts of cycles are a treatment, after which something else was measured."""
        counts = np.unique(column.known)
        return 3 * len(counts) <= len(column.known) and all(
            float(f"{count:.2g}") == count for count in counts
        )

    def _likeliest_outcome(self, numeric: list[Column]) -> Column:
        varying = [
            each for each in numeric if len(np.unique(each.known)) > 2 and not says(words.OUTCOME, each.name)
        ] or numeric
        measured = [each for each in varying if says(words.MEASURED, each.name)]
        strengths = [each for each in (*varying[:1], *varying[-2:]) if says(words.STRENGTH, each.name)]
        target = (measured or strengths or varying)[-1]
        self.give(
            target,
            TARGET,
            "proposed by its name, as no column is a life"
            if measured or strengths
            else "proposed as the last column of numbers",
        )
        return target

    def _runouts(self, life: Floats) -> tuple[str, ...]:
        chosen = self.sole(RUNOUT)
        readings = [
            (each, reading)
            for each in ([chosen] if chosen else self.free())
            if not load_kind(each) or chosen
            if (reading := lives.runout_reading(each, life, bool(chosen)))
        ]
        if not readings:
            return ()
        flag, (labels, reason) = max(
            readings, key=lambda each: (bool(each[1][0]), says(words.RUNOUT, each[0].name))
        )
        for other, _ in readings:
            self.give(other, IGNORED, "it tells how the test ended")
        if self.choices.flip_runouts:
            labels, reason = set(lives.flag_labels(flag)[0]) - labels, "you flipped the reading"
        self.give(flag, RUNOUT, reason)
        return tuple(sorted(labels))

    def _set_aside_remarks(self) -> None:
        has_header = not all(name.startswith(UNNAMED) for name in self.columns)
        for column in self.free():
            if column.is_blank.all():
                self.give(column, IGNORED, "it has no values")
            elif says(words.OUTCOME, column.name):
                self.give(column, IGNORED, "it is known only after the test")
            elif says(words.REMARK, column.name) or (
                not column.is_numeric and words.DATE.match(column.labelled[0][0])
            ):
                self.give(column, IGNORED, "it holds remarks or records")
            elif (
                has_header
                and column.name.startswith(UNNAMED)
                and column.is_blank.mean() > 0.5
                and not starts_groups(column)
            ):
                self.give(column, IGNORED, "it has no name and few values")

    def _fill_down(self) -> None:
        """Texts and loads may head their groups; another number only where one of those begins."""
        if not self.choices.fill_down:
            return
        candidates = [
            each
            for name, each in self.columns.items()
            if self.roles.get(name) not in (TARGET, RUNOUT, IGNORED) and starts_groups(each)
        ]
        heads = [
            each
            for each in candidates
            if (
                not each.is_numeric
                or load_kind(each)
                or self.roles.get(each.name) == STRESS
                or says(words.GROUP, each.name)
            )
            and (len(each.labelled[0]) > 1 or not each.name.startswith(UNNAMED))
        ]
        starts = np.any([~each.is_blank for each in heads], axis=0)
        for column in candidates:
            if column in heads or (heads and not (~column.is_blank & ~starts).any()):
                self.filled_down.append(column.name)
                self.columns[column.name] = self.table.columns[column.name].filled_down().take(self.is_test)

    def _group(self) -> None:
        for column in self.free():
            count = len(column.labelled[0])
            if says(words.GROUP, column.name) or (says(words.MIX, column.name) and count > _MANY_MIXES):
                if count == 1 or count > 0.8 * len(column.rows):
                    self.give(column, IGNORED, "it does not divide the tests into groups")
                elif group := self.sole(GROUP):
                    self.give(column, IGNORED, f"the tests are grouped by '{group.name}'")
                else:
                    self.give(column, GROUP, _BY_NAME)
            elif (says(words.MIX, column.name) and not column.is_numeric) or (
                words.words(column.name).startswith("mix") and says(words.IDENTIFIER, column.name)
            ):
                self.give(column, CATEGORY, "")

    def _set_aside_labels(self) -> None:
        for column in self.free():
            if (
                not column.is_numeric
                and not load_kind(column)
                and len(column.labelled[0]) > max(4, 0.8 * (~column.is_blank).sum())
            ):
                self.give(column, IGNORED, "it has another text in nearly every row")

    def _set_aside_outcomes(self, target: Column, is_life: bool) -> None:
        symbol = f" {words.words(target.name)} "
        for column in self.free(numeric=True):
            if load_kind(column) and is_life:
                continue
            is_named = is_life and (lives.counts_cycles(column, False) or says(words.DURATION, column.name))
            is_ratio = (
                not is_life
                and "/" in words.split_unit(column.name)[0]
                and symbol in f" {words.words(column.name)} "
            )
            if is_named or is_ratio:
                self.give(column, IGNORED, f"it restates or rivals '{target.name}'")
            elif (len(self.free()) > 1 or self.sole(STRESS)) and relations.rescales(
                self.sample(column.values), self.sample(target.values)
            ):
                self.give(column, IGNORED, f"it restates '{target.name}'")

    def _loading(self, life: Column) -> None:
        loads = [(each, kind) for each in self.free() if len(each.known) and (kind := load_kind(each))]
        if not self.sole(STRESS):
            self._stress(life, loads)
        stress = self.sole(STRESS)
        gives_maximum = stress is None or load_kind(stress) not in (
            words.AMPLITUDE,
            words.MEAN_STRESS,
            words.MINIMUM,
        )
        for column, kind in loads:
            if column.name in self.roles or not gives_maximum:
                continue
            if kind is words.RATIO and not self.sole(RATIO) and not column.unit:
                self.give(column, RATIO, _BY_NAME)
            elif (
                kind is words.MINIMUM
                and not self.sole(MINIMUM)
                and (stress is None or _same_scale(column, stress))
            ):
                self.give(column, MINIMUM, _BY_NAME)
        ratio, minimum = self.sole(RATIO), self.sole(MINIMUM)
        if not stress and not (ratio and minimum):
            for column in filter(None, (ratio, minimum)):
                self.give(column, INPUT, "no column gives the maximum stress")
            return
        if stress and ratio and minimum:
            by_ratio = minimum.name not in self.choices.roles and (
                ratio.name in self.choices.roles or planned_by_ratio(ratio.known, minimum.known)
            )
            kept, spare = (ratio, minimum) if by_ratio else (minimum, ratio)
            self.give(spare, IGNORED, f"it follows from '{stress.name}' and '{kept.name}'")
        self._set_aside_restated_stress(stress or minimum, dict(loads), bool(ratio or minimum))

    def _stress(self, life: Column, loads: list[tuple[Column, Pattern[str]]]) -> None:
        def falls(column: Column) -> float:
            return -relations.correlation(
                np.abs(self.sample(column.values)), self.sample(life.values), of_ranks=True
            )

        order = (words.STRESS, words.AMPLITUDE, words.MAXIMUM, words.LEVEL)
        named = [
            (each, kind)
            for each, kind in loads
            if kind in order
            and (len(words.words(each.name)) > 1 or falls(each) > 0 or is_level(each, each.known))
        ]
        varying = [
            each
            for each in self.free(numeric=True)
            if len(np.unique(each.known)) > 1
            and not says(words.PROBABILITY, each.name)
            and load_kind(each) not in (words.RATIO, words.MINIMUM)
        ]
        by_unit = [
            each
            for each in varying
            if says(words.LOAD_UNIT, each.unit) and says(words.LOADED, each.name) and falls(each) > 0.3
        ]
        if named:
            stress, _ = max(
                named,
                key=lambda each: (
                    len(np.unique(each[0].known)) > 1,
                    round(len(each[0].known) / len(life.rows), 1),
                    each[1] is not words.STRESS or is_level(each[0], each[0].known),
                    is_level(each[0], each[0].known),
                    order.index(each[1]),
                    falls(each[0]),
                ),
            )
            self.give(stress, STRESS, _BY_NAME)
        elif len(by_unit) == 1:
            self.give(by_unit[0], STRESS, "proposed by its name and unit, and since life falls as it rises")
        elif (
            varying
            and falls(varying[0]) > 0.3
            and not says(words.NOT_A_STRESS, varying[0].name)
            and all(
                relations.rescales(self.sample(each.values), self.sample(varying[0].values))
                for each in varying[1:]
            )
        ):
            self.give(
                varying[0],
                STRESS,
                "proposed as the only number that varies, and since life falls as it rises",
            )

    def _set_aside_restated_stress(
        self, stress: Column | None, kinds: dict[Column, Pattern[str]], is_complete: bool
    ) -> None:
        assert stress
        base = self.sample(stress.values)
        dividers = [
            each
            for name, each in self.columns.items()
            if self.roles.get(name) in (RATIO, MINIMUM, GROUP)
            or (name not in self.roles and not each.is_numeric)
        ]
        groupings = [np.zeros(len(base), int), *(self.sample(each.labelled[1]) for each in dividers[:10])]
        peaks = (words.LEVEL, words.MAXIMUM, words.STRESS)
        for column in self.free(numeric=True):
            kind = kinds.get(column) if len(words.words(column.name)) > 1 else None
            is_named = (
                kind is words.LEVEL_NUMBER
                or (kind in peaks and load_kind(stress) in (*peaks, None))
                or (is_complete and kind not in (None, words.RATIO))
            )
            values = self.sample(column.values)
            if (
                is_named
                or relations.rescales(values, base)
                or any(relations.follows(values, base, each) for each in groupings)
            ):
                self.give(column, IGNORED, f"it restates the loading that '{stress.name}' gives")

    def _set_aside_ranks(self, life: Column) -> None:
        stress = self.sole(STRESS)
        levels = self.sample(stress.values if stress else np.zeros(len(life.rows)))
        for column in self.free(numeric=True):
            within = (
                relations.correlation_within(self.sample(column.values), self.sample(life.values), levels)
                if says(words.RANK_SYMBOL, column.name)
                else 0
            )
            if says(words.PROBABILITY, column.name) or (
                abs(within) > 0.5 and not says(words.LOAD_UNIT, column.unit) and _could_be_ranks(column.known)
            ):
                self.give(column, IGNORED, "it is the life's own rank, which is not known of a new specimen")


def _same_scale(minimum: Column, stress: Column) -> bool:
    units = {words.normal(each.unit) for each in (minimum, stress)} - {""}
    return len(units) < 2 and (
        not is_level(stress, stress.known)
        or (
            bool(np.abs(minimum.known).max() <= np.abs(stress.known).max())
            and bool(minimum.unit) <= bool(stress.unit)
        )
    )


def _could_be_ranks(values: Floats) -> bool:
    return bool(values.min() > 0 and (values.max() >= 0.5))
