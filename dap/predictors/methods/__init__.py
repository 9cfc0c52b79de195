"""The ways of forecasting a curve, a file for each, found by name."""

from dap.predictors.methods.base import Method
from dap.predictors.methods.default import Default, Portable
from dap.predictors.methods.exp3 import Exp3
from dap.predictors.methods.first_versions import FirstDefault, FirstPortable
from dap.predictors.methods.fusion import Fusion
from dap.predictors.methods.mean_curve import MeanCurve
from dap.predictors.methods.trees import Trees

# Each name's versions, the first first. Training takes the last whose features the bank has, and a stored predictor
# the one that fitted it.
VERSIONS: dict[str, list[Method]] = {
    "default": [FirstDefault(), Default()],
    "dap": [Fusion()],
    "dap-no-difficulty": [Fusion(difficulty=False)],
    "dap-no-corpus": [Fusion(corpus=False)],
    "dap-no-encoder": [Fusion(encoder=False)],
    "xgboost-instance": [Trees(per_sentence=True)],
    "xgboost-corpus": [Trees(per_sentence=False)],
    "exp3": [Exp3()],
    "mean-curve": [MeanCurve()],
    "portable": [FirstPortable(), Portable()],
}
METHODS = {name: versions[-1] for name, versions in VERSIONS.items()}
