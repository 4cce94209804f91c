"""The range of validity, in words."""

import numpy as np

from fatiguelife.dataset import Dataset


def tested_range(dataset: Dataset, position: int) -> str:
    """The values of an input that were tested."""
    variable, column = dataset.inputs[position], dataset.x[:, position]
    known = np.unique(column[~np.isnan(column)])
    if variable.categories:
        return ", ".join(map(str, variable.shown(known)))
    return " to ".join(f"{value:.6g}" for value in np.unique([*known[:1], *known[-1:]]))
