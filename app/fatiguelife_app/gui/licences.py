"""The licences of FatigueLife and of what it is built on."""

import re
import sys
from importlib import metadata
from pathlib import Path

import fatiguelife_resources

BUNDLED_NOTICES = "licences"  # the bundle's folder for what `notices` gave when it was built
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = """\
FatigueLife uses Qt and Qt for Python (PySide6 and Shiboken6) {version},
© The Qt Company Ltd and other contributors, unchanged and under the GNU
Lesser General Public License, version 3.

They are separate shared libraries, in the folders PySide6 and shiboken6 among
the program's files. You may replace them with your own build of a compatible
version. Their source, with the notices of the third-party code inside Qt, is
at https://code.qt.io.

"""


def notices() -> dict[str, str]:
    """Each component's name and version, with its licence."""
    if hasattr(sys, "_MEIPASS"):
        files = sorted(Path(sys._MEIPASS, BUNDLED_NOTICES).iterdir(), key=lambda file: file.name.casefold())
        return {file.stem: file.read_text("utf-8") for file in files}
    packages = _required("fatiguelife", {})
    texts = {f"{each.name} {each.version}": _licence(each) for each in packages.values() if not _is_qt(each)}
    folder, version = Path(fatiguelife_resources.__file__).parent / "licences", packages["shiboken6"].version
    gnu = [(folder / name).read_text("utf-8") for name in ("LGPL-3.0.txt", "GPL-3.0.txt")]
    texts[f"Qt and PySide6 {version}"] = _QT.format(version=version) + "\n".join(gnu)
    texts[f"Python {sys.version.split()[0]}"] = _python_licence()
    return dict(sorted(texts.items(), key=lambda item: item[0].casefold()))


def _required(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    """A package, and every installed one that it needs."""
    for package in metadata.distributions(name=name):
        if found.setdefault(package.name.casefold(), package) is package:
            for requirement in package.requires or ():
                if "extra" not in requirement.partition(";")[2]:
                    _required(re.split(r"[^\w.-]", requirement)[0], found)
    return found


def _is_qt(package: metadata.Distribution) -> bool:
    return package.name.casefold().startswith(("pyside6", "shiboken6"))


def _licence(package: metadata.Distribution) -> str:
    files = [file for file in package.files or () if file.parts[0].endswith(".dist-info")]
    texts = [
        file.read_binary().decode("utf-8", "replace") for file in files if _LICENCE_FILE.search(str(file))
    ]
    named = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
    return "\n\n".join(texts or named)


def _python_licence() -> str:
    library = Path(re.__file__).parents[1]
    files = [*library.glob("LICENSE*"), *Path(sys.base_prefix).glob("LICENSE*")]
    return files[0].read_text("utf-8") if files else "Python Software Foundation License, version 2."
