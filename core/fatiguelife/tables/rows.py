"""Which rows are tests and which of those are run-outs; labels that stand for the rows below them."""

import numpy as np

from fatiguelife.arrays import Mask
from fatiguelife.tables import lives
from fatiguelife.tables import vocabulary as words
from fatiguelife.tables.column import Column
from fatiguelife.tables.schema import MINIMUM, RATIO, RUNOUT, STRESS, TARGET, Schema
from fatiguelife.tables.table import Table

ORIGINS = ("real", "synthetic")
SUMMARY, CHOSEN = "a summary of other rows", "by your choice"


def marks_origin(column: Column) -> bool:
    """Whether this is the column by which an augmented table tells its rows apart."""
    return (
        not column.is_numeric
        and words.words(column.name).startswith("origin")
        and {label.casefold() for label in column.labelled[0]} <= set(ORIGINS)
    )


def other_rows(table: Table, left_out: tuple[int, ...] = ()) -> dict[str, Mask]:
    """The rows that are set aside before any is read as a test, by the reason."""
    synthetic, summary = np.zeros(len(table), bool), np.zeros(len(table), bool)
    for column in table.columns.values():
        if marks_origin(column):
            synthetic |= column.where_text([text.casefold() == ORIGINS[1] for text in column.texts])
        is_word = [
            bool(
                doubt
                and len(text) < 30
                and words.SUMMARY.search(" ".join(text.casefold().replace(".", " ").strip(":： ").split()))
            )
            for text, doubt in zip(column.texts, column.doubts, strict=True)
        ]
        named = column.where_text(is_word)
        if named.any() and (
            column.is_numeric
            or len(column.texts) > 2 * sum(is_word) + 2
            or named.mean() < 0.2
            or column.is_blank.any()
        ):
            summary |= named
    return {
        "synthetic": synthetic,
        SUMMARY: summary,
        CHOSEN: np.isin(table.rows, left_out),
    }


def starts_groups(column: Column, least_blank: float = 0.5) -> bool:
    """Whether the column is filled on its first row and then only where a new value begins."""
    given = ~column.is_blank | (column.codes > 0)
    if not len(given) or not given[0] or given.mean() > 1 - least_blank:
        return False
    labels = column.labelled[1][given]
    is_followed_by_blank = ~np.r_[given[1:], False][given]
    return bool(
        is_followed_by_blank.mean() >= 0.6
        and (labels[1:] == labels[:-1]).mean(dtype=float, where=True) <= 0.34
        if len(labels) > 1
        else True
    )


def understood(table: Table, schema: Schema) -> dict[str, Column]:
    """The table's columns with their groups' labels repeated."""
    return {
        name: column.filled_down() if name in schema.filled_down else column
        for name, column in table.columns.items()
    }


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
