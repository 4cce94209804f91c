import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings, QStandardPaths, Qt


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's settings, log or recovery files."""
    folder = tmp_path_factory.mktemp("user")
    QCoreApplication.setOrganizationName("FatigueLife")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _kind: str(folder))
    return folder


@pytest.fixture
def workspace(qapp):
    """An empty workspace. `workspace.failures` lists the messages that a dialog would have shown."""
    from fatiguelife_app.gui.workspace import Workspace

    workspace = Workspace()
    workspace.failures = []
    workspace.failed.connect(lambda _title, message: workspace.failures.append(message))
    yield workspace
    workspace.jobs.shut_down()


@pytest.fixture
def settle(qtbot, workspace):
    """Call it to wait until no job runs."""
    return lambda: qtbot.waitUntil(lambda: workspace.jobs.idle, timeout=120_000)


@pytest.fixture
def show(qtbot):
    """Call it with a widget to show that widget, and close it after the test."""

    def show(widget):
        qtbot.addWidget(widget)
        widget.resize(1366, 700)
        widget.show()
        return widget

    return show


@pytest.fixture
def driver(qapp, qtbot):
    """The whole window, shown, with a `Driver` to work it."""
    from fatiguelife_app.gui.driver import Driver
    from fatiguelife_app.gui.window import MainWindow

    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    window = MainWindow()
    window.resize(1366, 740)
    window.show()
    yield Driver(window)
    window.files.recovery.close()
    window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
