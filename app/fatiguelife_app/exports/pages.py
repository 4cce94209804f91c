"""Findings set on A4 pages. All text is drawn as plain text, so none can be taken for markup."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from numbers import Number

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from fatiguelife.charts import Chart
from fatiguelife.results import Finding, ResultTable
from fatiguelife_app.exports.figure import figure_size, paint_chart

# Lengths are in 1/96 inch.
PAGE_WIDTH, PAGE_HEIGHT = 794, 1123
LEFT, TOP, WIDTH, BOTTOM = 76, 68, 658, 1045
INK, DIM, ACCENT, RULE, STRIPE = "#1f2328", "#59636e", "#0b5a8c", "#c4ccd4", "#f3f5f7"
PADDING, GUTTER = 5, 24
SHORT_TABLE = 16  # rows; it is kept on one page, and comes before the charts
WIDEST_COLUMN = 210
MOST_CHARACTERS = 1_500  # of a cell, so that a row always fits a page
CHART_HEIGHT, CHART_SCALE = 380, 0.82
_WRAP = Qt.TextFlag.TextWordWrap.value | Qt.TextFlag.TextDontClip.value
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft.value, Qt.AlignmentFlag.AlignRight.value

Mark = Callable[[QPainter], object]


class Style:
    def __init__(self, size: int, colour: str = INK, bold: bool = False) -> None:
        self.font, self.colour = QFont(), colour
        self.font.setPixelSize(size)
        self.font.setBold(bold)
        self.font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # measures as it prints
        self.metrics = QFontMetricsF(self.font)

    def width(self, text: str) -> float:
        return self.metrics.size(0, text).width() + 1

    def fitted(self, text: str, width: float) -> tuple[int, float]:
        """The flags that wrap the text within a width, and the height that it then takes."""
        for flags in (_WRAP, _WRAP | Qt.TextFlag.TextWrapAnywhere.value):
            box = self.metrics.boundingRect(QRectF(0, 0, width, 1e6), flags, text or " ")
            if box.width() <= width:
                break
        return flags, box.height()

    def draw(self, text: str, box: QRectF, flags: int, painter: QPainter) -> None:
        painter.setFont(self.font)
        painter.setPen(QColor(self.colour))
        painter.drawText(box, flags, text)


class Pages:
    """Lays findings out as marks on pages. Its methods yield often, to let a window breathe."""

    def __init__(self) -> None:
        self.pages: list[list[Mark]] = [[]]
        self._y: float = TOP
        self._title, self._heading = Style(24, ACCENT, True), Style(16, ACCENT, True)
        self._body, self._caption = Style(12), Style(11, bold=True)
        self._cell, self._header, self._footer = Style(10), Style(10, bold=True), Style(9, DIM)
        self._tables = 0

    def lay_out(self, findings: Sequence[Finding], footer: str) -> Iterator[None]:
        """The first finding is the title block; the others are numbered sections."""
        for number, finding in enumerate(findings):
            self._y += 16 if self._y > TOP else 0
            chart_first = finding.charts and not finding.sentences and not finding.tables
            self._need(50 + CHART_HEIGHT if chart_first else 130)
            self._write(
                f"{number}  {finding.title}" if number else finding.title,
                self._heading if number else self._title,
                4,
            )
            self._rule(ACCENT)
            self._y += 9
            for sentence in finding.sentences:
                for line in sentence.splitlines():
                    self._write(line, self._body, 5)
            for table in (each for each in finding.tables if len(each) <= SHORT_TABLE):
                yield from self._table(table)
            for chart in finding.charts:
                self._chart(chart)
            for table in (each for each in finding.tables if len(each) > SHORT_TABLE):
                yield from self._table(table)
            yield
        for number, marks in enumerate(self.pages, 1):
            marks.append(partial(self._foot, footer, f"Page {number} of {len(self.pages)}"))

    def _need(self, height: float) -> None:
        if self._y + height > BOTTOM and self._y > TOP:
            self.pages.append([])
            self._y = TOP

    def _write(self, text: str, style: Style, gap: float) -> None:
        flags, height = style.fitted(text, WIDTH)
        if height > (BOTTOM - TOP) / 2:
            middle = text.rfind(" ", len(text) // 4, len(text) // 2) + 1 or len(text) // 2
            self._write(text[:middle], style, 0)
            self._write(text[middle:], style, gap)
            return
        self._need(height)
        self.pages[-1].append(partial(style.draw, text, QRectF(LEFT, self._y, WIDTH, height), flags))
        self._y += height + gap

    def _rule(self, colour: str) -> None:
        self.pages[-1].append(partial(_line, self._y, colour))

    def _chart(self, chart: Chart) -> None:
        size = figure_size(chart, CHART_HEIGHT)
        self._y += 8
        self._need(size.height() * CHART_SCALE)
        self.pages[-1].append(partial(_draw_chart, chart, size, self._y))
        self._y += size.height() * CHART_SCALE + 4

    def _table(self, table: ResultTable) -> Iterator[None]:
        texts, widths = {}, {}
        for name in table.columns:
            texts[name] = [table.text(row, name)[:MOST_CHARACTERS] for row in range(len(table))]
            longest = sorted(set(texts[name]), key=len)[-8:]
            header = self._header.width(name)
            if header > 60:  # a long name wraps
                header = max(header / 2.5, 40, *map(self._header.width, name.split()))
            widths[name] = min(max([header, *map(self._cell.width, longest)]), WIDTH) + 2 * PADDING
            yield
        self._tables += 1
        for part, names in enumerate(_side_by_side(widths)):
            title = f"Table {self._tables}. {table.title}{' (more columns)' if part else ''}"
            sides = [_RIGHT if _is_numeric(table, name) else _LEFT for name in names]
            rows = list(zip(*(texts[name] for name in names), strict=True))
            natural = [widths[name] for name in names]
            if len(rows) > SHORT_TABLE and 2 * sum(natural) + GUTTER <= WIDTH:
                rows, names = _in_two_halves(rows), [*names, "", *names]
                natural, sides = [*natural, GUTTER, *natural], [*sides, _LEFT, *sides]
            yield from self._rows(title, names, rows, list(zip(_stretched(natural), sides, strict=True)))

    def _rows(
        self, title: str, names: list[str], rows: list[tuple[str, ...]], columns: list[tuple[float, int]]
    ) -> Iterator[None]:
        def head(caption: str) -> None:
            self._write(caption, self._caption, 4)
            self._rule(DIM)
            self._row([name[:200] for name in names], columns, self._header)
            self._rule(DIM)

        self._y += 8
        self._need(70 + 19 * (len(rows) if len(rows) <= SHORT_TABLE else 3))
        head(title)
        for number, row in enumerate(rows):
            if self._y + _row_height(row, columns, self._cell) > BOTTOM:
                self._need(PAGE_HEIGHT)
                head(f"{title}, continued")
            self._row(row, columns, self._cell, striped=number % 2 == 1)
            yield
        self._rule(RULE)
        self._y += 8

    def _row(
        self, texts: Sequence[str], columns: list[tuple[float, int]], style: Style, striped: bool = False
    ) -> None:
        x, height = float(LEFT), _row_height(texts, columns, style)
        if striped:
            self.pages[-1].append(partial(_fill, QRectF(LEFT, self._y, WIDTH, height)))
        for text, (width, side) in zip(texts, columns, strict=True):
            box = QRectF(x + PADDING, self._y + 3, width - 2 * PADDING, height)
            self.pages[-1].append(partial(style.draw, text, box, style.fitted(text, box.width())[0] | side))
            x += width
        self._y += height

    def _foot(self, text: str, number: str, painter: QPainter) -> None:
        box = QRectF(LEFT, BOTTOM + 24, WIDTH, 20)
        _line(BOTTOM + 19, RULE, painter)
        short = self._footer.metrics.elidedText(
            " ".join(text.split()), Qt.TextElideMode.ElideMiddle, WIDTH - 90
        )
        self._footer.draw(short, box, _LEFT, painter)
        self._footer.draw(number, box, _RIGHT, painter)


def _side_by_side(widths: dict[str, float]) -> list[list[str]]:
    """The columns in sets that fit the page. Each set starts with the first column, which names the rows."""
    names = list(widths)
    sets = [names[:1]] if names else []
    for name in names[1:]:
        if sum(min(widths[each], WIDEST_COLUMN) for each in [*sets[-1], name]) > WIDTH:
            sets.append(names[:1])
        sets[-1].append(name)
    return sets


def _in_two_halves(rows: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """A narrow table's second half beside its first."""
    half = (len(rows) + 1) // 2
    pairs = zip_longest(rows[:half], rows[half:], fillvalue=("",) * len(rows[0]))
    return [(*left, "", *right) for left, right in pairs]


