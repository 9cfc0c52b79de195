"""The OPUS corpora behind each published domain, and where OPUS keeps them."""

from dataclasses import dataclass

from dap.text.languages import Pair

OPUS = "https://object.pouta.csc.fi"
CITATION = "J. Tiedemann, 2012, Parallel Data, Tools and Interfaces in OPUS. LREC 2012"


@dataclass(frozen=True)
class Bitext:
    """One corpus in one direction: the address of its archive, and the two aligned files inside."""

    url: str
    source_file: str
    target_file: str


@dataclass(frozen=True)
class Corpus:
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
        Corpus("GNOME", "v1", "GNOME localisation files, https://l10n.gnome.org"),
        Corpus("KDE4", "v2", "KDE 4 localisation files"),
        Corpus("PHP", "v1", "the PHP manual and its translations"),
        Corpus("Ubuntu", "v14.10", "Ubuntu localisation files, https://translations.launchpad.net"),
        Corpus("OpenOffice", "v3", "OpenOffice.org documentation", english="en_GB"),
    ),
    "koran": (
        Corpus(
            "Tanzil",
            "v1",
            "Quran translations compiled by the Tanzil project, http://tanzil.net/trans",
            terms="non-commercial use only, unless the translator or publisher permits more",
        ),
    ),
    "law": (Corpus("JRC-Acquis", "v3.0", "European Union legislation, collected by the Joint Research Centre"),),
    "medical": (Corpus("EMEA", "v3", "documents of the European Medicines Agency"),),
    "subtitles": (
        Corpus(
            "OpenSubtitles",
            "v2018",
            "film subtitles from http://www.opensubtitles.org/; P. Lison and J. Tiedemann, 2016, OpenSubtitles2016: "
            "Extracting Large Parallel Corpora from Movie and TV Subtitles. LREC 2016",
            terms="no licence stated; link to http://www.opensubtitles.org/ from reports made with the text",
            capital_regions=False,
        ),
    ),
}
