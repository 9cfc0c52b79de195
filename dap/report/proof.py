"""A measured gain in words, as a page, as a notebook's cell and as a model card."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import numpy as np

from dap.adaptation.export import SOURCES, TEST
from dap.decision.payback import Payback, Stakes
from dap.estimates import Estimate
from dap.observations.proof import Proof
from dap.report import answer
from dap.report.tables import table
from dap.report.wording import money
from dap.systems.recipe import Recipe
from dap.text.segments import UNSPACED

_SHOWN = 6  # segments that gained most, and as many that lost most
_TOKEN = re.compile(rf"[{UNSPACED}]|[^\s.,;:!?()\"„“”{UNSPACED}]+|.")
_TITLE = b"<title>Proof of adaptation"
_MOST_TO_SETTLE = 100_000  # segments


@dataclass(frozen=True)
class Expectation:
    """What a result is set beside."""

    gain: Estimate | None = None  # as forecast, in mean sentence chrF
    payback: Payback | None = None  # of the measured gain; None without prices
    stakes: Stakes = field(default_factory=Stakes)

    @property
    def in_money(self) -> str:
        if not self.payback:
            return ""
        cost = f"It cost {money(self.payback.cost)}."
        return " ".join([cost, answer.payback(self.payback, self.stakes), answer.borrowed(self.stakes)])


@dataclass(frozen=True)
class Change:
    """One segment. A translation is in pieces, each with whether the other translation lacks it."""

    gain: str
    source: str
    reference: str
    before: list[tuple[str, bool]]
    after: list[tuple[str, bool]]


def _number(proof: Proof, value: float, sign: str = "") -> str:
    return f"{value:{sign}z.{2 if proof.scale.high - proof.scale.low > 10 else 4}f}"


def _metric(proof: Proof) -> str:
    return "mean sentence chrF" if proof.metric == "chrf" else proof.scale.name


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def headline(proof: Proof) -> str:
    name, count = _metric(proof), f"over {len(proof.references):,} segments"
    name, after = name[0].upper() + name[1:], _number(proof, proof.after.score(proof.metric).value)
    if not (proof.before and (gain := proof.gain)):
        return f"{name} {after} {count}."
    value, low, high = (_number(proof, each, "+") for each in (gain.value, gain.low, gain.high))
    before = _number(proof, proof.before.score(proof.metric).value)
    return f"{name} went from {before} to {after} {count}: {value} (80% range {low} to {high})."


def verdict(proof: Proof) -> str:
    gain = proof.gain
    assert gain is not None
    if gain.is_settled and gain.value > 0:
        return f"The gain is more than chance on this test set ({_p(gain.p)})."
    if gain.is_settled:
        return f"Adapting did harm, by more than chance ({_p(gain.p_no_loss)}); keep the baseline."
    if (needed := gain.segments_to_settle) is None:
        return "The two score the same, so there is no gain to prove."
    unsettled = f"This test set cannot tell that from no gain ({_p(gain.p)})."
    if needed > _MOST_TO_SETTLE:
        return f"{unsettled} So small a difference would need over {_MOST_TO_SETTLE:,} test segments to settle."
    return f"{unsettled} About {int(float(f'{needed:.2g}')):,} test segments would settle a difference of this size."


def origin(proof: Proof) -> str:
    """Such as `acme, en-de, adapted on 3,000 pairs`; empty where nothing is known."""
    known = proof.provenance
    size = f"adapted on {known.trained_on:,} pairs" if known.trained_on else None
    return ", ".join(str(part) for part in (known.system, known.pair, size) if part)


def score_rows(proof: Proof) -> list[list[str]]:
    systems = [proof.before, proof.after] if proof.before else [proof.after]
    rows = [["metric", "before", "after", "gain"] if proof.before else ["metric", "score"]]
    figures = {proof.scale.name: [each.imported.value for each in systems if each.imported]}
    figures |= {"mean sentence chrF": [each.chrf.value for each in systems]}
    figures |= {
        "corpus chrF": [each.corpus_chrf for each in systems],
        "corpus BLEU": [each.bleu.value for each in systems],
    }
    for name, values in figures.items():
        if values:
            places = 4 if name == proof.scale.name and proof.scale.high - proof.scale.low <= 10 else 2
            gain = [f"{values[1] - values[0]:+z.{places}f}"] if proof.before else []
            rows.append([name, *(f"{value:.{places}f}" for value in values), *gain])
    return rows


def _notes(proof: Proof) -> Iterator[str]:
    yield f"Signatures: chrF {proof.after.chrf.signature}, BLEU {proof.after.bleu.signature}"
    if "tok:char" in proof.after.bleu.signature:
        yield "BLEU counts characters; it cannot be compared with scores of words, such as MeCab's."
    if proof.skipped:
        yield f"Lines left out for a blank or unfinished reference: {proof.skipped:,}."


def text(proof: Proof) -> str:
    if not proof.before:
        others = f"Corpus chrF {proof.after.corpus_chrf:.2f}, BLEU {proof.after.bleu.value:.2f}."
        return "\n".join([headline(proof), others, *_notes(proof)])
    opening = [f"For {origin(proof)}:"] if origin(proof) else []
    return "\n".join([*opening, headline(proof), verdict(proof), "", table(score_rows(proof), 1), "", *_notes(proof)])


def marked(before: str, after: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    # Spaces match everywhere, and would cut a changed phrase into single words.
    edits = SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes()
    return (
        [("".join(old[start:stop]), kind != "equal") for kind, start, stop, _, _ in edits if stop > start],
        [("".join(new[start:stop]), kind != "equal") for kind, _, _, start, stop in edits if stop > start],
    )


def _changes(proof: Proof, gains: np.ndarray, sign: int) -> list[Change]:
    assert proof.before is not None
    rows = [row for row in np.argsort(-sign * gains, kind="stable")[:_SHOWN] if sign * gains[row] > 0]
    return [
        Change(
            _number(proof, gains[row], "+"),
            proof.sources[row],
            proof.references[row],
            *marked(proof.before.texts[row], proof.after.texts[row]),
        )
        for row in rows
    ]


def _beside(proof: Proof, expected: Estimate) -> str:
    assert proof.gain is not None
    side = "below" if proof.gain.value < expected.low else "above" if proof.gain.value > expected.high else "within"
    return f"The measured gain is {side} the forecast's 80% range, which one result in five should miss."


def _rendered(template: str, proof: Proof, expectation: Expectation, **more: object) -> str:
    from dap.report.templates import filled

    ranges = {"Measured": Estimate(gain.value, gain.low, gain.high)} if (gain := proof.gain) else {}
    if expectation.gain:
        ranges["Forecast"] = expectation.gain
    ends = [0, *(end for each in ranges.values() for end in (each.low, each.value, each.high))]
    low, width = min(ends), max(ends) - min(ends) or 1
    return filled(
        template,
        {
            "signed": lambda value: _number(proof, value, "+"),
            "place": lambda value: round(3 + 94 * (value - low) / width, 2),  # percent of the picture
        },
        metric=_metric(proof),
        origin=origin(proof),
        headline=headline(proof),
        verdict=verdict(proof) if proof.gain else "",
        ranges=ranges,
        scores=score_rows(proof),
        expectation=expectation,
        **more,
    )


def notebook_view(proof: Proof, expectation: Expectation) -> str:
    return _rendered("proof_summary.html", proof, expectation)


def page(proof: Proof, expectation: Expectation, warnings: list[str]) -> bytes:
    assert proof.before is not None
    metric = "chrf" if proof.metric == "bleu" else proof.metric  # a short segment has no BLEU of its own
    gains = proof.after.score(metric).segments - proof.before.score(metric).segments
    html = _rendered(
        "proof.html",
        proof,
        expectation,
        beside=_beside(proof, expectation.gain) if expectation.gain else "",
        by=proof.scale.name if proof.after.imported else "chrF",
        counts={"better": np.sum(gains > 0), "worse": np.sum(gains < 0), "the same": np.sum(gains == 0)},
        changes={"gained": _changes(proof, gains, 1), "lost": _changes(proof, gains, -1)},
        warnings=warnings,
        notes=list(_notes(proof)),
    )
    return html.encode(errors="replace")


def unless_a_proof(path: Path) -> str | None:
    """Why a page may not replace this file."""
    return None if _TITLE in path.read_bytes() or not path.stat().st_size else "exists, and is not a proof of DaP's"


def model_card(proof: Proof, recipe: Recipe, facts: dict[str, object], base: str | None, example: str | None) -> str:
    """`facts` are further rows of its table. It holds none of the user's text."""
    import yaml

    known = proof.provenance
    assert known.pair is not None
    front: dict[str, object] = {"language": [known.pair.base.source, known.pair.base.target], "tags": ["translation"]}
    if example:
        front["library_name"] = "peft" if recipe.method == "lora" else "transformers"
    if base and not Path(base).is_absolute():  # the hub takes only its own names
        front["base_model"] = base
    settings = ", ".join(f"{name} {value!r}" for name, value in asdict(recipe).items())
    facts = {"Base": known.system, **facts, "Recipe": f"{recipe} (`{recipe.signature}`)", "Settings": f"`{settings}`"}
    header, *scores = score_rows(proof)
    lines = [
        "---",
        yaml.safe_dump(front).strip(),
        "---",
        "",
        f"# {origin(proof)}",
        "",
        headline(proof),
        verdict(proof),
        "",
    ]
    lines += [f"| {' | '.join(row)} |" for row in (header, ["---", "---:", "---:", "---:"], *scores)]
    lines += ["", *(f"- **{name}:** {value}" for name, value in facts.items()), "", *_notes(proof), ""]
    lines += ["`result.json` has these figures, and `test/` has the test set with both translations of it.", ""]
    if example:
        lines += ["## Use", "", "With `folder` as the path of this folder:", "", "```python", example, "```", ""]
    return "\n".join(lines)


def next_steps(folder: Path, record: dict[str, Any]) -> str:
    """After `dap adapt` wrote `folder`, with that record."""
    copies = f"Near copies of test segments left out of training: {record['near_copies']:,}."
    if record["adaptation"] != "external":
        return f"{copies}\nThe model is in {folder}. To forecast from here, add --observed {folder / 'result.json'}."
    command = ["dap", "score", "after.txt", str(folder / TEST), "--baseline", "before.txt", "--pair", record["pair"]]
    return (
        f"Wrote {record['trained_on']:,} training pairs to {folder} as train.tmx, train.tsv and train.jsonl, "
        f"and {record['segments']:,} test segments to {folder / 'test'}.\n{copies}\n"
        f"1. Have {record['system']} translate {folder / SOURCES} as it is now, into before.txt.\n"
        "2. Adapt it on one of the training files, and on nothing else that holds the test segments.\n"
        "3. Have it translate the same file again, into after.txt.\n"
        f"4. {shlex.join(command)} --report proof.html --json > result.json"
    )
