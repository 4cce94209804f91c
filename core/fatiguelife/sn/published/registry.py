"""Every published curve, by name."""

from fatiguelife.errors import FatigueLifeError
from fatiguelife.sn.published.codes import EUROCODE, FIB, PCA
from fatiguelife.sn.published.curve import PublishedCurve
from fatiguelife.sn.published.flexural import STUDIES

PUBLISHED = {curve.name: curve for curve in (FIB, EUROCODE, PCA, *STUDIES)}


def published_curve(name: str) -> PublishedCurve:
    if name not in PUBLISHED:
        raise FatigueLifeError(f"'{name}' is no published curve. They are: {', '.join(PUBLISHED)}.")
    return PUBLISHED[name]
