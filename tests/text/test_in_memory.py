import numpy as np
import pytest
from manual_text import FRENCH, PAIRS, SOURCES, TARGETS

from dap.errors import DapError
from dap.text.in_memory import text_of
from dap.text.languages import Pair
from dap.text.readers import ReadOptions

EN_DE = ReadOptions(Pair("en", "de"))


class Frame:
    """What DaP uses of a data frame of pandas or Polars. Like theirs, it iterates over something else than rows."""

    def __init__(self, columns):
        self.columns = list(columns)
        self._cells = np.array(list(columns.values()), object).T

    def __iter__(self):
        return iter(self.columns)

    def to_numpy(self):
        return self._cells


@pytest.mark.parametrize(
    "given",
    [
        PAIRS,
        iter(PAIRS),
        dict(PAIRS),
        np.array(PAIRS),
        {"target": TARGETS, "source": SOURCES},
        {"en": dict(enumerate(SOURCES)), "de": dict(enumerate(TARGETS))},  # what pandas's to_dict gives
        [{"translation": {"de": target, "en": source}} for source, target in PAIRS],
        Frame({"id": range(30), "de": TARGETS, "en": SOURCES}),
        Frame({0: SOURCES, 1: TARGETS}),
    ],
)
def test_pairs_are_the_same_in_whatever_holds_them(given):
    text = text_of(given, options=EN_DE)
    assert list(text.translated.items()) == PAIRS
    assert text.warnings == []


def test_a_missing_cell_is_no_translation_but_the_word_for_it_is():
    text = text_of(Frame({"source": ["Tyre", "Valve", "Nothing"], "target": [np.nan, None, "None"]}))
    assert text.untranslated == ["Tyre", "Valve"]
    assert text.translated == {"Nothing": "None"}


def test_pairs_in_memory_have_the_checks_of_a_file():
    text = text_of([*PAIRS[:10], (SOURCES[10], FRENCH[10])], "the memory", EN_DE)
    assert text.warnings == ["the memory: left out 1 translation as in French (fr): segment 11."]
    with pytest.raises(DapError, match="shifted from another row"):
        text_of(zip(SOURCES, TARGETS[1:], strict=False))


@pytest.mark.parametrize("given", ["One string", 7, [7], [("a", "b", "c")], [("a", 7)]])
def test_what_holds_no_segments_is_refused(given):
    with pytest.raises(DapError, match="give a"):
        text_of(given)
