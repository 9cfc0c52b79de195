"""The segments to translate, and a test set, as the forecast priced them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from dap.errors import DapError
from dap.selection import Strategy
from dap.selection.candidates import candidates_of
from dap.selection.owned import drawn_from_memory
from dap.selection.partition import Partition
from dap.storage.destinations import check_destination, unless_forced
from dap.storage.writing import write_together
from dap.text.in_memory import text_of
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, Text, check_language, read_text
from dap.text.readers.document import Unit
from dap.text.readers.files.listing import sibling_of
from dap.text.readers.walk import counted
from dap.text.segments import TEST_SEGMENTS
from dap.text.sizes import size
from dap.text.writers import Batch, Entry, render, writer_for


@dataclass(frozen=True)
class Sample:
    batch: list[str]
    test: list[str]
    translated: int  # segments left out because they came with a translation
    bought: int  # segments left out as the start of the order, bought in an earlier batch
    warnings: list[str]
    test_file: Path | None = None
    kept_test: bool = False  # that file held this test set already
    owned: Mapping[str, list[str]] = field(default_factory=dict)  # sources of a pilot and test set from the memory


class Origins:
    """Watches the reading, to keep where each untranslated segment first occurs, and its inline tags."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[str, str, str | None]] = {}

    def __call__(self, unit: Unit, file: str) -> None:
        if unit.fuzzy or not unit.target:
            self._first.setdefault(unit.source, (file, unit.place, unit.markup))

    def __iter__(self) -> Iterator[str]:
        return iter(self._first)

    def entry(self, number: int, source: str) -> Entry:
        if source not in self._first:
            return Entry(number, source, "")
        file, place, markup = self._first[source]
        # A file's name need not be valid Unicode.
        return Entry(number, source, f"{file}, {place}".encode(errors="replace").decode(), markup)


def owned_sources(partition: Partition) -> dict[str, list[str]]:
    """Of the pilot and the test set that a memory gives, for an engine to translate."""
    drawn = drawn_from_memory(partition)
    return {part: [source for source, _ in getattr(drawn, part)] for part in ("pilot", "test")} if drawn else {}


def choose(
    text: Text, pair: Pair | None, sentences: int, have: int, seed: int, test_sentences: int | None, order: Strategy
) -> Sample:
    size(sentences)
    size(test_sentences or 0, "the size of the test set")
    if pair:
        check_language(text.untranslated, pair.source, f"the source text of {text.name}")
    partition = Partition.of(text, size(seed, "the seed"))
    owned = owned_sources(partition)
    size(sentences, least=0 if owned else 1)
    if sentences and not text.untranslated:
        raise DapError(f"every segment of {text.name} has a translation already; give text that is not translated yet")
    sale = candidates_of(partition, order, size(have, "have"), most=sentences)
    test_sentences = 0 if partition.test or owned else test_sentences
    test, left, bought = sale.test, len(sale.pool), sale.skipped
    if sentences > left:
        taken = f"the test set takes {len(test):,}" + (f" and ⟦have={bought:,}⟧" if bought else "")
        raise DapError(
            f"you don't have that much text: {text.name} has {counted(len(text.untranslated), 'distinct segment')} to "
            f"translate, of which {taken}; " + (f"give ⟦sentences={left}⟧ or fewer" if left else "add more text")
        )
    if (test_sentences or 0) > len(test):
        raise DapError(
            f"the test set is a quarter of the text and at most {TEST_SEGMENTS} segments; "
            f"give ⟦test_sentences={len(test)}⟧ or fewer"
        )
    warnings = []
    if partition.test:
        warnings.append("Your test set has come back, so no other is written.")
    elif not test and test_sentences is None:
        warnings.append("There is too little text to set a test set aside.")
    return Sample(sale.pool, test[:test_sentences], len(text.translated), bought, text.warnings + warnings, owned=owned)


def owned_file(out: Path, part: str) -> Path:
    return out.with_suffix(f".owned-{part}{out.suffix}")


def _earlier(path: Path) -> Text | None:
    """What a file in a batch's place holds, in any languages; None if it cannot be read."""
    if not path.stat().st_size:
        return text_of([])
    try:
        return read_text([path], ReadOptions(format=writer_for(path), split="none"))
    except DapError:
        return None


def holds(path: Path, sources: Sequence[str]) -> bool:
    """Whether the file is a batch of just these, translated or not."""
    earlier = _earlier(path) if path.is_file() else None
    return earlier is not None and {*earlier.untranslated, *earlier.translated} == set(sources)


def _paid_for(earlier: Text | None, sources: Sequence[str]) -> str | None:
    """Why not even --force may replace it. Translations that were typed over their sources show by their language."""
    import py3langid

    if earlier and earlier.with_target:
        return "holds translations"
    if earlier is None or earlier.warnings:  # a batch as it was written gives no warning
        return "cannot be read as a batch, and may hold translations"
    known = set(sources)
    changed = [segment for segment in earlier.untranslated if segment not in known]
    try:
        check_language(changed, py3langid.classify(" ".join(sources[:200]))[0], "")
    except DapError:
        return "holds translations"
    return None


def _languages(text: Text, pair: Pair | None) -> tuple[str | None, str | None]:
    if pair:
        return pair.source, pair.target
    sources = {code for file in text.files for code in file.source_languages}
    targets = {code for file in text.files for code in file.target_languages}
    return sources.pop() if len(sources) == 1 else None, targets.pop() if len(targets) == 1 else None


def write(
    sample: Sample,
    text: Text,
    origins: Origins,
    pair: Pair | None,
    out: Path,
    force: bool,
    inputs: Sequence[str | PathLike[str] | None],
) -> Sample:
    """The batch goes to `out` and its test set beside it: both, or neither."""
    writer_for(out)
    languages, test_file = _languages(text, pair), out.with_suffix(f".test{out.suffix}")

    def objection(path: Path) -> str | None:
        # Such a file may have been read as a translation, or passed over.
        if any(given and Path(given).resolve() in path.resolve().parents for given in inputs):
            return "lies in a folder that is being read"
        if sibling := sibling_of(path, ReadOptions(pair)):
            return f"is translated line by line in {sibling}"
        return _paid_for(_earlier(path), text.untranslated) or unless_forced(force)(path)

    kept = bool(sample.test) and holds(test_file, sample.test) and objection(test_file) is not None
    parts = {out: ("batch", sample.batch, sample.bought + 1)} if sample.batch else {}
    for part, sources in sample.owned.items():
        if not holds(path := owned_file(out, part), sources):
            parts[path] = ("batch", sources, 1)
    if sample.test and not kept:
        parts[test_file] = ("test", sample.test, 1)
    files = {}
    for path, (name, segments, start) in parts.items():
        check_destination("⟦out⟧", path, inputs=inputs, objection=objection)
        entries = [origins.entry(number, source) for number, source in enumerate(segments, start)]
        files[path] = render(Batch(name, entries, *languages), out)
    write_together(files)
    return replace(sample, test_file=test_file if sample.test else None, kept_test=kept)
