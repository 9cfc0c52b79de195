import random
import string

import pytest
import toy_text

from dap.errors import DapError
from dap.observations.pilots.checks import check_pilot, unlike_text
from dap.observations.pilots.reading import PilotText
from dap.text.checks.outputs import Origin

HAN = [chr(code) for code in range(0x4E00, 0x5600)]


def invented(count=100, letters=string.ascii_lowercase, word=6, space=" ", right=0.5, longest=14):
    """Sources, references, and the outputs of an engine that gets a share of the words right."""
    generator = random.Random(0)
    english, foreign = (
        ["".join(generator.choices(alphabet, k=size)) for _ in range(600)]
        for alphabet, size in ((string.ascii_lowercase, 5), (letters, word))
    )
    rows = [generator.sample(range(600), generator.randint(2, longest)) for _ in range(count)]
    guesses = [[at if generator.random() < right else generator.randrange(600) for at in row] for row in rows]
    sides = ((english, rows, " "), (foreign, rows, space), (foreign, guesses, space))
    return [[gap.join(words[at] for at in row) for row in side] for words, side, gap in sides]


SOURCES, REFERENCES, OUTPUTS = invented()


def check(references=REFERENCES, outputs=OUTPUTS, sources=SOURCES, engine=True):
    """In random order, as a pilot is read."""
    rows = random.Random(1).sample(range(len(sources)), len(sources))
    pairs = [(sources[row], references[row]) for row in rows]
    origin = Origin.FILE if engine else Origin.MODEL
    return check_pilot(PilotText(pairs, None, [], rows), [outputs[row] for row in rows], origin).warnings


def without(lines, row, count=1):
    return [*lines[:row], *lines[row + count :], *lines[row : row + count]]


@pytest.mark.parametrize(
    "kind", [{}, {"right": 0.25}, {"longest": 3}, {"count": 20}, {"letters": HAN, "word": 2, "space": ""}]
)
def test_a_sound_pilot_passes_however_bad_the_engine(kind):
    sources, references, outputs = invented(**kind)
    assert check(references, outputs, sources) == []


def test_post_edited_references_and_ones_that_give_both_genders_pass():
    assert check([OUTPUTS[at] if at % 2 else REFERENCES[at] for at in range(100)]) == []
    assert check([f"{each}/{each}in" for each in REFERENCES]) == []


@pytest.mark.parametrize(
    ("spoilt", "message"),
    [
        ({"references": without(REFERENCES, 0)}, "^the sample's .* shifted up by 1 row .* from the start"),
        ({"references": without(REFERENCES, 0, 97)}, "^the sample's .* shifted down by 3 rows"),
        ({"references": without(REFERENCES, 70), "engine": False}, f"^the sample's .* up .*{SOURCES[71][:8]}"),
        ({"outputs": without(OUTPUTS, 0)}, "^the engine's output looks shifted up by 1 row"),
        ({"outputs": without(OUTPUTS, 0, 99)}, "^the engine's output looks shifted down by 1 row"),
        ({"references": sorted(REFERENCES)}, "^the sample's translations look out of order"),
        ({"outputs": sorted(OUTPUTS)}, "^the engine's output looks out of order"),
        ({"outputs": invented(200)[2][:99:-1]}, "^the engine's output .* translation of its own source"),
        ({"references": REFERENCES[:60] + invented(140)[1][100:]}, "^the sample's translations look unrelated"),
        ({"references": [each.title() + "." for each in SOURCES]}, "100 of .* copies of their source"),
        ({"references": REFERENCES[:70] + SOURCES[70:]}, "30 of .* copies of their source"),
        ({"references": OUTPUTS, "engine": False}, "100 of 100 segments are the same in the model's output"),
        ({"references": REFERENCES[:60] + OUTPUTS[60:]}, "are the same in the engine's output"),
        ({"outputs": SOURCES}, "100 copied from the source"),
        ({"outputs": [each[:12] for each in OUTPUTS]}, "100 cut off at a fixed length"),
        ({"outputs": OUTPUTS[:40] + [""] * 60}, "60 empty"),
    ],
)
def test_a_useless_pilot_is_refused_with_its_cause(spoilt, message):
    with pytest.raises(DapError, match=message):
        check(**spoilt)


def test_a_shift_is_found_in_a_sparse_sample_of_a_long_pilot():
    sources, references, outputs = invented(3000)
    pairs, rows = list(zip(sources, without(references, 2000), strict=True)), range(0, 3000, 15)
    with pytest.raises(DapError, match="the sample's translations look"):
        pilot = PilotText([pairs[row] for row in rows], None, [], list(rows))
        check_pilot(pilot, [outputs[row] for row in rows], Origin.MODEL)


def test_a_slight_fault_or_a_hopeless_model_gets_a_warning():
    [warning] = check(outputs=["", *OUTPUTS[1:]])
    assert "Left out 1 of the 100 segments of the engine's output: 1 empty (segment 1)" in warning
    [warning] = check(outputs=invented(right=0)[2], engine=False)
    assert "next to nothing in common" in warning
    sources, references, outputs = invented(300, right=0.8)
    [warning] = check(without(references[:60], 50) + references[60:], outputs, sources)
    assert "on the wrong line (first at segment 5" in warning


STOCK = invented(200)[2][100:104]


@pytest.mark.parametrize(
    "outputs",
    [
        [" ".join(each.split()[:2]) + "." for each in OUTPUTS],
        [" ".join(each.split()[1::3] or [each]) for each in OUTPUTS],
        [STOCK[at % 4] for at in range(100)],
        [f"{STOCK[0][:6]} " * (5 + at % 7) for at in range(100)],
    ],
    ids=["stops early", "drops words", "stock phrases", "loops"],
)
def test_a_very_poor_engine_is_scored(outputs):
    warnings = check([f"{each}." for each in REFERENCES], outputs)
    assert [each for each in warnings if "as long as" not in each and "next to nothing" not in each] == []


def test_a_pilot_is_unlike_only_a_text_of_another_domain():
    text = toy_text.sources(600)
    assert not unlike_text(text[:20], text[20:]) and not unlike_text(text[:50], text[:55])
    assert unlike_text(SOURCES[:20], text)
