"""From a table and its schema to the tests as numbers."""

import numpy as np

from fatiguelife.arrays import Floats, Mask
from fatiguelife.dataset import Dataset, Loading, Variable
from fatiguelife.errors import FatigueLifeError
from fatiguelife.results import life_text
from fatiguelife.tables import lives
from fatiguelife.tables.addresses import counted, listed
from fatiguelife.tables.column import Column
from fatiguelife.tables.loading import read_load
from fatiguelife.tables.rows import other_rows, understood
from fatiguelife.tables.schema import (
    CATEGORY,
    GROUP,
    IGNORED,
    INPUT_ROLES,
    LIFE_UNITS,
    MINIMUM,
    RATIO,
    RUNOUT,
    STRESS,
    TARGET,
    UNCLEAR,
    Schema,
)
from fatiguelife.tables.table import Table

_LONGEST_LOG_LIFE = 15
_LARGEST = 1e100  # beyond this, squares overflow
_NO_GROUP = "(none)"


def rows_left_out(table: Table, schema: Schema) -> dict[str, Mask]:
    """The rows that are no tests, each under its first reason."""
    columns, reasons = understood(table, schema), other_rows(table, schema.choices.left_out)
    needed = schema.having(TARGET) + (
        schema.having(STRESS) or schema.having(RATIO, MINIMUM) if schema.is_life else []
    )
    reasons |= {f"no value of '{name}'": columns[name].is_blank for name in needed}
    taken, first = np.zeros(len(table), bool), {}
    for reason, rows in reasons.items():
        first[reason], taken = rows & ~taken, taken | rows
    return first


def is_used(table: Table, schema: Schema) -> Mask:
    return ~np.any(list(rows_left_out(table, schema).values()), axis=0)


def runouts(table: Table, schema: Schema) -> Mask:
    """For every row of the table, whether its life is only a lower bound."""
    if not schema.is_life or not (name := schema.sole(TARGET)):
        return np.zeros(len(table), bool)
    life, flag = table.columns[name], schema.sole(RUNOUT)
    marked = life.is_bound | (lives.flagged(table.columns[flag], schema.runout_labels) if flag else False)
    tests = ~np.any(list(other_rows(table, schema.choices.left_out).values()), axis=0)
    if schema.stopped_at_maximum:
        marked |= lives.at_maximum(np.where(tests, life.values, np.nan))
    return marked & ~life.is_blank


def wrong_cells(column: Column, role: str, schema: Schema) -> list[tuple[Mask, str]]:
    """The cells that cannot serve in this role, with the reason; "" where each has its own doubt."""
    if role == IGNORED:
        return []
    if role in (CATEGORY, GROUP, RUNOUT):
        return [(column.is_error, "that is a spreadsheet error, or a formula that was never calculated")]
    wrong = [(column.is_doubtful, ""), (np.abs(column.values) > _LARGEST, "that is too large to work with")]
    if role != TARGET or not schema.is_life:
        return [*wrong, (column.is_bound, "only a life can be marked as a run-out")]
    log_life = lives.log_cycles(column.values, schema.life_unit)
    return [
        *wrong,
        (~np.isnan(column.values) & ~(log_life > -np.inf), "a life must be above zero"),
        (
            np.abs(log_life) > _LONGEST_LOG_LIFE,
            f"no test has such a life in {LIFE_UNITS.get(schema.life_unit, 'cycles')}. Check the life unit",
        ),
    ]


def reading_notes(table: Table, schema: Schema) -> list[str]:
    """How the table was read, and what was left out of it."""
    notes, used = list(table.notes), is_used(table, schema)
    if table.corrections:
        notes.append(f"{counted(len(table.corrections), 'cell')} corrected: {listed(table.corrections)}.")
    for role in (TARGET, STRESS):
        if (name := schema.sole(role)) and schema.reasons[name].startswith("proposed"):
            notes.append(f"The {role} is '{name}', {schema.reasons[name]}.")
    if schema.is_life and schema.life_unit not in ("cycles", UNCLEAR):
        notes.append(f"'{schema.sole(TARGET)}' is read as {LIFE_UNITS[schema.life_unit]}.")
    if (runouts(table, schema) & used).any() or schema.sole(RUNOUT):
        notes.append(runout_note(table, schema))
    by_reason: dict[str, list[str]] = {}
    for name in schema.having(IGNORED):
        by_reason.setdefault(schema.reasons[name], []).append(f"'{name}'")
    notes += [f"Left out {listed(names)}: {reason}." for reason, names in by_reason.items()]
    if schema.filled_down:
        notes.append(
            f"A value given on a group's first row is repeated below it in: {listed(schema.filled_down)}."
        )
    for reason, rows in rows_left_out(table, schema).items():
        if rows.any():
            notes.append(f"Left out {counted(rows.sum(), 'row')} ({reason}): {listed(table.rows[rows])}.")
    columns = understood(table, schema)
    notes += [columns[name].note for name in schema.having(TARGET, *INPUT_ROLES) if columns[name].note]
    blanks = {name: (columns[name].is_blank & used).sum() for name in schema.having(*INPUT_ROLES)}
    if some := [f"'{name}' ({count})" for name, count in blanks.items() if 0 < count < used.sum()]:
        notes.append(f"Blank inputs are filled from the training rows, inside each fold: {listed(some)}.")
    if none := [f"'{name}'" for name, count in blanks.items() if count == used.sum() > 0]:
        notes.append(f"Left out {listed(none)}: no value in any row that is used.")
    return notes


