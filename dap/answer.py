"""The answer to a project, in plain numbers and strings. It is all that text, JSON, pages and pictures read.

Scores and gains are in points, which are hundredths of a metric's scale. A cost is None where no rate was given.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from dap.estimates import Estimate, Target
from dap.metrics.scale import Metric

Action = Literal["buy", "pilot", "quote", "wait", "dont_buy"]
Reason = Literal[
    "pays",  # the purchase is advised, or quoted
    "order",  # too little of the last one is delivered
    "untried",  # what is owned comes first
    "no_payback",
    "no_gain",
    "no_text",
    "no_money",
    "no_rate",
    "no_curve",  # the product learns nothing from more translations
    "no_response",  # a rehearsal changed none of the system's scores
    "least_pairs",  # the product needs more than can be had
    "most_pairs",
    "target_met",
    "target_missed",  # no size has an even chance
    "horizon",  # too far past the sizes that were measured
    "elsewhere",  # the money saves more in another line
]
Limit = Literal["budget", "text", "reach", "product"]
Band = tuple[tuple[float, Estimate], ...]
"""A forecast along an axis, ascending."""


@dataclass(frozen=True)
class Price:
    sentences: int
    words: int | None  # None where there is no text to count
    units: int | None  # the words or characters that the rate is charged on
    cost: float | None


@dataclass(frozen=True)
class Scores:
    level: Estimate | None  # None where only the gain can be forecast
    gain: Estimate


@dataclass(frozen=True)
class Point:
    """What a batch brings, on top of what is owned."""

    sentences: int
    scores: Scores  # in the project's metric
    chrf: Scores
    price: Price
    extrapolated: bool  # past the largest size measured
    too_small: bool  # below the smallest one
    on_hand: bool  # the files hold so many segments to translate
    domains: int  # measured at this size or a larger one
    pair_domains: int  # those of them in this language pair
    last_point_cost: float | None  # None also where nothing is gained
    chance: float | None  # of reaching the target
    random_words: int | None  # of the random batch that would gain as much as this chosen one
    saving: Estimate | None  # by choosing: money or, without a rate, the rate's units
    default_gain: Estimate | None  # by the default predictor, beside a published method's


@dataclass(frozen=True)
class Assumed:
    """What a saving in money rests on."""

    editing_cost: float  # of a word
    editing_cost_from: Literal["given", "post_editing", "rate"]
    saving_per_point: float  # per cent of editing time
    is_borrowed: bool  # that figure is not the user's own
    fixed_cost: float
    trains_on_edits: bool = False
    is_discounted: bool = False  # a measured gain was not of new documents, so only part of it counts


@dataclass(frozen=True)
class Payback:
    """`words` and `months` to break even are the median and the ends of the 80% range. None is never."""

    cost: float  # with fixed costs. After a first order it is the expected one, as the rest may not be bought.
    words: tuple[float | None, float | None, float | None]
    months: tuple[float | None, float | None, float | None] | None  # None without the words a year
    per_word: Estimate  # money saved on a post-edited word, on average over the years
    net: Estimate | None  # None where nobody has said what quality is worth, like the chance
    chance: float | None  # of paying back
    years: float
    words_per_year: float | None
    point_worth: float | None
    by_month: Band  # the saving less the cost; empty without the words a year
    assumed: Assumed


@dataclass(frozen=True)
class Step:
    """Something to do. `sentences` are those to order, or for adapting all that are trained on."""

    kind: Literal["order", "wait", "sheet", "adapt", "score"]
    month: float = 0  # after post-editing starts
    sentences: int = 0
    scores: Scores | None = None  # of adapting, over the system in use
    chrf: Scores | None = None
    is_due: bool = True  # if not, it waits for a delivery or for post-edits
    command: str | None = None
    folder: Path | None = None  # of the adaptation to score


@dataclass(frozen=True)
class Recommendation:
    action: Action
    reason: Reason  # why this is bought, or why no training data is
    now: Point  # the batch to order now, which may be empty
    test: Price  # the test set to order now
    total: Price  # both, with any minimum fee
    whole: Point  # with what should follow a first order, a delivery or adapting first
    later: Price | None  # of what should follow, with any test set
    whole_test: Price
    whole_cost: float | None
    weighed: Point  # the planned batch, or else the one that was asked about or came nearest to paying
    schedule: tuple[Step, ...]  # each time to adapt. All but the first are provisional.
    refused_step: Step | None  # the best time to adapt, where even that would not pay
    payback: Payback | None  # of the advised purchase, else of the schedule, else of what was refused
    limit: Limit | None  # what keeps the batch from being larger

    @property
    def adapt_first(self) -> bool:
        return bool(self.schedule) and self.schedule[0].is_due

    @property
    def is_advised(self) -> bool:
        """Whether the payback is of something to do."""
        return bool(self.schedule or self.now.sentences)


@dataclass(frozen=True)
class Job:
    """A batch that was asked about, with its test set."""

    point: Point
    test: Price
    total: Price
    payback: Payback | None  # what it adds to the best schedule without it
    month: float | None  # in which post-edits alone would reach its size


@dataclass(frozen=True)
class TargetAnswer:
    gain: float
    percent: float | None  # where it was asked as a share of today's score
    is_gain: bool  # it was not asked as a score
    even: Target  # the size with an even chance
    job: Job | None  # None where no size has one, like `likely_job`
    likely_job: Job | None  # with four chances in five
    likely_after_trial: int | None  # that size, were a trial on a few hundred pairs to come out as forecast
    at_largest: Point  # the largest size measured
    command: str | None  # orders the job, where that is not advised


@dataclass(frozen=True)
class System:
    name: str
    way: str  # finetune or matches
    recipe: str  # in words
    is_named: bool
    is_engine: bool
    calibrated: bool
    can_run: bool
    can_rehearse: bool
    probe: str | None  # the model that read the text for an unknown system
    method: str | None  # a published predictor, in place of the default
    title: str  # a vendor's product by its own name, or else `name`
    adapts_by: str | None  # of such a product
    learns: bool
    least_pairs: int
    most_pairs: int | None
    length_limit: str  # in words; empty where the product has none
    too_long: float  # the share of the text's segments that should exceed it


@dataclass(frozen=True)
class Memory:
    owned: int
    segments: int  # without a test set that is fixed
    training: int
    relevant: int  # the text's own segments that the training pairs are worth
    test: int
    pilot: int
    gives_test: bool
    harmful: bool
    chrf: Scores  # from training on it


@dataclass(frozen=True)
class Rehearsal:
    """In chrF."""

    sentences: int
    of_memory: bool
    by_neighbours: bool  # the pairs tell too few documents apart, so runs of neighbours were held out
    before: float
    after: float
    error: float
    glossary_gain: float | None


@dataclass(frozen=True)
class OwnScore:
    by: Literal["pilot", "rehearsal", "scores"]
    sentences: int  # in all
    score: float
    gain: float | None  # over the same source's score at 0
    forecast: Scores  # in chrF, from the source text alone


@dataclass(frozen=True)
class NextEvidence:
    kind: Literal["pilot", "rehearsal", "run"]
    sentences: int  # that it takes in all
    price: Price  # of those that are not translated yet
    at: int  # the size at which the gain's range is compared
    width: float
    next_width: float  # if it came out as forecast


@dataclass(frozen=True)
class Basis:
    """What a forecast rests on, which no price changes."""

    text_name: str | None  # None without any text
    segments: int
    words: int
    distinct: int
    have: int
    relevant: int  # the size that gains count from
    smallest_measured: int
    largest_measured: int
    horizon: int  # the largest batch that the forecast vouches for
    used: tuple[str, ...]  # the kinds of evidence
    sample: int  # scored pairs
    post_edited: bool
    memory: Memory | None
    rehearsal: Rehearsal | None
    own_scores: tuple[OwnScore, ...]
    lead_measured_on: str | None  # the runs that tell what choosing segments saves
    lead_words: int  # the largest batch among them
    script_scale: float | None  # where chrF runs lower in the target's script: engines' scores over those in Latin
    usual_start: bool  # today's score is only where engines usually start, as nothing has scored this one
    near_human: bool  # a second translator might score no more than the system does today
    method_errors: tuple[float, float] | None  # of the gain on left-out domains: the method's, and the default's
    similar: Mapping[str, Mapping[int, float]]  # measured curves, the nearest first
    hardest: tuple[tuple[str, float], ...]  # segments, with the model's confidence
    scored: int  # the segments that those were picked from
    corrections: tuple[tuple[str, str, int], ...]  # the system's words, the translators', and how often
    glossary_notes: tuple[str, ...]
    signature: str


@dataclass(frozen=True)
class Curves:
    """For pictures."""

    gains: Band  # by the segments added
    levels: Band  # by total size; empty where only the gain can be forecast
    default_gains: Band
    costs: Mapping[int, float]  # of some round batches


@dataclass(frozen=True)
class Difference:
    """Of today's chrF from that of the system in use, on the same sample."""

    gain: Estimate
    p: float  # one-sided, of no difference
    is_settled: bool
    is_biased: bool  # post-edited references may account for it, so there is no verdict
    is_least: bool  # it goes against that bias, so the true one is larger


