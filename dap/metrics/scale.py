"""The scale that a curve is stated on. Curves count in points, and a point is a hundredth of any scale."""

import math
import re
from dataclasses import dataclass

from dap.errors import DapError
from dap.estimates import Estimate

_NUMBER = r"-?[0-9]{1,9}(?:\.[0-9]{1,6})?"
_STATED = re.compile(rf"(?P<name>\w[\w+. -]{{0,30}}?)\s*:\s*(?P<low>{_NUMBER})\s*(?:-|\.\.)\s*(?P<high>{_NUMBER})")
_ERROR_RATES = re.compile(r"(?i)(h?ter|wer|cer|metricx)\b.*")


@dataclass(frozen=True)
class Metric:
    name: str
    low: float = 0
    high: float = 100

    @classmethod
    def parse(cls, text: str) -> "Metric":
        text = str(text).strip()
        if known := {each.name.lower(): each for each in (CHRF, BLEU)}.get(text.lower()):
            return known
        if not (match := _STATED.fullmatch(text)):
            raise DapError(f"the metric {text!r} is unknown; give chrf, bleu, or a name and its scale, like comet:0-1")
        metric = cls(match["name"], float(match["low"]), float(match["high"]))
        if metric.low >= metric.high or _ERROR_RATES.fullmatch(metric.name):
            raise DapError(
                f"the scale of {metric.name} must rise with quality; if less is better, subtract each score from "
                "the worst one, and state that scale, like accuracy:0-100"
            )
        return {
            each.name.lower(): each for each in (CHRF, BLEU) if (each.low, each.high) == (metric.low, metric.high)
        }.get(metric.name.lower(), metric)

    @property
    def point(self) -> float:
        return (self.high - self.low) / 100

    def points(self, score: float) -> float:
        return (score - self.low) / self.point

    def score(self, points: float) -> float:
        return self.low + points * self.point

    @property
    def _places(self) -> int:
        """Decimals that show a tenth of a point."""
        return max(0, math.ceil(1 - math.log10(self.point) - 1e-9))

    def level(self, points: float) -> str:
        return f"{self.score(points):z.{self._places}f}"

    def level_range(self, level: Estimate) -> str:
        return f"{self.level(level.low)} to {self.level(level.high)}"

    def estimate(self, level: Estimate) -> str:
        return f"{self.level(level.value)} (80% range {self.level_range(level)})"

    def gain(self, points: float) -> str:
        return f"{points * self.point:+z.{self._places}f}"

    def gain_range(self, gain: Estimate) -> str:
        return f"{self.gain(gain.low)} to {self.gain(gain.high)}"

    def __str__(self) -> str:
        return self.name


CHRF, BLEU = Metric("chrF"), Metric("BLEU")
