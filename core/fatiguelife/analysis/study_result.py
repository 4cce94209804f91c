"""What a study hands back."""

from dataclasses import dataclass, field, replace

from fatiguelife.dataset import Dataset
from fatiguelife.results import Finding

STALE = "The data has changed since this study was run. Run it again."
STOPPED = "The study was stopped early: only its finished parts are shown."


@dataclass(frozen=True, eq=False)
class Advice:
    """What the study's button would do."""

    label: str
    settings: dict[str, object] = field(default_factory=dict)  # by the names that `train` takes
    dropped: tuple[str, ...] = ()  # inputs to stop using


@dataclass(frozen=True, eq=False)
class StudyResult(Finding):
    study: str = ""  # its name in the registry
    digest: str = ""  # of the data it ran on
    advice: Advice | None = None

    def against(self, dataset: Dataset | None) -> "StudyResult":
        """The result as it should be shown beside this data: out of date, it says so and advises nothing."""
        if dataset is not None and dataset.digest == self.digest:
            return self
        return replace(self, sentences=(STALE, *self.sentences), advice=None)