@dataclass(frozen=True)
class Option:
    """One of several systems or ways of adapting, as if it had the whole budget."""

    system: System
    in_use: bool
    recommendation: Recommendation
    points: tuple[Point, ...]
    today: float | None  # chrF
    difference: Difference | None
    size: int  # in all, once the advice is followed
    gain: Estimate  # in chrF at that size, over today's score of the system in use
    gains: Band  # the same by total size
    largest_measured: int
    payback: Payback | None  # of adapting it at all
    editing_left: float | None  # to pay for over the years
    by_switching: float | None  # the editing that it saves over those years, unadapted
    ahead_from: int | None  # the total size from which it should score higher than the chosen one


@dataclass(frozen=True)
class Order:
    name: str
    domain: str
    pair: str
    books: Path
    sentences: int
    test_sentences: int
    cost: float | None
    missing: int
    missing_test: int
    forecast: Estimate | None  # its gain in chrF, at the time


@dataclass(frozen=True)
class Statement:
    """What a line has cost and brought so far, in chrF."""

    spent: float
    orders: tuple[Order, ...]
    forecast: Estimate | None  # at the time, of the orders that were trained on
    trained_on: int = 0
    includes_owned: bool = False  # the measured gain is also of pairs that were not bought
    measured: Estimate | None = None
    payback: Payback | None = None  # of the measured gain
    verdict: Literal["deploy", "keep", "unclear"] | None = None  # None until something is measured


