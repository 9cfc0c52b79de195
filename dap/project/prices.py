"""The settings for what translation costs, what quality is worth, and what is asked."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, PlainValidator

from dap.project.fields import Settings, setting
from dap.project.values import Amount, Fee, Rate, Sizes, by_number, number, whole
from dap.text.segments import TEST_SEGMENTS

_LOWEST_MATCH = 50


def _bands(given: Any) -> dict[int, float]:
    bands = by_number(given, "100=0.1,85=0.6")
    if not all(_LOWEST_MATCH <= match <= 100 and 0 <= share <= 1 for match, share in bands.items()):
        raise ValueError(f"give matches from {_LOWEST_MATCH} to 100, each with a share of the rate from 0 to 1")
    return bands


class Prices(Settings):
    """What translation costs"""

    rate: Rate | None = setting("The price of translating a source word, in any currency.", shown="MONEY")
    rate_unit: Literal["word", "character"] = setting(
        "What the rate is charged on. A character is any but a space, which suits Japanese and Chinese.", "word"
    )
    minimum: Fee = setting("The least fee for a job, which is a batch and its test set.", 0.0, "MONEY")
    matches: Annotated[dict[int, float], PlainValidator(_bands)] = setting(
        "The share of the rate that is paid from each fuzzy match up, like 100=0.1,85=0.6.", {}, "BANDS"
    )
    post_editing: Rate | None = setting(
        "The price of a word without a match, if the batch is post-edited. A test set never is.", shown="MONEY"
    )
    repetitions: Annotated[float, number(0, 1e5, "0.02")] | None = setting(
        "The price of a word in a segment that repeats an earlier one but for numbers or placeholders.", shown="MONEY"
    )
    test_sentences: Annotated[int, PlainValidator(lambda given: whole(given, 0, TEST_SEGMENTS))] | None = setting(
        f"The size of the test set. The default is a quarter of the text, at most {TEST_SEGMENTS} segments, and in "
        "advice at most a third of the job.",
        shown="N",
    )


class Stakes(Settings):
    """What quality is worth"""

    words_per_year: Amount | None = setting("How many words are post-edited in a year.", shown="N")
    train_on_edits: bool = setting("Whether those post-edits can be trained on.", True)
    years: Annotated[float, number(0.01, 100, "2")] = setting("The years in which to count the saving.", 2.0, "N")
    editing_cost: Amount | None = setting(
        "What post-editing one word costs. The default is the price of post-editing, or else 70% of the rate.",
        shown="MONEY",
    )
    fixed_cost: Fee = setting("What adapting and hosting cost each time. It is outside the budget.", 0.0, "MONEY")
    saving_per_point: Annotated[float, number(0, 40, "1.3")] | None = setting(
        "The per cent of editing time that a point of chrF saves, in place of the borrowed 1.3.", shown="PERCENT"
    )
    max_cost_per_point: Amount | None = setting(
        "What a point is worth to you, if you publish the system's output unedited.", shown="MONEY"
    )
    token_price: Fee = setting("The price of a million tokens in a prompt.", 0.0, "MONEY")


class Question(Settings):
    """The question"""

    sentences: Sizes | None = setting("What do so many translated segments gain?", shown="N,N")
    target: Annotated[str, BeforeValidator(str)] | None = setting(
        "How many segments does this score take? Give a score like 62, or a gain like +5 or +10%.", shown="SCORE"
    )
