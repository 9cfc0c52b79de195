"""What a user has paid for or measured already: a file for each kind, which updates the curve."""

from typing import Protocol

from dap.curves.curve import Curve
from dap.predictors.predictor import Predictor
from dap_features.profile import Profile


class Evidence(Protocol):
    @property
    def name(self) -> str:
        """As in "your pilot"."""

    def update(self, curve: Curve, predictor: Predictor, profile: Profile | None) -> Curve:
        """The curve given this. Its sizes count from 0, whatever is translated already."""

    def warnings(self, curve: Curve) -> list[str]:
        """Reasons to distrust it, given the curve before the update."""
