"""A seeded random walk over everything in the window that can be clicked or typed in raises nothing."""

import os
import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QTabBar,
    QWidget,
)

from fatiguelife_app.gui.appearance import set_appearance
from fatiguelife_app.gui.widgets.chart_view import ChartView
from fatiguelife_app.gui.widgets.tab import Tab

TYPED = ["", "0", "1", "2", "3", "0.5", "0.8", "-1", "1e9", "nan", "5, 50", "<b>x</b>", "=A1"]
WALKS = range(int(os.environ.get("WALKS", "2")))  # ask for more to search further
STEPS = 250


def actions_in(bar):
    menus = [*bar.findChildren(QMenu), bar.window().exports.menu]
    return (action for menu in menus for action in menu.actions() if action.text())


class Walker:
    def __init__(self, driver, qtbot, folder, seed):
        self.driver, self.qtbot, self.folder, self.random = driver, qtbot, folder, random.Random(seed)

    def step(self):
        window = self.driver.window
        dialogs = [each for each in window.findChildren(QDialog) if each.isVisible()]
        chance = self.random.random()
        if dialogs:
            self.answer(dialogs[-1])
        elif chance < 0.1:
            window.pages.setCurrentIndex(self.random.randrange(window.pages.count()))
        elif chance < 0.2:
            self.random.choice([window.train, window.cancel, window.predict]).trigger()
        elif chance < 0.25:
            actions = [*actions_in(window.menuBar())]
            self.random.choice([each for each in actions if each.iconText() not in ("Quit", "New")]).trigger()
        else:
            self.use(window.pages.currentWidget().findChild(Tab))
        self.qtbot.wait(self.random.choice([1, 1, 1, 30]))

    def answer(self, dialog):
        if isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog):
            files = [self.folder / "new"] if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave else []
            path = self.random.choice(files or [*self.folder.iterdir()])
            name = f"{path}{self.random.getrandbits(32)}" if files else str(path)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(name)
            dialog.accept()
        else:
            dialog.close()

    def use(self, tab):
        kinds = (
            QAbstractButton
            | QComboBox
            | QLineEdit
            | QTabBar
            | QAbstractSlider
            | QAbstractItemView
            | ChartView
        )
        usable = [
            it
            for it in tab.findChildren(QWidget)
            if isinstance(it, kinds) and it.isVisible() and it.isEnabled()
        ]
        if not usable:
            return
        match widget := self.random.choice(usable):
            case QAbstractButton():
                widget.click()
            case QComboBox() if widget.count():
                widget.setCurrentIndex(self.random.randrange(widget.count()))
                widget.activated.emit(widget.currentIndex())
            case QLineEdit():
                widget.setText(self.random.choice(TYPED))
                self.qtbot.keyClick(widget, Qt.Key.Key_Return)
            case QTabBar():
                widget.setCurrentIndex(
                    self.random.choice([*filter(widget.isTabVisible, range(widget.count()))])
                )
            case QAbstractSlider():
                widget.setValue(self.random.randint(widget.minimum(), widget.maximum()))
            case QAbstractItemView() | ChartView():
                place = QPoint(
                    *(self.random.randrange(1 + side) for side in (widget.width(), widget.height()))
                )
                self.qtbot.mouseMove(widget.viewport(), place)
                click = self.random.choice([self.qtbot.mouseClick, self.qtbot.mouseDClick])
                click(widget.viewport(), Qt.MouseButton.LeftButton, pos=place)
        if popup := QApplication.activePopupWidget():
            popup.close()


@pytest.mark.parametrize("seed", WALKS)
def test_a_random_walk_raises_nothing(driver, qtbot, tmp_path, seed):
    (tmp_path / "spectrum.csv").write_text("Smax,R,cycles\n0.8,0.1,100\n0.7,0.1,5000\n")
    driver.window.open_example("bond" if seed % 4 == 3 else "fatigue")
    driver.settle()
    driver.window.show_tab("Training").method.choose("linear")
    driver.train()
    walker = Walker(driver, qtbot, tmp_path, seed)
    with qtbot.captureExceptions() as raised:
        for _ in range(STEPS):
            walker.step()
        driver.window.cancel.trigger()
        driver.wait_until(lambda: driver.workspace.jobs.idle)
    set_appearance("System")
    for _, error, _ in raised:
        raise error
