"""One domain, from OPUS's archives to its files."""

from collections.abc import Iterator
from dataclasses import dataclass

from dap.errors import DapError
from dap.progress import tracked
from dap.text.corpora.cleaning import clean
from dap.text.corpora.download import NotOnServer, downloading
from dap.text.corpora.files import FetchedFiles, Origin
from dap.text.corpora.opus import DOMAINS, read_pairs
from dap.text.corpora.splitting import split
from dap.text.languages import Pair


class NoText(DapError):
    """OPUS has too little of this domain in this pair; other domains may still be had."""


@dataclass(frozen=True)
class Fetched:
    train_pairs: int
    test_pairs: int
    absent_corpora: list[str]


def fetch(files: FetchedFiles, pair: Pair, mirror: str, seed: int) -> Fetched:
    """Download, clean, split and write a domain, from those of its corpora that exist in `pair`."""
    origins: list[Origin] = []
    absent: list[str] = []

    def lines() -> Iterator[tuple[str, str]]:
        for corpus in DOMAINS[files.domain]:
            bitext = corpus.bitext(pair, mirror)
            try:
                with downloading(bitext.url, files.folder, f"Downloading {corpus.name}") as download:
                    yield from tracked(read_pairs(download.file, bitext), f"Cleaning the pairs of {corpus.name}")
            except NotOnServer:
                absent.append(corpus.name)
            else:
                origins.append(
                    Origin(corpus.name, corpus.release, corpus.credit, corpus.terms, bitext.url, download.sha256)
                )

    try:
        files.folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DapError(f"cannot create {files.folder}: {error.strerror}; give another ⟦out⟧") from error
    parts = split(clean(lines()), seed)
    if not parts.train or not parts.test:
        raise NoText(f"{files.domain} ({'too few usable pairs' if origins else 'no archive'})")
    files.write(parts, seed, origins)
    return Fetched(len(parts.train), len(parts.test), absent)
