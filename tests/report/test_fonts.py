import io
import warnings

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.figure import Figure

from dap.report import fonts


def write_font(path, family, letter):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((400, 800))
    pen.lineTo((800, 0))
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "letter"])
    font.setupCharacterMap({ord(letter): "letter"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "letter": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (900, 0), "letter": (900, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": family, "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(path)


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """A system with a font for one Korean letter, another for one Japanese letter, and a damaged one."""
    write_font(tmp_path / "korean.ttf", "Toy Korean", "밭")
    write_font(tmp_path / "japanese.ttf", "Toy Japanese", "畑")
    (tmp_path / "damaged.ttf").write_bytes(b"no font")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: list(map(str, tmp_path.glob("*.ttf"))))
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    fonts._installed.cache_clear()
    yield
    fonts._installed.cache_clear()


def drawn(title):
    with fonts.fonts_for(title):
        figure = Figure((1, 1))
        figure.suptitle(title)
        figure.savefig(picture := io.BytesIO(), format="png")
    return picture.getvalue()


@pytest.mark.parametrize(
    ("text", "more"),
    [("Café\nМеню", []), ("밭 2", ["Toy Korean"]), ("밭 畑", ["Toy Japanese", "Toy Korean"]), ("ไร่", [])],
)
def test_only_the_fonts_that_the_text_needs_are_added(text, more):
    assert fonts.families_for(text) == ["DejaVu Sans", *more]


def test_an_installed_font_draws_the_letter():
    assert drawn("밭") != drawn("논")  # which no font has


def test_a_script_without_a_font_gives_no_warning(caplog):
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        drawn("논 ไร่ खेत")
    assert raised == []
    assert caplog.messages == []
