"""Answering the window's dialogs as a user would."""

from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox


def asking(window, kind=QMessageBox):
    return next((each for each in window.findChildren(kind) if each.isVisible()), None)


def answer(window, text):
    next(each for each in asking(window).buttons() if each.text().replace("&", "") == text).click()


def choose(window, path):
    dialog = asking(window, QFileDialog)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # Qt's own question would wait for ever
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