@dataclass(frozen=True)
class LineAnswer:
    """For a domain in one language."""

    name: str
    pair: str
    language: str  # the target's name
    weight: float  # the lines' weights add up to 1
    chosen: int  # among the line's forecasts
    system: System
    basis: Basis
    rate: float | None
    unit: str  # that the rate is charged on
    on_sale: int  # segments
    has_worth: bool  # somebody has said what quality is worth
    on_new_documents: bool  # the gains of steps and paybacks were lowered to that; those of points never are
    recommendation: Recommendation
    steps: tuple[Step, ...]  # in time
    points: tuple[Point, ...]  # ascending from 0
    stages: Mapping[str, tuple[int, Scores, Scores]]  # today, owned and bought: total size, scores, and those in chrF
    asked: Job | None  # the largest size that was asked about
    target: TargetAnswer | None
    next_evidence: NextEvidence
    curves: Curves
    options: tuple[Option, ...]  # the chosen one first; empty where there was no choice
    statement: Statement | None

    @property
    def awaits_score(self) -> bool:
        """Whether an engine was adapted, and its outputs are still to be scored."""
        return any(step.kind == "score" for step in self.steps)

    @property
    def order_sentences(self) -> int:
        """So many from the start of the forecast's pool are to be ordered now."""
        return self.recommendation.now.sentences

    @property
    def order_test_sentences(self) -> int:
        return self.recommendation.test.sentences


@dataclass(frozen=True)
class Answer:
    lines: tuple[LineAnswer, ...]
    metric: Metric
    strategy: str
    currency: str
    budget: float | None
    spent: float
    cost_now: float | None
    total_cost: float | None  # of all that is planned
    fixed_costs: float  # of every adapting that is planned; they are outside the budget
    gain: float  # of all that is planned, in chrF, by the lines' weights
    payback: Payback | None  # of all that is advised
    still_out: tuple[Order, ...]
    books: Path
    returned: Path | None  # a plan's folder for deliveries
    reissue_command: str | None
    warnings: tuple[str, ...] = ()
    written: tuple[Path, ...] = ()
    ordered: bool = False
    books_are_new: bool = False

    @property
    def is_single(self) -> bool:
        """Whether it is of one line, without a plan file."""
        return len(self.lines) == 1 and self.returned is None

    @property
    def left(self) -> float | None:
        """Of the budget."""
        return None if self.budget is None else max(0, round(self.budget - self.spent, 6))

    @property
    def steps(self) -> list[tuple[LineAnswer, Step]]:
        """Of all lines, in time."""
        found = [(line, step) for line in self.lines for step in line.steps]
        return sorted(found, key=lambda each: (not each[1].is_due, each[1].month))