def runout_note(table: Table, schema: Schema) -> str:
    """How many tests are run-outs, and how that was read."""
    name, used = schema.sole(TARGET), is_used(table, schema)
    if not name or not schema.is_life:
        return "Only a life has run-outs."
    life, marked, ways = table.columns[name], runouts(table, schema) & used, []
    if flag := schema.sole(RUNOUT):
        labels = " or ".join(f"'{label}'" if label else "a blank" for label in schema.runout_labels[:4])
        ways.append(f"{labels or 'nothing'} in '{flag}' means a run-out ({schema.reasons[flag]})")
    if (life.is_bound & used).any():
        ways.append(f"marked in the cell, as in '{life.text(int((life.is_bound & used).argmax()))}'")
    if schema.stopped_at_maximum and marked.any():
        longest = lives.log_cycles(life.values[marked], schema.life_unit).clip(max=_LONGEST_LOG_LIFE).max()
        ways.append(
            f"lives equal to the longest, {life_text(10**longest)} cycles, are taken as stopped tests"
        )
    return f"{counted(marked.sum(), 'run-out')}{': ' if ways else ''}{'; '.join(ways)}."


def to_dataset(table: Table, schema: Schema) -> Dataset:
    """The tests as numbers. The first cell that cannot be used is named in the error."""
    if not (name := schema.sole(TARGET)):
        raise FatigueLifeError("No column is the target. Choose one that holds numbers.")
    used = is_used(table, schema)
    if not used.any():
        reasons = listed(reason for reason, rows in rows_left_out(table, schema).items() if rows.any())
        raise FatigueLifeError(f"Every row is left out ({reasons}).")
    columns = {
        each: column.take(used)
        for each, column in understood(table, schema).items()
        if schema.roles[each] != IGNORED
    }
    for each, column in columns.items():
        for wrong, reason in wrong_cells(column, schema.roles[each], schema):
            column.refuse(wrong, reason)
    target = columns[name]
    if schema.life_unit == UNCLEAR:
        raise FatigueLifeError(
            f"'{name}' holds values such as {target.text(0)}, and its header does not settle their unit. "
            "Choose the life unit (--life-unit cycles, kilocycles, millions or log10)."
        )
    inputs = {
        each: _as_input(columns[each], schema.roles[each] == CATEGORY)
        for each in schema.having(*INPUT_ROLES)
        if not columns[each].is_blank.all()
    }
    loading, load_notes = _with_loading(inputs, columns, schema)
    if not inputs:
        raise FatigueLifeError(f"There is no input from which to predict '{name}'.")
    group, groups = _grouping(columns.get(schema.sole(GROUP) or ""))
    return Dataset(
        inputs=tuple(variable for variable, _ in inputs.values()),
        target=Variable(name, "" if schema.is_life else target.unit),
        x=np.column_stack([values for _, values in inputs.values()]),
        y=lives.log_cycles(target.values, schema.life_unit) if schema.is_life else target.values,
        is_life=schema.is_life,
        runout=runouts(table, schema)[used],
        rows=table.rows[used],
        loading=loading,
        group=group,
        groups=groups,
        notes=(*reading_notes(table, schema), *load_notes),
        source=table.source,
    )


def _as_input(column: Column, is_category: bool) -> tuple[Variable, Floats]:
    if not is_category:
        return Variable(column.name, column.unit), column.values
    labels, index = column.labelled
    return Variable(column.name, categories=labels), np.where(index < 0, np.nan, index)


def _with_loading(
    inputs: dict[str, tuple[Variable, Floats]], columns: dict[str, Column], schema: Schema
) -> tuple[Loading | None, tuple[str, ...]]:
    """Put the loading, as the model takes it, in the place of its columns among the inputs."""
    stress, ratio, minimum = (
        columns[name] if (name := schema.sole(role)) in inputs else None for role in (STRESS, RATIO, MINIMUM)
    )
    strength = schema.choices.reference_strength
    if not schema.is_life or not (stress or (ratio and minimum)):
        if strength is not None:
            raise FatigueLifeError("A reference strength needs a life and a stress column.")
        return None, ()
    if stress and ratio and minimum:
        raise FatigueLifeError(
            f"'{minimum.name}' follows from '{stress.name}' and '{ratio.name}'. Ignore one of them."
        )
    load = read_load(stress, ratio, minimum, strength)
    names = [each.name for each in ((stress, ratio or minimum) if stress else (minimum, ratio)) if each]
    inputs.update(zip(names, filter(None, (load.stress, load.second)), strict=True))
    if len({variable.name for variable, _ in inputs.values()}) < len(inputs):
        raise FatigueLifeError(
            f"The loading is given twice, once by {listed(names)}. Ignore the other column."
        )
    first, second, *_ = [*map(list(inputs).index, names), None]
    assert first is not None
    places = (second, None) if load.second_is_ratio else (None, second)
    return Loading(first, load.is_level, *places, strength, load.file_names, load.file_scale), load.notes


def _grouping(column: Column | None) -> tuple[Variable | None, np.ndarray | None]:
    if column is None:
        return None, None
    labels, index = column.labelled
    if column.is_blank.any():
        labels, index = (*labels, _NO_GROUP), np.where(index < 0, len(labels), index)
    return (Variable(column.name, categories=labels), index) if len(labels) > 1 else (None, None)
