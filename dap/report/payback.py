"""A payback in sentences, and what it assumes."""

from collections.abc import Iterator

from dap.answer import Assumed, Payback
from dap.report import wording
from dap.report.wording import chance, money, per_word, roughly


def net(payback: Payback, currency: str, subject: str) -> str:
    """Empty where nobody has said what quality is worth."""
    if not (found := payback.net):
        return ""
    over = f"Over {wording.years(payback.years)}"
    if payback.point_worth:
        over = f"At {money(payback.point_worth, currency)} a point"
    said = f"{over} {subject} {roughly(found.value, currency)} ({roughly(found.low)} to {roughly(found.high)})"
    if not payback.cost:
        return f"{said}."
    return f"{said}; the chance of a loss is {chance(1 - (payback.chance or 0))}."


def break_even(payback: Payback) -> str:
    """Empty where there is nothing to pay back, or where no editing is saved."""
    if not payback.cost or payback.point_worth:
        return ""
    if payback.words[0] is None:
        return "It should never break even." if payback.words[1] is None else "It may never break even."
    when, span = wording.break_even(payback)
    return f"It breaks even after {when.replace('words', 'post-edited words')} ({span})."


def sentences(payback: Payback, currency: str = "", subject: str = "the net saving is") -> list[str]:
    return list(filter(None, [net(payback, currency, subject), break_even(payback)]))


def discount(payback: Payback, currency: str = "") -> str:
    saved = payback.per_word
    return (
        f"It saves {per_word(saved.value, currency)} a word ({per_word(saved.low)} to {per_word(saved.high)}), "
        "which is the discount to ask for where editing is paid by the word."
    )


def editing(assumed: Assumed, currency: str = "") -> Iterator[str]:
    """What turns points into money."""
    cost = f"{assumed.editing_cost:.3g} {currency}".strip()
    yield {
        "given": f"Post-editing costs {cost} a word, as you say.",
        "post_editing": f"Post-editing is taken to cost {cost} a word, as in your rates.",
        "rate": f"Post-editing is taken to cost {cost} a word, 70% of the rate, as ⟦editing_cost⟧ is not given.",
    }[assumed.editing_cost_from]
    source = " (0 to 3%), a figure borrowed from timed studies" if assumed.is_borrowed else ", as you say"
    yield f"A point of chrF saves {assumed.saving_per_point:g}% of editing time{source}."
    if assumed.is_discounted:
        yield "The saving counts only the part of the gain that should hold on new documents."
