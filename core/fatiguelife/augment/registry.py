"""Every augmenter, by its name on the command line."""

from fatiguelife.augment.augmenter import Augmenter
from fatiguelife.augment.dba import Dba
from fatiguelife.augment.gan import Gan
from fatiguelife.augment.grw_dba import GrwDba
from fatiguelife.augment.resample import Resample

_KINDS: tuple[type[Augmenter], ...] = (GrwDba, Dba, Resample, Gan)
AUGMENTERS = {kind.name: kind for kind in _KINDS}
