"""Fatigue life, its range and S-N curves from a small table of tests."""

from importlib import import_module
from typing import Any

from fatiguelife.version import VERSION

__version__ = VERSION

# Public names and their homes. Each loads on first use, so that a command pays only for what it runs.
_HOMES = {
    "Cancelled": "errors",
    "Dataset": "dataset",
    "FatigueLifeError": "errors",
    "LifeModel": "model.life_model",
    "Progress": "progress",
    "Project": "storage.project",
    "Recipe": "model.recipe",
    "Scheme": "validation.splits",
    "allowable_load": "sn.questions",
    "augmented": "model.synthetic",
    "compare_published": "sn.questions",
    "curves": "sn.questions",
    "damage": "sn.questions",
    "distributions": "sn.distributions",
    "fit_finding": "sn.fit_report",
    "fit_sn": "sn.series",
    "published_curve": "sn.published.registry",
    "export": "storage.exporting",
    "open_model": "storage.project",
    "open_project": "storage.project",
    "explain": "analysis.running",
    "read": "tables.reading",
    "save_project": "storage.project",
    "study": "analysis.running",
    "train": "model.training",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fatiguelife' has no attribute {name!r}")
    return getattr(import_module(f"fatiguelife.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
