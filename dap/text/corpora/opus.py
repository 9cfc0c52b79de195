"""The OPUS corpora behind each published domain, where OPUS keeps them, and how its archives are read."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import IO

from dap.errors import DapError
from dap.text.languages import Pair

OPUS = "https://object.pouta.csc.fi"
CITATION = "J. Tiedemann, 2012, Parallel Data, Tools and Interfaces in OPUS. LREC 2012"
_ADVICE = "run the command again, or give another ⟦mirror⟧"


@dataclass(frozen=True)
class Bitext:
    """One corpus in one direction: the address of its archive, and the two aligned files inside."""

    url: str
    source_file: str
    target_file: str


@dataclass(frozen=True)
class OpusCorpus:
    """One release of an OPUS corpus. Releases are fixed so that a seed always gives the same files."""

    name: str
    release: str
    credit: str
    terms: str = "the licence of the original source applies"
    english: str = "en"
    capital_regions: bool = True

    def bitext(self, pair: Pair, mirror: str = OPUS) -> Bitext:
        source, target = self._code(pair.source), self._code(pair.target)
        # OPUS stores each pair once, with its languages in alphabetical order.
        languages = "-".join(sorted([source, target]))
        url = f"{mirror.rstrip('/')}/OPUS-{self.name}/{self.release}/moses/{languages}.txt.zip"
        return Bitext(url, f"{self.name}.{languages}.{source}", f"{self.name}.{languages}.{target}")

    def _code(self, code: str) -> str:
        if code == "en":
            return self.english
        language, separator, region = code.partition("_")
        return language + separator + (region.upper() if self.capital_regions else region)


DOMAINS = {
    "it": (
        OpusCorpus("GNOME", "v1", "GNOME localisation files, https://l10n.gnome.org"),
        OpusCorpus("KDE4", "v2", "KDE 4 localisation files"),
        OpusCorpus("PHP", "v1", "the PHP manual and its translations"),
        OpusCorpus("Ubuntu", "v14.10", "Ubuntu localisation files, https://translations.launchpad.net"),
        OpusCorpus("OpenOffice", "v3", "OpenOffice.org documentation", english="en_GB"),
    ),
    "koran": (
        OpusCorpus(
            "Tanzil",
            "v1",
            "Quran translations compiled by the Tanzil project, http://tanzil.net/trans",
            terms="non-commercial use only, unless the translator or publisher permits more",
        ),
    ),
    "law": (OpusCorpus("JRC-Acquis", "v3.0", "European Union legislation, collected by the Joint Research Centre"),),
    "medical": (OpusCorpus("EMEA", "v3", "documents of the European Medicines Agency"),),
    "subtitles": (
        OpusCorpus(
            "OpenSubtitles",
            "v2018",
            "film subtitles from http://www.opensubtitles.org/; P. Lison and J. Tiedemann, 2016, OpenSubtitles2016: "
            "Extracting Large Parallel Corpora from Movie and TV Subtitles. LREC 2016",
            terms="no licence stated; link to http://www.opensubtitles.org/ from reports made with the text",
            capital_regions=False,
        ),
    ),
}


def read_pairs(file: IO[bytes], bitext: Bitext) -> Iterator[tuple[str, str]]:
    """Source and target lines as they stand, streamed from a zip with one UTF-8 file for each language."""
    try:
        with zipfile.ZipFile(file) as archive:
            for name in (bitext.source_file, bitext.target_file):
                if name not in archive.namelist():
                    raise DapError(f"{bitext.url} does not hold {name}; {_ADVICE}")
            with _lines(archive, bitext.source_file) as sources, _lines(archive, bitext.target_file) as targets:
                for source, target in zip_longest(sources, targets):
                    if source is None or target is None:
                        raise DapError(f"the two languages in {bitext.url} have unequal numbers of lines; {_ADVICE}")
                    yield source, target
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise DapError(f"{bitext.url} is not a sound zip archive ({error}); {_ADVICE}") from error


def _lines(archive: zipfile.ZipFile, name: str) -> IO[str]:
    # Only a line feed ends a line: a stray carriage return would shift one language against the other.
    return io.TextIOWrapper(archive.open(name), encoding="utf-8-sig", errors="replace", newline="\n")
