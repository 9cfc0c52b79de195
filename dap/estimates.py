"""The two kinds of answer that a curve gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A forecast, with its 80% range."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} (80% range {self.low:.1f} to {self.high:.1f})"


@dataclass(frozen=True)
class Target:
    """How many sentences a score needs. `low` and `high` bound its 80% range; None lies past the sizes searched."""

    chrf: float | None  # None where only the gain can be forecast
    status: str  # met, reached, extrapolated or not_within_range
    sentences: int | None
    low: int | None
    high: int | None
