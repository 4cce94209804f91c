import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="concerns Linux alone")
ABSENT = {"libabsent.so.1": ("libabsent1", "absent-libs"), "libc.so.6": ("libc6", "glibc")}


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "installer")
    return import_module


@pytest.fixture
def commands(monkeypatch):
    """Records commands in place of running them."""
    run = []
    monkeypatch.setattr(
        subprocess, "run", lambda it, **_: run.append(it) or subprocess.CompletedProcess(it, 0)
    )
    return run


def test_every_requirement_is_pinned_at_a_version_that_it_allows():
    pins = dict(re.findall(r"(?m)^(\S+)==(\S+)", (ROOT / "installer" / "versions.txt").read_text("utf-8")))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for requirement in map(Requirement, project["dependencies"]):
        assert pins[requirement.name.lower()] in requirement.specifier


@linux_only
@pytest.mark.parametrize(
    ("manager", "command"),
    [
        ("apt-get", "sudo apt-get update && sudo apt-get install -y --no-install-recommends libabsent1"),
        ("dnf", "sudo dnf install -y absent-libs"),
        ("pacman", "libabsent.so.1"),
    ],
)
def test_without_the_right_to_install_the_exact_command_is_printed(
    script, commands, monkeypatch, manager, command
):
    monkeypatch.setattr(shutil, "which", lambda name: name == manager)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(SystemExit) as stopped:
        script("system_libraries").provide(ABSENT)
    assert stopped.value.code.endswith(command)
    assert commands == []


@linux_only
def test_root_installs_just_the_missing_libraries(script, commands, monkeypatch):
    libraries = script("system_libraries")
    monkeypatch.setattr(shutil, "which", lambda name: name == "apt-get")
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(libraries, "loads", lambda name: name == "libc.so.6" or bool(commands))
    libraries.provide(ABSENT)
    assert commands[-1][-2:] == ["--no-install-recommends", "libabsent1"]


def test_an_environment_is_filled_once_and_again_after_a_failure(script, monkeypatch, tmp_path):
    prepare, run, failures = script("environment").prepare, [], [1]

    def pretend(command, **_):
        run.append(command[2])
        return subprocess.CompletedProcess(command, failures.pop() if command[2] == "pip" and failures else 0)

    monkeypatch.setattr(subprocess, "run", pretend)
    with pytest.raises(SystemExit, match="could not be installed"):
        prepare(tmp_path, ".")
    for wanted in (".", ".", ".[test]"):
        prepare(tmp_path, wanted)
    assert run == ["venv", "pip", "pip", "pip"]


def test_without_a_display_the_example_is_trained_and_a_life_is_printed():
    demonstration = [sys.executable, "-X", "utf8", ROOT / "installer" / "demonstration.py"]
    printed = subprocess.run(demonstration, capture_output=True, encoding="utf-8", check=True).stdout
    assert "simulated" in printed.lower()
    assert re.search(r"predicted +p05 +p95.*\n.*\d", printed)


@linux_only
def test_the_menu_entry_quotes_its_folder(tmp_path):
    folder = shutil.copytree(ROOT / "installer" / "linux", tmp_path / "50% of $it 寿命")
    (folder / "fatiguelife.svg").touch()
    subprocess.run(
        ["sh", folder / "add-to-menu.sh"], env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}, check=True
    )
    entry = (tmp_path / "applications" / "fatiguelife.desktop").read_text("utf-8")
    assert re.findall("Exec=(.*)", entry) == [rf'"{tmp_path}/50%% of \\$it 寿命/FatigueLife" %f']
