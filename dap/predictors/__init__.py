"""Predictors, found by name."""

from dap.predictors.base import Predictor
from dap.predictors.methods.default import Default
from dap.predictors.methods.exp3 import Exp3
from dap.predictors.methods.fusion import Fusion
from dap.predictors.methods.mean_curve import MeanCurve
from dap.predictors.methods.portable import PORTABLE, Portable
from dap.predictors.methods.trees import Trees

PREDICTORS: dict[str, Predictor] = {
    "default": Default(),
    "dap": Fusion(),
    "dap-no-difficulty": Fusion(difficulty=False),
    "dap-no-corpus": Fusion(corpus=False),
    "dap-no-encoder": Fusion(encoder=False),
    "xgboost-instance": Trees(per_sentence=True),
    "xgboost-corpus": Trees(per_sentence=False),
    "exp3": Exp3(),
    "mean-curve": MeanCurve(),
    PORTABLE: Portable(),
}
# One bank cannot show how wrong `portable` is for another model, so the commands that take one bank do not offer it.
METHODS = [name for name in PREDICTORS if name != PORTABLE]
