"""What a better system saves in post-editing, and when that has paid for it. docs/forecasting.md gives the sources."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dap.decision.prices import AMOUNT
from dap.estimates import Estimate
from dap.model.curve import RANGE, Curve
from dap.storage.settings import Rule

SAVING_PER_POINT, _SAVING_DOUBT = 1.3, 0.8  # per cent of editing time for a point of chrF; its standard deviation
MOST_SAVED = 0.4  # of the time: even a human translation takes most of it to check
EDITING_SHARE = 0.7  # of the rate
VOLUMES = (100_000, 1_000_000, 10_000_000)  # words in all, for a buyer who has not said
RULES = {"words_per_year": AMOUNT, "years": Rule(float, 0.01, 100), "editing_cost": AMOUNT}
RULES |= {"fixed_cost": Rule(float, 0, 1e15), "saving_per_point": Rule(float, 0, 40), "max_cost_per_point": AMOUNT}
RULES |= {"token_price": Rule(float, 0, 1e9)}


@dataclass(frozen=True)
class Stakes:
    """What quality is worth to the buyer."""

    words_per_year: float | None = None  # that are post-edited
    years: float = 2
    editing_cost: float | None = None  # of such a word
    fixed_cost: float = 0  # of adapting and hosting
    saving_per_point: float | None = None  # per cent; None borrows it, with its doubt
    max_cost_per_point: float | None = None  # a point's worth, stated directly
    token_price: float = 0  # of a million tokens in a prompt

    def __post_init__(self) -> None:
        for name, rule in RULES.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, float(rule.check(value, name.replace("_", " "))))

    @property
    def priced(self) -> dict[str, float | None]:
        """By flag, those that mean nothing without a rate."""
        names = ("words_per_year", "editing_cost", "fixed_cost", "max_cost_per_point", "token_price")
        return {f"⟦{name}⟧": getattr(self, name) for name in names}

    @property
    def words(self) -> float | None:
        """In all."""
        return self.words_per_year and self.words_per_year * self.years

    @property
    def is_stated(self) -> bool:
        return bool(self.words_per_year or self.max_cost_per_point)


def time_saved(gains: np.ndarray, per_point: np.ndarray | float) -> np.ndarray:
    """The share of editing time. A system that got worse is not deployed, and saves nothing."""
    return -MOST_SAVED * np.expm1(-per_point / 100 * gains.clip(0) / MOST_SAVED)


@dataclass(frozen=True, eq=False)
class Payback:
    """Of one purchase. Words and months are those of the expected saving, as the net saving is."""

    cost: float
    per_word: np.ndarray  # [draws] money saved on a post-edited word
    worth: np.ndarray | None  # [draws] money in all; None where the buyer has not said what is at stake
    words_per_year: float | None

    @classmethod
    def of_all(cls, parts: Sequence["Payback"], weights: Sequence[float]) -> "Payback":
        """Of several purchases, whose texts are post-edited in these proportions."""
        worths, yearly = [each.worth for each in parts], sum(each.words_per_year or 0 for each in parts)
        worth = None if any(each is None for each in worths) else np.sum(np.array(worths), 0)
        per_word = np.average([each.per_word for each in parts], 0, weights)
        return cls(sum(each.cost for each in parts), per_word, worth, yearly or None)

    def _words_at(self, per_word: float) -> float | None:
        return self.cost / per_word if per_word > 1e-12 else None

    @property
    def words(self) -> float | None:
        """To post-edit before it breaks even; None for never."""
        return self._words_at(float(self.per_word.mean()))

    @property
    def words_range(self) -> tuple[float | None, float | None]:
        slow, quick = np.quantile(self.per_word, RANGE)
        return self._words_at(float(quick)), self._words_at(float(slow))

    def months(self, words: float | None) -> float | None:
        return None if words is None or not self.words_per_year else 12 * words / self.words_per_year

    @property
    def net(self) -> Estimate | None:
        if self.worth is None:
            return None
        mean, (low, high) = float(self.worth.mean()), np.quantile(self.worth, RANGE).tolist()
        return Estimate(mean - self.cost, min(low, mean) - self.cost, max(high, mean) - self.cost)

    @property
    def chance(self) -> float | None:
        """Of paying back."""
        return None if self.worth is None else float(np.mean(self.worth >= self.cost))


@dataclass(frozen=True)
class Savings:
    """What the batches of one text are worth, over the draws of its curve."""

    chrf: Curve
    curve: Curve  # in the metric whose point the buyer may have priced
    stakes: Stakes
    editing_cost: float
    prompt_cost: float = 0  # of the longer prompts, for a post-edited word

    def per_word(self, sizes: np.ndarray) -> np.ndarray:
        """[draws, sizes]. What the translations on hand save is there already, and uses up some of the limit."""
        start = self.chrf.scores[1:, :1]
        gains, kept = (self.chrf.drawn_scores(each)[1:] - start for each in (sizes, np.zeros(1, int)))
        per_point: np.ndarray | float | None = self.stakes.saving_per_point
        if per_point is None:
            doubt = np.random.default_rng(1).standard_normal((len(start) // 2 + 1, 1))
            per_point = (SAVING_PER_POINT + _SAVING_DOUBT * np.r_[doubt, -doubt][: len(start)]).clip(0)
        saved = (time_saved(gains, per_point) - time_saved(kept, per_point)).clip(0) * self.editing_cost
        return (saved - (0 if self.chrf.have else self.prompt_cost)).clip(0)

    def worth(self, sizes: np.ndarray, words: float | None = None) -> np.ndarray:
        """[draws, sizes] money. `words` are post-edited in all, unless the buyer has said."""
        if point := self.stakes.max_cost_per_point:
            prompts = 0 if self.chrf.have else self.prompt_cost * (self.stakes.words or 0)
            return (point * self.curve.drawn_gains(sizes)[1:] - prompts).clip(0)
        return self.per_word(sizes) * (self.stakes.words or words or 0)

    def payback(self, sentences: int, cost: float) -> Payback:
        size, stakes = np.array([sentences]), self.stakes
        worth = self.worth(size)[:, 0] if stakes.is_stated else None
        return Payback(
            cost + (stakes.fixed_cost if sentences else 0), self.per_word(size)[:, 0], worth, stakes.words_per_year
        )
