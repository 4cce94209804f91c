"""Results go to standard output; progress and notes to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from math import isfinite
from typing import Any

import numpy as np

from fatiguelife.progress import Progress
from fatiguelife.results import ResultTable


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def print_json(result: Mapping[str, Any]) -> None:
    print(json.dumps(_plain(result), indent=2))


def _plain(value: Any) -> Any:
    """Strict JSON values: a table becomes its rows, and a number that does not exist becomes null."""
    match value:
        case ResultTable(columns=columns):
            return [
                _plain(dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)
            ]
        case Mapping():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case float() if not isfinite(value):
            return None
    return value


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A bar on a terminal; silence where standard error is a file or a pipe."""
    from tqdm import tqdm

    with tqdm(total=1.0, desc=title, bar_format="{l_bar}{bar}| {elapsed}", disable=None, leave=False) as bar:

        def show(done: float, _doing: str) -> None:
            bar.update(min(done, 1.0) - bar.n)

        yield Progress(show)
