"""Cases to predict, read like any table and matched to a dataset's inputs by name."""

import os
from collections.abc import Sequence
from re import Pattern
from typing import Any

import numpy as np

from fatiguelife.arrays import Floats, Indices
from fatiguelife.dataset import NEW_GROUP, Cases, Dataset, Loading, Variable
from fatiguelife.errors import FatigueLifeError
from fatiguelife.tables import vocabulary as words
from fatiguelife.tables.addresses import listed
from fatiguelife.tables.column import Column, label_key
from fatiguelife.tables.loading import HIGHEST_LEVEL, in_percent, load_kind, loading_inputs
from fatiguelife.tables.opening import open_table
from fatiguelife.tables.rows import starts_groups
from fatiguelife.tables.table import Table


def read_cases(
    source: Any, dataset: Dataset, sheet: str | None = None, decimal: str = "", common: Sequence[Column] = ()
) -> Cases:
    """Cases from a mapping of values or lists, a DataFrame, a file or a `Table`.

    Any two of Smax, Smin and R give the loading. A constant test condition may be left out.
    Each of `common` has one value, which holds for all the cases.
    """
    table = open_table(source, sheet, decimal=decimal, wanted=[each.name for each in dataset.inputs])
    is_file = isinstance(source, str | os.PathLike | Table)
    given = {
        name: column if is_file else column.without_addresses() for name, column in table.columns.items()
    }
    given |= {each.name: each.without_addresses().take(np.zeros(len(table), int)) for each in common}
    unused, notes = dict(given), list(table.notes)

    def claim(name: str) -> Column | None:
        found = words.matching(name, list(unused))
        if len(found) > 1 or (
            found
            and f"{list(unused)[found[0]]} [" in "".join(unused)
            and not any("[" in each.name for each in dataset.inputs)
        ):
            raise FatigueLifeError(f"More than one column could be '{name}'.")
        column = unused.pop(list(unused)[found[0]]) if found else None
        if column and is_file and not column.is_numeric and starts_groups(column):
            notes.append(f"A value given on a group's first row is repeated below it in: {column.name}.")
            return column.filled_down()
        return column

    loading = dataset.loading
    in_file = (
        [
            claim(name) if name and (name in unused or loading.file_scale != 1) else None
            for name in loading.file_names
        ]
        if loading
        else []
    )
    exact_first = sorted(enumerate(dataset.inputs), key=lambda each: each[1].name not in given)
    columns = {at: column for at, variable in exact_first if (column := claim(variable.name))}
    group = claim(dataset.group.name) if dataset.group else None
    values = _loading(dataset, loading, in_file, columns, unused, notes) if loading else {}
    values |= {at: _values(column, dataset.inputs[at]) for at, column in columns.items()}
    x, missing = np.empty((len(table), len(dataset.inputs))), []
    for at, variable in enumerate(dataset.inputs):
        tested = dataset.x[:, at][~np.isnan(dataset.x[:, at])]
        is_constant = len(tested) > 0 and tested.min() == tested.max()
        if at not in values and not is_constant:
            missing.append(f"'{variable.name}'")
        x[:, at] = values.get(at, np.nan)
        if is_constant:
            x[np.isnan(x[:, at]), at] = tested[0]
        elif at in values and np.isnan(x[:, at]).any():
            notes.append(f"Blanks in '{variable.name}' are filled from the training rows.")
    if missing:
        raise FatigueLifeError(f"The cases lack {listed(missing, 40)}. They have: {listed(given, 40)}.")
    if unused:
        notes.append(f"Not inputs of the model, so not used: {listed(unused)}.")
    notes += [column.note for column in given.values() if column.note]
    groups = (
        np.full(len(table), NEW_GROUP) if not (group and dataset.group) else _places(group, dataset.group)
    )
    return Cases(x, groups, {name: column.shown() for name, column in given.items()}, tuple(notes))


def _places(column: Column, variable: Variable) -> Indices:
    """Each cell's place among the variable's categories, or −1."""
    known = {label_key(label): place for place, label in enumerate(variable.categories)}
    labels, index = column.labelled
    return np.array([*(known.get(label_key(label), -1) for label in labels), -1])[index]


