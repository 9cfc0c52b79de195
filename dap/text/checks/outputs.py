"""The one door for a system's outputs. experiments/output_checks.py measures it on real text."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from dap.errors import DapError
from dap.text.checks.failures import Cause, failures, failures_on_new_text, language_of, own_words
from dap.text.checks.mismatch import Rows, check_distinct, check_length, is_repetitive, misplaced
from dap.text.checks.thinking import translation
from dap.text.checks.wrapping import check_unframed, unwrapped
from dap.text.language_check import check_language
from dap.text.languages import Pair
from dap.text.segments import normalise

MOST_LEFT_OUT = 0.5  # with more, the rest cannot stand for the test set
_IN_SCRIPT = 0.1  # the least share of outputs with a letter of the references' script
_FEWEST_JUDGED = 5  # segments, to say anything of an output as a whole


class Origin(Enum):
    """Where an output came from, which says what can have gone wrong on its way."""

    FILE = auto()  # the user gave it, as a file or a list
    ENDPOINT = auto()  # DaP asked for each segment, so no row can have slipped
    MODEL = auto()  # DaP ran the model itself, which has earned its score however bad


@dataclass(frozen=True)
class CheckedOutput:
    name: str
    texts: list[str | None]  # the bare translation of each segment, or None where it is left out
    causes: dict[int, Cause]  # by the index of each None
    warnings: list[str]

    def without(self, causes: dict[int, Cause], lines: Sequence[int] | None = None) -> "CheckedOutput":
        """With these segments left out too, and a warning that counts them. Refuses if too few remain."""
        new = {row: cause for row, cause in causes.items() if row not in self.causes}
        every = self.causes | new
        lines = lines or range(len(self.texts))
        if len(every) > MOST_LEFT_OUT * len(self.texts):
            raise DapError(
                f"{len(every):,} of the {len(self.texts):,} segments of {self.name} hold no translation to score: "
                f"{_listed(every, lines)}; have them translated again"
            )
        said = f"Left out {len(new):,} of the {len(self.texts):,} segments of {self.name}: {_listed(new, lines)}."
        texts = [None if row in every else text for row, text in enumerate(self.texts)]
        return CheckedOutput(self.name, texts, every, [*self.warnings, said] if new else self.warnings)


def _listed(causes: dict[int, Cause], lines: Sequence[int]) -> str:
    parts = []
    for cause, count in Counter(causes.values()).most_common():
        first = min(lines[row] for row, each in causes.items() if each is cause) + 1
        parts.append(f"{count:,} {cause} ({'segment' if count == 1 else 'first at segment'} {first:,})")
    return ", ".join(parts)


@cache
def _script(letter: str) -> str:
    return unicodedata.name(letter, "?").split()[0]


def _scripts(text: str) -> Iterator[str]:
    return map(_script, filter(str.isalpha, text))


def _check_script(texts: Sequence[str], references: Sequence[str], name: str) -> None:
    step = 1 + len(texts) // 200
    counts = Counter(_scripts("".join(references[::step])))
    if not counts or len(texts) < _FEWEST_JUDGED:
        return
    [(main, _)] = counts.most_common(1)
    rows = [
        text for text, reference in zip(texts[::step], references[::step], strict=True) if main in _scripts(reference)
    ]
    if sum(main in _scripts(text) for text in rows) < _IN_SCRIPT * len(rows):
        raise DapError(
            f"there is next to nothing in the references' script ({main.title()}) in {name}, and so no translation "
            "to score; check ⟦pair⟧, and that the system can write that language"
        )


def _check_writing(rows: Rows, origin: Origin) -> None:
    _check_script(rows.outputs, rows.references, rows.name)
    if origin is not Origin.MODEL and rows.outputs and not is_repetitive(rows.outputs, rows.references):
        words = list(map(own_words, rows.sources, rows.outputs))
        check_language(words, language_of(rows.references), rows.name)


def check_output(
    outputs: Sequence[str | None],
    references: Sequence[str],
    sources: Sequence[str] | None = None,
    *,
    name: str,
    origin: Origin,
    lines: Sequence[int] | None = None,
    pilot: bool = False,
    post_edited: bool | None = None,
) -> CheckedOutput:
    """The translations to score, one for each reference. Raises `DapError` for an output that is broken as a whole.

    Tokenizers' marks, thinking, preambles, notes and quotation marks are taken off. A segment that then holds no
    translation is None in `texts`, with its `Cause` in `causes`; leave it out of every score that is compared with
    this one. More than half of them is refused, as is an output with nothing in the references' script.

    An endpoint's replies go through it all at once, as they came, with None where a request failed:

        checked = check_output(replies.texts, references, sources, name="the replies of gpt", origin=Origin.ENDPOINT)

    With `Origin.MODEL` no segment is left out unless it was None. With `Origin.FILE`, and for a `pilot`, whose
    references nothing else has checked, the rows must also line up, and the output must not be the references.
    `lines` are the segments' places in their file, from 0, if they are not in that order.
    """
    sources = sources or [""] * len(references)
    lines = lines or range(len(references))
    texts, warnings = unwrapped([text or "" for text in outputs], references, sources, name)
    if origin is Origin.FILE:
        check_unframed(texts, references, sources, name)
    causes = {} if origin is Origin.MODEL else failures(texts, references, sources)
    for row, output in enumerate(outputs):
        if output is None:
            causes[row] = Cause.NO_REPLY
        elif row in causes and translation(normalise(output)) is None:
            causes[row] = Cause.THINKING
    theirs = "the sample's translations" if pilot else "the references"
    whole = Rows(texts, references, sources, lines, name, theirs, may_have_slipped=origin is Origin.FILE)
    written = [row for row in range(len(texts)) if causes.get(row, Cause.LANGUAGE) is Cause.LANGUAGE]
    _check_writing(whole.at(written), origin)
    if (origin is Origin.FILE or pilot) and len(causes) <= MOST_LEFT_OUT * len(texts):
        kept = sorted(set(range(len(texts))) - causes.keys(), key=lines.__getitem__)
        rows = whole.at(kept)
        check_distinct(rows, bool(post_edited))
        warnings += check_length(rows)
        places, doubts = misplaced(rows)
        warnings += doubts
        causes |= {kept[at]: Cause.MISPLACED for at in places}
    return CheckedOutput(name, list(texts), {}, warnings).without(causes, lines)


def check_new_output(outputs: Sequence[str | None], sources: Sequence[str], pair: Pair, name: str) -> CheckedOutput:
    """As `check_output`, for replies to text that has no references. It refuses nothing, as each reply has its use."""
    texts, _ = unwrapped([text or "" for text in outputs], sources, sources, name)
    causes = failures_on_new_text(texts, sources, pair)
    causes |= {row: Cause.NO_REPLY for row, output in enumerate(outputs) if output is None}
    counts = ", ".join(f"{count:,} {cause}" for cause, count in Counter(causes.values()).most_common())
    warnings = [f"Some of {name} hold no translation: {counts}."] if causes else []
    return CheckedOutput(name, [None if row in causes else text for row, text in enumerate(texts)], causes, warnings)
