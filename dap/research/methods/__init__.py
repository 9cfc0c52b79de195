"""The published ways of forecasting a curve, and the yardstick `mean-curve`. Each gives a point, and no range."""

from dap.research.methods.base import Method
from dap.research.methods.fusion import Fusion
from dap.research.methods.text_blind import Exp3, MeanCurve
from dap.research.methods.trees import Trees

METHODS: dict[str, Method] = {
    "dap": Fusion(),
    "dap-no-difficulty": Fusion(difficulty=False),
    "dap-no-corpus": Fusion(corpus=False),
    "dap-no-encoder": Fusion(encoder=False),
    "xgboost-instance": Trees(per_sentence=True),
    "xgboost-corpus": Trees(per_sentence=False),
    "exp3": Exp3(),
    "mean-curve": MeanCurve(),
}