def _stretched(widths: list[float]) -> list[float]:
    """Widths that fill the page. What is spare goes first to the columns whose text wraps."""
    least = [min(width, WIDEST_COLUMN) for width in widths]
    share = min(1.0, (WIDTH - sum(least)) / (sum(widths) - sum(least) or 1))
    given = [low + share * (width - low) for low, width in zip(least, widths, strict=True)]
    return [width + (WIDTH - sum(given)) / len(given) for width in given]


def _is_numeric(table: ResultTable, name: str) -> bool:
    return all(isinstance(value, Number | None) for value in table[name])


def _row_height(texts: Sequence[str], columns: list[tuple[float, int]], style: Style) -> float:
    pairs = zip(texts, columns, strict=True)
    return 6 + max(style.fitted(text, width - 2 * PADDING)[1] for text, (width, _) in pairs)


def _line(y: float, colour: str, painter: QPainter) -> None:
    painter.setPen(QPen(QColor(colour), 0.7))
    painter.drawLine(QLineF(LEFT, y, LEFT + WIDTH, y))


def _fill(box: QRectF, painter: QPainter) -> None:
    painter.fillRect(box, QColor(STRIPE))


def _draw_chart(chart: Chart, size: QSize, y: float, painter: QPainter) -> None:
    painter.save()
    painter.translate(LEFT + (WIDTH - size.width() * CHART_SCALE) / 2, y)
    painter.scale(CHART_SCALE, CHART_SCALE)
    paint_chart(chart, painter, size)
    painter.restore()
