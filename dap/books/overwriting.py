"""Whether a batch may be written over a file that is there already. Nothing that was paid for ever is."""

from collections.abc import Container, Sequence
from pathlib import Path

from dap.errors import DapError
from dap.text.in_memory import text_of
from dap.text.language_check import other_language
from dap.text.languages import Pair, language_name
from dap.text.readers import ReadOptions, Text, read_text
from dap.text.readers.files.listing import sibling_of
from dap.text.writers import writer_for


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


def batch_in(path: Path) -> list[str]:
    """The segments of a file that has no translation at all."""
    earlier = _earlier(path) if path.is_file() else None
    return earlier.untranslated if earlier and not earlier.with_target else []


def objection(path: Path, inputs: Sequence[Path], pair: Pair | None, force: bool) -> str | None:
    """Why an existing file must stay, as far as that shows before the text is read."""
    if any(given.resolve() in path.resolve().parents for given in inputs):
        return "lies in a folder that is being read"  # where it may have passed for a translation
    if sibling := sibling_of(path, ReadOptions(pair)):
        return f"is translated line by line in {sibling}"
    earlier = _earlier(path)
    if earlier and earlier.with_target:
        return "holds translations"
    if earlier is None or earlier.warnings:  # a batch as it was written gives no warning
        return "cannot be read as a batch, and may hold translations"
    return None if force else "exists, and only ⟦force⟧ replaces it"


def typed_over(path: Path, known: Container[str], language: str) -> str | None:
    """Translations that were typed over a batch's sources show by their language. `known` are no translations."""
    earlier = _earlier(path)
    changed = [segment for segment in (earlier.untranslated if earlier else ()) if segment not in known]
    if not (found := other_language(changed, language)):
        return None
    held = f"holds text in {language_name(found)} that is in no order here"
    return f"{held}, and may be translations or a batch of another pair"
