"""Fonts for a user's own names in a picture. matplotlib's has no Korean, Japanese, Chinese, Thai or Indic letters."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

_OWN = "DejaVu Sans"  # matplotlib ships it
_REGULAR = 400


@cache
def _installed() -> dict[str, str]:
    """A file for each family, plain sans-serif ones first."""
    from matplotlib.font_manager import findSystemFonts, fontManager, weight_dict

    # matplotlib lists the fonts once, and never sees one that was installed later.
    system = set(findSystemFonts())
    for file in system - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # a font of bitmaps, or a damaged one
            fontManager.addfont(file)
    files: dict[str, str] = {}
    for font in sorted(
        (font for font in fontManager.ttflist if font.fname in system and font.style == "normal"),
        key=lambda font: (
            weight_dict.get(str(font.weight), font.weight) != _REGULAR,
            "Sans" not in font.name,
            "Mono" in font.name,
            font.name,
        ),
    ):
        files.setdefault(font.name, font.fname)
    return files


def _lacking(file: str, characters: set[str]) -> set[str]:
    from matplotlib.font_manager import get_font

    font = get_font(file)
    return {character for character in characters if not font.get_char_index(ord(character))}


def families_for(text: str) -> list[str]:
    """matplotlib's own family, and then installed ones for the letters that it lacks, as far as there are any."""
    from matplotlib.font_manager import findfont

    families = [_OWN]
    lacking = _lacking(findfont(_OWN), set(filter(str.isprintable, text)))
    for family, file in _installed().items() if lacking else ():
        if (left := _lacking(file, lacking)) != lacking:
            families.append(family)
            lacking = left
        if not lacking:
            break
    return families


@contextmanager
def fonts_for(text: str) -> Iterator[None]:
    """Around the making and the saving of a figure that shows `text`. A letter that no font has is drawn as a box."""
    import matplotlib

    with matplotlib.rc_context({"font.family": families_for(text)}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not support")
        yield
