"""A measured gain in words, as a page, as a notebook's cell and as a model card."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dap.adaptation.export import AFTER, BEFORE, SOURCES
from dap.answer import Payback
from dap.errors import spelled
from dap.estimates import Estimate
from dap.observations.findings import Comparison, Favoured, Findings, Verdict
from dap.report import payback
from dap.report.tables import table
from dap.report.wording import money
from dap.storage.shell import command_line
from dap.systems.recipe import Recipe

if TYPE_CHECKING:
    from dap.observations.proof import Proof

_TITLE = b"<title>Proof of adaptation"
_MOST_TO_SETTLE = 100_000  # segments
_WIDTH = 110
_DEFECTS = {"placeholders": "broken placeholders", "numbers": "changed numbers", "failures": "no translation"}
_FAIR_TESTS = (
    "For a fair test, use references that were translated from scratch, or give each system post-edits of its own "
    "output, the baseline's with ⟦baseline_references⟧. If they are not post-edits, give ⟦post_edited=false⟧."
)
_ANOTHER = "another engine's output"
_HELD_OUT = {
    "documents": "The test set is from whole documents, the newest where they have dates, that are not trained on.",
    "neighbours": "The test set is runs of neighbouring segments, as the files do not tell enough documents apart. "
    "The gain on new documents is usually somewhat less.",
}
_STANDINGS = {
    Verdict.GAIN: "better",
    Verdict.LOSS: "worse",
    Verdict.SAME: "the same",
    Verdict.UNSETTLED: "cannot tell",
    Verdict.BIASED: "no verdict: post-edits",
    Verdict.DEFECTIVE: "higher, but breaks more",
}


@dataclass(frozen=True)
class Expectation:
    """What a result is set beside."""

    gain: Estimate | None = None  # as forecast, in mean sentence chrF
    payback: Payback | None = None  # of the measured gain; None without prices
    currency: str = ""
    record: Path | None = None  # in the books, to which the result was added
    is_spent: bool = True  # and not only what the pairs would cost at the rate

    @property
    def recorded(self) -> str:
        return f"The result is recorded in {self.record}, and counts in the next answer." if self.record else ""

    @property
    def in_money(self) -> str:
        if not self.payback:
            return ""
        opening = "It cost" if self.is_spent else "Bought at the rate, its pairs would cost"
        cost = f"{opening} {money(self.payback.cost, self.currency)}."
        assumed = payback.editing(self.payback.assumed, self.currency)
        return spelled(" ".join([cost, *payback.sentences(self.payback, self.currency), *assumed]))


def _number(found: Findings, value: float, sign: str = "") -> str:
    return f"{value:{sign}z.{found.places}f}"


def _gain(found: Findings, gain: Estimate) -> str:
    value, low, high = (_number(found, each, "+") for each in (gain.value, gain.low, gain.high))
    return f"{value} (80% range {low} to {high})"


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def headline(found: Findings) -> str:
    name = found.metric_name[0].upper() + found.metric_name[1:]
    after = f"{_number(found, found.after.score)} over {found.segments:,} segments"
    if not (compared := found.comparison):
        return f"{name} {after}."
    return f"{name} went from {_number(found, compared.before.score)} to {after}: {_gain(found, compared.gain)}."


def _unsettled(compared: Comparison) -> str:
    said = f"This test set cannot tell that from no gain ({_p(compared.p)})."
    needed = compared.segments_to_settle or 0
    if needed > _MOST_TO_SETTLE:
        return f"{said} So small a difference would need over {_MOST_TO_SETTLE:,} test segments to settle."
    return f"{said} About {int(float(f'{needed:.2g}')):,} test segments would settle a difference of this size."


def verdict(found: Findings) -> str:
    compared = found.comparison
    assert compared is not None
    worse = " and ".join(
        f"{_DEFECTS[each.kind]} ({each.after:,}, against {each.before:,})" for each in compared.defects if each.is_worse
    )
    hold = f" Do not deploy it as it is: more segments have {worse}." if worse else ""
    at_least = " It is at least this large, as the references favour the other side." if compared.at_least else ""
    match compared.verdict:
        case Verdict.GAIN:
            return f"The gain is more than chance on this test set ({_p(compared.p)}).{at_least}"
        case Verdict.DEFECTIVE:
            return f"The score is higher, but the translations break more.{hold}"
        case Verdict.LOSS:
            return f"The loss is more than chance ({_p(compared.p_no_loss)}); keep the baseline.{at_least}"
        case Verdict.SAME:
            return f"The two score the same, so there is no gain to prove.{hold}"
        case Verdict.BIASED:
            return f"There is no verdict, as post-edited references can make such a difference, or hide one.{hold}"
        case Verdict.UNSETTLED:
            return _unsettled(compared) + hold


def _post_edits(names: Sequence[str]) -> str:
    return spelled(
        f"The references seem to be post-edits of {' or '.join(names)}, and post-edits flatter the system that they "
        f"began from by 16 to 33 points of chrF. {_FAIR_TESTS}"
    )


def _favoured(found: Findings) -> list[str]:
    names = []
    if found.comparison and found.favoured in (Favoured.BASELINE, Favoured.BOTH):
        names.append(found.comparison.before.name or "the baseline's output")
    if found.favoured in (Favoured.SYSTEM, Favoured.BOTH):
        names.append(found.after.name or "the system's output")
    return names


def remarks(found: Findings) -> Iterator[str]:
    """What bears on the verdict."""
    if found.favoured is Favoured.EACH:
        yield "Each system is scored against post-edits of its own output, so the gain is in the editing that is left."
    if names := _favoured(found):
        yield _post_edits(names)
    if found.favoured is Favoured.ANOTHER:
        yield _post_edits([_ANOTHER])
    compared = found.comparison
    if compared and compared.near_copies:
        copies = f"The training pairs hold a near copy of {compared.near_copies:,} of the test segments."
        elsewhere = compared.gain_elsewhere
        yield f"{copies} On the others the gain is {_gain(found, elsewhere)}." if elsewhere else copies


def origin(found: Findings) -> str:
    """Such as `acme, en-de, adapted on 3,000 pairs`; empty where nothing is known."""
    known = found.provenance
    size = f"adapted on {known.trained_on:,} pairs" if known.trained_on else None
    return ", ".join(str(part) for part in (known.system, known.pair, known.domain, size) if part)


def score_rows(found: Findings) -> list[list[str]]:
    if not found.comparison:
        return [["metric", "score"], *([row.name, f"{row.after:.{row.places}f}"] for row in found.rows)]
    rows = [["metric", "before", "after", "gain"]]
    for row in found.rows:
        scores = (f"{value:.{row.places}f}" for value in (row.before, row.after))
        rows.append([row.name, *scores, f"{row.gain:+z.{row.places}f}"])
    for each in found.comparison.defects:
        if each.before or each.after:
            rows.append([f"segments with {_DEFECTS[each.kind]}", f"{each.before:,}", f"{each.after:,}", ""])
    return rows


def _groups(found: Findings) -> str:
    return "runs of neighbours" if found.provenance.held_out == "neighbours" else "documents"


def _notes(found: Findings) -> Iterator[str]:
    yield f"Signatures: chrF {found.chrf_signature}, BLEU {found.bleu_signature}"
    if "tok:char" in found.bleu_signature:
        yield "BLEU counts characters; it cannot be compared with scores of words, such as MeCab's."
    if found.skipped:
        yield f"Lines left out for a blank or unfinished reference: {found.skipped:,}."
    if found.left_out:
        yield f"Segments left out of every score, as an output has no translation of them: {found.left_out:,}."
    groups = f"{found.documents:,} {_groups(found)}"
    if found.comparison and found.by_document:
        yield f"The range and p come from resampling the {groups}."
    elif found.comparison and 1 < found.documents < found.segments:
        yield f"The range and p hold for these {groups}, which are too few to stand for others."


def text(found: Findings) -> str:
    said = [textwrap.fill(each, _WIDTH, break_on_hyphens=False) for each in remarks(found)]
    if not found.comparison:
        others = f"Corpus chrF {found.after.corpus_chrf:.2f}, BLEU {found.after.bleu:.2f}."
        return "\n".join([headline(found), others, *said, *_notes(found)])
    opening = [f"For {origin(found)}:"] if origin(found) else []
    return "\n".join(
        [*opening, headline(found), verdict(found), *said, "", table(score_rows(found), 1), "", *_notes(found)]
    )


def other_test(name: str, found: Findings) -> str:
    """A further test set, such as a general one that shows what was forgotten."""
    assert found.comparison is not None
    is_loss = found.comparison.verdict is Verdict.LOSS
    judged = "Adapting did harm there, so keep the baseline for such text." if is_loss else verdict(found)
    said = " ".join([f"On {name}: {headline(found)}", judged, *remarks(found)])
    return textwrap.fill(said, _WIDTH, break_on_hyphens=False)


def standings(each: Sequence[Findings]) -> str:
    """One table of several outputs, which were all compared with the same one."""
    first = each[0]
    assert first.comparison is not None
    base = first.comparison.before
    rows = [["output", first.metric_name, "corpus BLEU", "difference", "p", "verdict"]]
    rows.append([base.name, _number(first, base.score), f"{base.bleu:.2f}", "", "", ""])
    for found in each:
        compared = found.comparison
        assert compared is not None
        p = compared.p if compared.gain.value > 0 else compared.p_no_loss
        rows.append(
            [
                found.after.name,
                _number(found, found.after.score),
                f"{found.after.bleu:.2f}",
                _gain(found, compared.gain),
                "" if compared.verdict is Verdict.BIASED else _p(p).removeprefix("p ").removeprefix("= "),
                _STANDINGS[compared.verdict] + (", by at least this" if compared.at_least else ""),
            ]
        )
    said = [f"Each output is compared with {base.name}, over {first.segments:,} segments."]
    if len(each) > 1:
        said.append(f"Each p allows for making {len(each)} comparisons.")
    if names := list(dict.fromkeys(name for found in each for name in _favoured(found))):
        said.append(_post_edits(names))
    elif first.favoured is Favoured.ANOTHER:
        said.append(_post_edits([_ANOTHER]))
    opening = textwrap.fill(" ".join(said), _WIDTH, break_on_hyphens=False)
    return "\n".join([opening, "", table(rows, 1), "", *_notes(first)])


def _beside(measured: float, expected: Estimate) -> str:
    side = "within"
    if not expected.low <= measured <= expected.high:
        side = "below" if measured < expected.low else "above"
    return f"The measured gain is {side} the forecast's 80% range, which one result in five should miss."


def _rendered(template: str, found: Findings, expectation: Expectation, **more: object) -> str:
    from dap.report.templates import filled

    ranges = {"Measured": found.comparison.gain} if found.comparison else {}
    if expectation.gain:
        ranges["Forecast"] = expectation.gain
    ends = [0, *(end for each in ranges.values() for end in (each.low, each.value, each.high))]
    width = max(ends) - min(ends) or 1
    return filled(
        template,
        {
            "signed": lambda value: _number(found, value, "+"),
            "place": lambda value: round(3 + 94 * (value - min(ends)) / width, 2),  # percent of the picture
        },
        metric=found.metric_name,
        origin=origin(found),
        headline=headline(found),
        verdict=verdict(found) if found.comparison else "",
        remarks=list(remarks(found)),
        ranges=ranges,
        scores=score_rows(found),
        expectation=expectation,
        **more,
    )


def notebook_view(found: Findings, expectation: Expectation) -> str:
    return _rendered("proof_summary.html", found, expectation)


def page(found: Findings, expectation: Expectation, warnings: list[str]) -> bytes:
    compared = found.comparison
    assert compared is not None
    html = _rendered(
        "proof.html",
        found,
        expectation,
        beside=_beside(compared.gain.value, expectation.gain) if expectation.gain else "",
        by=compared.by,
        resampled=_groups(found) if found.by_document else "segments",
        counts={"better": compared.better, "worse": compared.worse, "the same": compared.same},
        changes={"gained": compared.gained, "lost": compared.lost},
        warnings=list(map(spelled, warnings)),
        notes=list(_notes(found)),
    )
    return html.encode(errors="replace")


def unless_a_proof(path: Path) -> str | None:
    """Why a page may not replace this file."""
    return None if _TITLE in path.read_bytes() or not path.stat().st_size else "exists, and is not a proof of DaP's"


def model_card(proof: "Proof", recipe: Recipe, facts: dict[str, object], base: str | None, example: str | None) -> str:
    """`facts` are further rows of its table. It holds none of the user's text."""
    import yaml

    found = proof.findings
    known = found.provenance
    assert known.pair is not None
    front: dict[str, object] = {"language": [known.pair.base.source, known.pair.base.target], "tags": ["translation"]}
    if example:
        front["library_name"] = "peft" if recipe.method == "lora" else "transformers"
    if base and not Path(base).is_absolute():  # the hub takes only its own names
        front["base_model"] = base
    settings = ", ".join(f"{name} {value!r}" for name, value in asdict(recipe).items())
    facts = {"Base": known.system, **facts, "Recipe": f"{recipe} (`{recipe.signature}`)", "Settings": f"`{settings}`"}
    header, *scores = score_rows(found)
    lines = [
        "---",
        yaml.safe_dump(front).strip(),
        "---",
        "",
        f"# {origin(found)}",
        "",
        headline(found),
        verdict(found),
        *remarks(found),
        "",
    ]
    lines += [f"| {' | '.join(row)} |" for row in (header, ["---", "---:", "---:", "---:"], *scores)]
    lines += ["", *(f"- **{name}:** {value}" for name, value in facts.items()), "", *_notes(found), ""]
    lines += ["`result.json` has these figures, and `test/` has the test set with both translations of it.", ""]
    if example:
        lines += ["## Use", "", "With `folder` as the path of this folder:", "", "```python", example, "```", ""]
    return "\n".join(lines)


def next_steps(folder: Path, record: dict[str, Any], scoring: str) -> str:
    """After `dap adapt` wrote `folder`, with that record. `scoring` is the command that scores an engine."""
    lines = [_HELD_OUT[record["held_out"]]] if record["held_out"] else []
    if record["adaptation"] != "external":
        lines.append(f"The result is in {folder} and in the books, and counts in the next answer.")
        if record["adaptation"] != "own":
            lines.append(f"To use it: {command_line(['dap', 'translate', str(folder), 'FILE', '--out', 'NEW_FILE'])}")
        return "\n".join(lines)
    validation = f", {record['validation']:,} more as validation.*" if record.get("validation") else ""
    written = (
        f"Wrote {record['trained_on']:,} training pairs to {folder} as train.tmx, train.tsv and train.jsonl"
        f"{validation}, and {record['segments']:,} test segments to {folder / 'test'}."
    )
    steps = [
        f"1. Have {record['system']} translate {folder / SOURCES} as it is now, into {folder / BEFORE}.",
        "2. Adapt it on one of the training files, and on nothing else that holds the test segments.",
        f"3. Have it translate the same file again, into {folder / AFTER}.",
        f"4. {scoring}",
    ]
    return "\n".join([written, *lines, *steps])
