"""Light, dark, or as the system is."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QActionGroup, QColor, QPalette
from PySide6.QtWidgets import QApplication, QMenu, QStyleFactory

from fatiguelife_app.gui.widgets.colours import DARK, LIGHT, is_dark

SCHEMES = {"System": Qt.ColorScheme.Unknown, "Light": Qt.ColorScheme.Light, "Dark": Qt.ColorScheme.Dark}


def add_appearance_actions(menu: QMenu) -> None:
    group = QActionGroup(menu)
    for name in SCHEMES:
        action = group.addAction(f"&{name} Colours")
        action.setCheckable(True)
        action.setChecked(name == _remembered())
        action.setData(name)
    group.triggered.connect(lambda action: set_appearance(action.data()))
    menu.addActions(group.actions())


def restore_appearance() -> None:
    if QApplication.style().name() in ("windows", "windowsvista"):  # the older styles have no dark form
        QApplication.setStyle(QStyleFactory.create("Fusion"))
    set_appearance(_remembered())


def set_appearance(name: str) -> None:
    QSettings().setValue("appearance", name)
    QApplication.styleHints().setColorScheme(SCHEMES[name])
    QApplication.setPalette(QPalette())
    if name != "System" and is_dark(QApplication.palette()) != (name == "Dark"):  # many Linux desktops
        QApplication.setPalette(_palette(dark=name == "Dark"))


def _remembered() -> str:
    name = str(QSettings().value("appearance"))
    return name if name in SCHEMES else "System"


def _palette(dark: bool) -> QPalette:
    colours, role = DARK if dark else LIGHT, QPalette.ColorRole
    button, window, stripe, dim = (
        ("#2e3237", "#2a2d31", "#25282c", "#9aa1a9") if dark else ("#efefef", "#efefef", "#f6f7f8", "#6b7178")
    )
    palette = QPalette(QColor(button), QColor(window))
    shades = {
        role.Base: colours.background,
        role.AlternateBase: stripe,
        role.ToolTipBase: colours.background,
        role.PlaceholderText: dim,
        role.Highlight: "#2f7fc1",
        role.Accent: "#2f7fc1",
        role.HighlightedText: "white",
        role.Link: colours.series[0],
    }
    for each, shade in shades.items():
        palette.setColor(each, QColor(shade))
    for each in (role.Text, role.WindowText, role.ButtonText, role.ToolTipText):
        palette.setColor(each, QColor(colours.text))
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#7d838a"))
    return palette
