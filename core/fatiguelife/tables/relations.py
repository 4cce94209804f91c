"""Whether one column only says again what another does."""

from math import lgamma, log

import numpy as np

from fatiguelife.arrays import Floats, Indices

_UNLIKELY = log(1e3)  # orders of the rows, of which chance would have had to pick this one


def ranks(values: Floats) -> Floats:
    _, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[index]


def _known(*columns: Floats) -> list[Floats]:
    known = np.isfinite(columns).all(axis=0)
    return [column[known] for column in columns]


def correlation(first: Floats, second: Floats, of_ranks: bool = False, otherwise: float = 0.0) -> float:
    """Over the rows that have both; `otherwise` where there is nothing to correlate."""
    pair = [ranks(each) if of_ranks else each for each in _known(first, second)]
    if len(pair[0]) < 3 or any(each.min() == each.max() for each in pair):
        return otherwise
    return float(np.corrcoef([each / np.abs(each).max() for each in pair])[0, 1])


def rescales(values: Floats, base: Floats) -> bool:
    """Whether the values are the base or its logarithm in another unit, to within rounding."""
    values, base = _known(values, base)
    if len(np.unique(base)) < 4 or abs(correlation(values, base, of_ranks=True)) < 0.99:
        return False
    pairs = [(values, base)]
    pairs += [(values, np.log(base))] if (base > 0).all() else []
    pairs += [(np.log(values), base)] if (values > 0).all() else []
    return (
        any(abs(correlation(*pair)) > 0.9995 for pair in pairs[1:]) or abs(correlation(*pairs[0])) > 0.99999
    )


def follows(values: Floats, base: Floats, groups: Indices) -> bool:
    """Whether, inside each group, the values change just when the base does, and always the same way."""
    values, base, group = _known(values, base, groups.astype(float))
    order = np.lexsort((base, group))
    values, base, group = values[order], base[order], group[order]
    inside = group[1:] == group[:-1]
    steps, base_steps = (
        (each[1:] > each[:-1]).astype(int) - (each[1:] < each[:-1]) for each in (values, base)
    )
    if not any((steps == sign * base_steps)[inside].all() for sign in (1, -1)):
        return False
    levels, repeats = np.unique(np.c_[group, base], axis=0, return_counts=True)
    sizes = np.unique(group, return_counts=True)[1]
    orders = sum(lgamma(size + 1) for size in sizes) - sum(lgamma(count + 1) for count in repeats)
    return bool(len(levels) >= 2.5 * len(sizes) and orders > _UNLIKELY)


def correlation_within(first: Floats, second: Floats, groups: Floats) -> float:
    """The rank correlation left once each group's mean is taken out."""
    first, second, groups = _known(first, second, groups)
    index = np.unique(groups, return_inverse=True)[1]
    centred = [
        each - (np.bincount(index, each) / np.bincount(index))[index]
        for each in (ranks(first), ranks(second))
    ]
    return correlation(*centred)
