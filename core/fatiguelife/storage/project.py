"""Everything an engineer has done with one table, and the .flife file that keeps it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from fatiguelife.analysis.study_result import StudyResult
from fatiguelife.dataset import Dataset
from fatiguelife.errors import FatigueLifeError
from fatiguelife.model.life_model import LifeModel
from fatiguelife.model.recipe import Recipe
from fatiguelife.sn.plan import CurvePlan
from fatiguelife.storage.archive import damaged, read_archive, write_archive
from fatiguelife.storage.atomic import FilePath
from fatiguelife.storage.codec import Decoder, Encoder, Mismatch
from fatiguelife.tables.schema import Schema
from fatiguelife.tables.table import Table
from fatiguelife.validation.splits import Scheme

SUFFIX = ".flife"
_SHARED = (Table, Schema, Dataset, LifeModel)  # earlier runs repeat these


@dataclass(frozen=True, eq=False)
class Run:
    """A trained model, with the table and the roles that it was trained on."""

    model: LifeModel
    table: Table | None = None
    schema: Schema | None = None
    finished: datetime = field(default_factory=lambda: datetime.now().astimezone().replace(microsecond=0))


@dataclass(frozen=True, eq=False)
class Project:
    table: Table | None = None
    schema: Schema | None = None
    recipe: Recipe = field(default_factory=Recipe)
    scheme: Scheme = field(default_factory=Scheme)
    model: LifeModel | None = None
    runs: tuple[Run, ...] = ()  # oldest first, the present model's among them
    studies: tuple[StudyResult, ...] = ()
    cases: Table | None = None  # to predict; as a table, they outlive a change of inputs
    spectrum: Table | None = None
    plan: CurvePlan = field(default_factory=CurvePlan)

    @classmethod
    def of(cls, model: LifeModel, table: Table | None = None, schema: Schema | None = None) -> "Project":
        """A project whose only run is this model's."""
        run = Run(model, table, schema)
        return cls(runs=(run,)).returned_to(run)

    def returned_to(self, run: Run) -> "Project":
        """The project with an earlier run's data, settings and model."""
        model = run.model
        return replace(
            self, table=run.table, schema=run.schema, recipe=model.recipe, scheme=model.scheme, model=model
        )

    def trained_model(self) -> LifeModel:
        if self.model is None:
            raise FatigueLifeError("The project has no model yet. Train one first.")
        return self.model


def save_project(project: Project, path: FilePath) -> None:
    encoder = Encoder(_SHARED)
    content = encoder.encode(project)
    try:  # never put a file that would not open in the place of one that does
        _decoded(content, encoder.arrays)
    except Mismatch as mismatch:
        raise FatigueLifeError(f"The project cannot be saved: it holds {mismatch}.") from None
    write_archive(path, content, encoder.arrays)


def open_project(path: FilePath) -> Project:
    content, arrays = read_archive(path)
    try:
        return _decoded(content, arrays)
    except Mismatch as mismatch:
        raise damaged(path, f"it holds {mismatch}") from None


def _decoded(content: Any, arrays: list[Any]) -> Project:
    try:
        return Decoder(arrays, _SHARED).decode(content, Project)
    except Mismatch:
        raise
    except (FatigueLifeError, ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise Mismatch("parts that do not fit together") from error
