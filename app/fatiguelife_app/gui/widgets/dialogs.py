"""Asking for a file, starting in the folder that was last used."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

TABLES = "*.xlsx *.xlsm *.xls *.xlsb *.ods *.csv *.tsv *.txt *.dat"


def ask_to_open(parent: QWidget | None, title: str, kinds: str) -> Path | None:
    """`kinds` is a Qt filter, such as `Workbook (*.xlsx);;CSV (*.csv)`."""
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_last_folder("open")), kinds)
    return _remembered("open", name)


def ask_to_save(parent: QWidget | None, title: str, name: str, kinds: str) -> Path | None:
    """A name typed with no suffix takes that of the chosen kind, before any question of overwriting."""
    dialog = QFileDialog(parent, title, str(_last_folder("save")), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(_suffix(kinds))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_suffix(kind)))
    dialog.selectFile("".join("_" if letter in '<>:"/\\|?*' else letter for letter in name))
    chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    return _remembered("save", chosen)


def _suffix(kinds: str) -> str:
    return kinds.partition("*.")[2].replace(")", " ").partition(" ")[0]


def _last_folder(purpose: str) -> Path:
    settings = QSettings()
    return Path(str(settings.value(f"folders/{purpose}") or settings.value("folders/open") or Path.home()))


def _remembered(purpose: str, name: str) -> Path | None:
    if not name:
        return None
    QSettings().setValue(f"folders/{purpose}", str(Path(name).parent))
    return Path(name)
