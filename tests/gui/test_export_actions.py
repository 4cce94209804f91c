from dataclasses import replace

import pytest
from PySide6.QtWidgets import QWidget

from dialogs import answer, asking, choose
from fatiguelife_app.exports import pages
from fatiguelife_app.gui.export_actions import ExportActions
from trained import full_project


@pytest.fixture
def window(show, workspace):
    window = show(QWidget())
    window.exports = ExportActions(workspace, window)
    assert not window.exports.report.isEnabled()
    workspace.open(full_project())
    return window


@pytest.mark.parametrize(
    ("action", "name", "start"),
    [
        ("report", "a.pdf", b"%PDF"),
        ("workbook", "a.xlsx", b"PK"),
        ("calculator", "a.xlsx", b"PK"),
        ("python", "a.py", b'"""'),
    ],
)
def test_each_export_runs_as_a_job(window, workspace, settle, tmp_path, action, name, start):
    getattr(window.exports, action).trigger()
    choose(window, tmp_path / "a")
    assert workspace.jobs.shown
    settle()
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_view_saves_its_chart_and_its_table(window, settle, tmp_path):
    exports, study = ExportActions.of(QWidget(window)), full_project().studies[0]
    exports.save_chart(study.charts[0])
    choose(window, tmp_path / "a.png")
    exports.save_table(study.tables[0])
    choose(window, tmp_path / "a.csv")
    settle()
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "a.csv").read_text() == "Multiple,RMSE\n10,0.4\n20,0.3\n"


@pytest.mark.parametrize(("choice", "start"), [("Cancel", b"tests"), ("Replace", b"PK")])
def test_the_source_table_is_replaced_only_on_a_second_yes(
    window, workspace, settle, tmp_path, choice, start
):
    (source := tmp_path / "tests.xlsx").write_text("tests")
    workspace.update(table=replace(full_project().table, path=str(source)))
    window.exports.calculator.trigger()
    choose(window, source)
    assert "this project was read from" in asking(window).text()
    answer(window, choice)
    settle()
    assert source.read_bytes().startswith(start)


def test_a_report_can_be_cancelled_while_it_is_printed(window, workspace, settle, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "paint_chart", lambda *_: workspace.jobs.cancel())
    window.exports.report.trigger()
    choose(window, tmp_path / "a.pdf")
    settle()
    assert not list(tmp_path.iterdir())
    assert not workspace.failures
