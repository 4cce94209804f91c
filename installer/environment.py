"""A virtual environment that is made once, and filled again when the project's requirements change."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "installer" / "versions.txt"


def prepare(folder: Path, *requirements: str | Path) -> Path:
    """The environment's Python, with these arguments of `pip install` met."""
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    state = repr([str(folder), sys.version]).encode()
    stamp = folder / f"made-{_digest(state)}"
    if not stamp.exists():  # new, moved, or left half made
        if subprocess.run([sys.executable, "-m", "venv", "--clear", folder]).returncode:
            shutil.rmtree(folder, ignore_errors=True)
            sys.exit("Python could not make an environment. On Debian: sudo apt-get install python3-venv")
        stamp.touch()
    wanted = repr(requirements).encode() + (ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes()
    stamp = folder / f"installed-{_digest(wanted)}"
    if not stamp.exists():
        print(f"Installing into {folder}. This takes a few minutes, once.", flush=True)
        if subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], cwd=ROOT).returncode:
            sys.exit("The packages could not be installed; pip gives the reason above.")
        stamp.touch()
    return python


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
