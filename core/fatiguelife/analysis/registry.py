"""Every study, by its name on the command line."""

from fatiguelife.analysis.augmentation import AugmentersStudy, MultipleStudy
from fatiguelife.analysis.explanation import ImportanceStudy
from fatiguelife.analysis.formula_study import FormulaStudy
from fatiguelife.analysis.hyperparameters import HyperparameterStudy
from fatiguelife.analysis.methods import MethodsStudy
from fatiguelife.analysis.regression import RegressionStudy
from fatiguelife.analysis.response import ResponseStudy
from fatiguelife.analysis.stability import StabilityStudy
from fatiguelife.analysis.study import Study
from fatiguelife.analysis.transfer import TransferStudy

_KINDS: tuple[type[Study], ...] = (
    MultipleStudy,
    HyperparameterStudy,
    AugmentersStudy,
    MethodsStudy,
    TransferStudy,
    ImportanceStudy,
    StabilityStudy,
    ResponseStudy,
    RegressionStudy,
    FormulaStudy,
)
STUDIES = {kind.name: kind for kind in _KINDS}
