"""One column's cells, read as numbers and as labels."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fatiguelife.arrays import Floats, Indices, Mask
from fatiguelife.errors import FatigueLifeError
from fatiguelife.tables.addresses import address, counted
from fatiguelife.tables.numbers import NOT_CALCULATED, Typed, is_error, is_no_value, parse_number, plain
from fatiguelife.tables.vocabulary import is_unit, normal, unit_key


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    unit: str
    place: int  # in the sheet
    rows: Indices
    values: Floats  # NaN where there is no number
    codes: Indices  # each cell's place in `texts`; 0 for an empty cell or a plain number
    texts: tuple[str, ...]
    doubts: tuple[str, ...]  # for each text, why it gives no number; "" if it does, or stands for no value
    is_bound: Mask  # a number marked as a run-out is
    is_numeric: bool
    note: str = ""  # a choice made in reading it

    def text(self, row: int) -> str:
        return self.texts[self.codes[row]] or plain(self.values[row])

    def where_text(self, chosen: list[bool]) -> Mask:
        return np.array(chosen, bool)[self.codes]

    @cached_property
    def is_doubtful(self) -> Mask:
        """The cells that cannot be used as numbers."""
        return self.where_text([bool(doubt) for doubt in self.doubts])

    @cached_property
    def is_error(self) -> Mask:
        return self.where_text([is_error(text) for text in self.texts])

    @cached_property
    def is_blank(self) -> Mask:
        return np.isnan(self.values) & ~self.is_doubtful

    @cached_property
    def known(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def labelled(self) -> tuple[tuple[str, ...], Indices]:
        """The distinct labels in order, whatever their letter case, and each row's among them; −1 if blank."""
        is_plain = (self.codes == 0) & ~self.is_blank
        numbers, of_number = np.unique(self.values[is_plain], return_inverse=True)
        spellings = [*self.texts, *map(plain, numbers.tolist())]
        cells = self.codes.copy()
        cells[is_plain] = len(self.texts) + of_number
        used = np.unique(cells[~self.is_blank]).tolist()
        first = {label_key(spellings[code]): spellings[code] for code in reversed(used)}
        places = {key: place for place, key in enumerate(sorted(first))}
        of_cell = np.full(len(spellings), -1)
        of_cell[used] = [places[label_key(spellings[code])] for code in used]
        return tuple(first[key] for key in places), of_cell[cells]

    def take(self, rows: Indices | Mask) -> "Column":
        return replace(
            self,
            rows=self.rows[rows],
            values=self.values[rows],
            codes=self.codes[rows],
            is_bound=self.is_bound[rows],
        )

    def filled_down(self) -> "Column":
        """Each empty cell takes what stands above it."""
        is_empty = self.is_blank & (self.codes == 0)
        above = np.maximum.accumulate(np.where(is_empty, 0, np.arange(len(is_empty))))
        return replace(self.take(above), rows=self.rows)

    def without_addresses(self) -> "Column":
        """For values that were given in code or in a form."""
        return replace(self, place=-1)

    def shown(self) -> Floats | list[str]:
        """The numbers, or the texts where they are not all numbers."""
        if (
            self.is_numeric
            and not self.is_doubtful.any()
            and not any(re.match(r"0\d", text) for text in self.texts)
        ):
            return self.values
        return [self.text(row) for row in range(len(self.rows))]

    def refuse(self, wrong: Mask, reason: str = "") -> None:
        """Raise, naming the first wrong cell, if there is one. Without a reason, its doubt is given."""
        if wrong.any():
            row, others = int(wrong.argmax()), int(wrong.sum()) - 1
            cell = (
                f"Cell {address(self.rows[row], self.place)} of '{self.name}'"
                if self.place >= 0
                else f"'{self.name}'"
            )
            more = f" The same column has {counted(others, 'more such cell')}." if others else ""
            shown = f"holds '{self.text(row)[:40]}'" if self.text(row) else "is empty"
            raise FatigueLifeError(f"{cell} {shown}: {reason or self.doubts[self.codes[row]]}.{more}")


def label_key(text: str) -> str:
    return normal(text).replace(" ", "")


def decimal_marks(numbers: Floats, typed: list[Typed | None], is_typed: bool) -> set[str]:
    """The decimal marks that a column's cells prove."""
    marks = {each.decimal_mark for each in typed if each} - {""}
    return marks | {"."} if is_typed and (numbers % 1 > 0).any() else marks


def read_column(
    name: str,
    unit: str,
    place: int,
    rows: Indices,
    numbers: Floats,
    codes: Indices,
    texts: tuple[str, ...],
    mark: str,
    is_guess: bool,
) -> Column:
    """`mark` is the decimal mark for numbers that could be read both ways, or "" if nothing settles it."""
    typed = [parse_number(text) for text in texts]
    counts = np.bincount(codes, minlength=len(texts))
    units = Counter(each.unit for each in typed if each and each.unit)
    usual = unit if is_unit(unit, True) or not units else units.most_common(1)[0][0]
    doubts = tuple(_doubt(text, each, mark, usual) for text, each in zip(texts, typed, strict=True))
    of_text = np.array(
        [
            each.value(mark) if each and not doubt else np.nan
            for each, doubt in zip(typed, doubts, strict=True)
        ]
    )
    values = np.where(codes == 0, numbers, of_text[codes])
    is_percent = np.array([bool(each and each.unit == "%") for each in typed])[codes]
    if is_percent.any() and _are_shares(values, is_percent, unit):
        values = np.where(is_percent, np.round(values / 100, 14), values)
    else:
        unit = unit or usual
    is_word = np.array(
        [
            bool(doubt and not each and not is_error(text))
            for text, each, doubt in zip(texts, typed, doubts, strict=True)
        ]
    )
    said = ~np.isnan(values) | np.array([bool(doubt) for doubt in doubts])[codes]
    example = next((at for at, each in enumerate(typed) if each and each.is_ambiguous), None)
    is_notable = (
        example is not None
        and is_guess
        and mark
        and plain(of_text[example]) != texts[example].rstrip("0").rstrip(".")
    )
    note = (
        f"In '{name}', {texts[example]} is read as {plain(of_text[example])}, as the table's other numbers suggest."
        if is_notable and example
        else ""
    )
    is_bound = np.array([bool(each and each.is_lower_bound) for each in typed])[codes]
    return Column(
        name,
        unit,
        place,
        rows,
        values,
        codes,
        texts,
        doubts,
        is_bound,
        bool(2 * counts[is_word].sum() < said.sum()),
        note,
    )


def _doubt(text: str, typed: Typed | None, mark: str, unit: str) -> str:
    if not text or is_no_value(text):
        return ""
    if text == NOT_CALCULATED:
        return "its formula was never calculated. Open the workbook in a spreadsheet and save it again"
    if typed is None:
        return "that is a spreadsheet error" if is_error(text) else "that is not a number"
    if typed.unit and unit_key(typed.unit) != unit_key(unit):
        return f"the column's unit is {unit}"
    if typed.is_ambiguous and not mark:
        readings = " or ".join(map(plain, sorted(typed[:2])))
        return f"that could be {readings}. Choose the decimal mark (--decimal point or comma)"
    return ""


def _are_shares(values: Floats, is_percent: Mask, unit: str) -> bool:
    """Whether 75% means 0.75 here. It means 75 under a heading in percent, or among such numbers."""
    bare, marked = (np.abs(values[rows & ~np.isnan(values)]) for rows in (~is_percent, is_percent))
    if bare.any() and marked.any():
        return bool(marked.mean() > 10 * bare.mean())
    return "%" not in unit
