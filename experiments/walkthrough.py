"""Run the commands of docs/walkthrough.md on real text, and write what they print to results/walkthrough.txt.

python experiments/walkthrough.py CORPORA
"""

import contextlib
import io
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from banks import RESULTS
from bench import pairs
from lxml import etree
from workloads import lines_file

from dap.adaptation.export import TEST, files_of_test_set
from dap.cli.commands import run
from dap.storage.writing import write_bytes
from dap.systems import DEFAULT_MODEL
from dap.text.languages import Pair

PAGE = RESULTS.parent / "docs" / "walkthrough.md"
DOMAIN, MEMORY, TEXT = "erp", 800, 6800  # segments


def _translate(batch: Path, translations: dict[str, str]) -> None:
    """The corpus stands in for the translators."""
    tree = etree.parse(batch)
    for source, target in zip(tree.iter("{*}source"), tree.iter("{*}target"), strict=True):
        target.text = translations.get("".join(source.itertext()))
    Path("returned").mkdir()
    tree.write(Path("returned", batch.name), encoding="utf-8")


def story(corpus: Sequence[tuple[str, str]], owned: int, model: str) -> Iterator[tuple[str, str]]:
    """Each command with what it prints, in the working folder. The first pairs are the memory."""
    Path("memory.tmx").write_bytes(files_of_test_set(corpus[:owned], Pair("en", "de"))[TEST])
    lines_file(Path("screens.txt"), [source for source, _ in corpus[owned:]])
    for command in re.findall("^    dap (.*)", PAGE.read_text(encoding="utf-8").replace("\\\n", ""), re.MULTILINE):
        with contextlib.redirect_stdout(io.TextIOWrapper(printed := io.BytesIO(), "utf-8")) as stream:
            run([model if word == DEFAULT_MODEL else word for word in shlex.split(command)])
            stream.flush()
        if command.startswith("sample"):
            _translate(Path("batch.xlf"), dict(corpus))
        yield " ".join(command.split()), printed.getvalue().decode()


def main(corpora: str) -> None:
    corpus = pairs(Path(corpora).resolve(), DOMAIN)[:TEXT]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        told = [f"$ dap {command}\n{printed}" for command, printed in story(corpus, MEMORY, DEFAULT_MODEL)]
    write_bytes(RESULTS / "walkthrough.txt", "\n".join(told).encode())


if __name__ == "__main__":
    main(sys.argv[1])