def _values(column: Column, variable: Variable) -> Floats:
    if variable.categories:
        places = _places(column, variable)
        column.refuse(
            (places < 0) & ~column.is_blank, f"no test had that. They had {listed(variable.categories, 20)}"
        )
        return np.where(places < 0, np.nan, places)
    if column.unit and variable.unit and words.unit_key(column.unit) != words.unit_key(variable.unit):
        raise FatigueLifeError(f"'{column.name}' is in {column.unit}, but the tests were in {variable.unit}.")
    for wrong, reason in column.wrong_numbers():
        column.refuse(wrong, reason)
    was_percent = (
        "%" in variable.unit and not column.unit and any(text.endswith("%") for text in column.texts)
    )
    return column.values * 100 if was_percent else column.values


def _loading(
    dataset: Dataset,
    loading: Loading,
    in_file: list[Column | None],
    columns: dict[int, Column],
    unused: dict[str, Column],
    notes: list[str],
) -> dict[int, Floats]:
    """The loading's inputs, from columns named as in the file, as in the model, or in the field's words."""

    def pick(place: int | None, *kinds: Pattern[str]) -> Column | None:
        if place in columns:
            return columns.pop(place)
        named = [name for kind in kinds for name, column in unused.items() if load_kind(column) is kind]
        return unused.pop(named[0]) if named else None

    stress = dataset.inputs[loading.stress]
    is_peak = not words.says(words.AMPLITUDE, stress.name) and "strain" not in words.words(stress.name)
    peaks = (words.LEVEL, words.MAXIMUM, words.STRESS) if is_peak else ()
    high = pick(loading.stress, *(() if in_file[0] else peaks)) or in_file[0]
    takes_second = loading.ratio is not None or loading.minimum is not None or high is None
    low = in_file[1] or (pick(loading.minimum, words.MINIMUM) if takes_second else None)
    ratio = pick(loading.ratio, words.RATIO) if takes_second else None
    if high:
        high.refuse(high.is_blank, "a stress is never filled in")
    smax, smin = (
        _stresses(each, stress, loading, each in in_file, dataset, notes) if each else None
        for each in (high, low)
    )
    if (
        low
        and smin is not None
        and loading.file_scale == 100
        and high
        and in_percent(high)
        and np.nanmax(smin, initial=0) >= 1
    ):
        smin = smin / 100
    if smax is not None and smin is not None and loading.file_scale < 0:
        smax, smin = np.fmax(smax, smin), np.where(smin > smax, smax, smin)
    return loading_inputs(dataset, smax, smin, _values(ratio, Variable("R")) if ratio else None)


def _stresses(
    column: Column,
    stress: Variable,
    loading: Loading,
    is_as_in_file: bool,
    dataset: Dataset,
    notes: list[str],
) -> Floats:
    """A case's stresses in the model's unit, from the file's unit where they are given in that."""
    values, scale = _values(column, stress), abs(loading.file_scale)
    if loading.file_scale < 0 and not (values > 0).any():
        values = -values
    has_unit = words.says(words.LOAD_UNIT, column.unit)
    if loading.reference_strength is not None:
        looks_like_level = np.nanmax(values, initial=0) < 1 <= scale * dataset.x[
            :, loading.stress
        ].min() and words.says(words.LEVEL, column.name)
        if has_unit or (is_as_in_file and not looks_like_level):
            return values / scale
    elif loading.is_level and has_unit:
        raise FatigueLifeError(f"'{column.name}' is in {column.unit}, but the tests give a stress level.")
    elif (
        not loading.is_level
        and words.says(words.SAYS_LEVEL, column.name)
        and not words.matching(column.name, [stress.name])
        and not words.says(words.SAYS_LEVEL, stress.name)
    ):
        raise FatigueLifeError(f"'{column.name}' is a stress level, but the tests give '{stress.label}'.")
    is_percent = loading.is_level and (
        "%" in column.unit or (scale == 100 and is_as_in_file and loading.reference_strength is None)
    )
    return values / 100 if is_percent and np.nanmax(values, initial=0) > HIGHEST_LEVEL else values
