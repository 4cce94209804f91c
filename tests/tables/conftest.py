import csv

import openpyxl
import pytest


@pytest.fixture
def write_text(tmp_path):
    def write(text, name="tests.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def write_workbook(tmp_path):
    """Takes rows, or rows by sheet name."""

    def write(sheets, merged=(), cells=None):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in (sheets if isinstance(sheets, dict) else {"Tests": sheets}).items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        for area in merged:
            sheet.merge_cells(area)
        for cell, value in (cells or {}).items():
            sheet[cell] = value
        book.save(tmp_path / "tests.xlsx")
        return tmp_path / "tests.xlsx"

    return write


@pytest.fixture(params=["csv", "xlsx"])
def write(request, tmp_path, write_workbook):
    """Saves rows as CSV, and in a second run as a workbook."""

    def write_csv(rows):
        with (tmp_path / "tests.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / "tests.csv"

    return write_csv if request.param == "csv" else write_workbook
