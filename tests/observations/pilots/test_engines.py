import pytest
import sacrebleu
import toy_text

from dap.errors import DapError
from dap.observations.findings import Favoured, Verdict
from dap.observations.pilots.engines import compare_engines
from dap.observations.pilots.reading import read_pilot
from dap.text.languages import Pair
from dap.text.readers import ReadOptions

PAIR = Pair("en", "de")
PAIRS = [pair for pair in toy_text.pairs(400) if len(pair[1].split()) >= 8][:60]
REFERENCES = [target for _, target in PAIRS]
POOR = toy_text.flawed(REFERENCES, 0.5)
GOOD = toy_text.flawed(REFERENCES, 0.1, seed=1)


def compared(**outputs):
    pilots = [read_pilot(PAIRS, None, ReadOptions(PAIR), texts, engine=name) for name, texts in outputs.items()]
    return compare_engines(pilots, PAIR)


def test_engines_are_compared_on_the_pairs_that_all_have_translated():
    [found] = compared(poor=["", *POOR[1:]], good=[*GOOD[:-1], "quota exceeded"])
    rows = list(zip(POOR, GOOD, REFERENCES, strict=True))[1:-1]
    chrf = sacrebleu.sentence_chrf
    gains = [chrf(good, [wanted]).score - chrf(poor, [wanted]).score for poor, good, wanted in rows]
    assert (found.after.name, found.segments, found.comparison.verdict) == ("good", 58, Verdict.GAIN)
    assert found.comparison.gain.value == pytest.approx(sum(gains) / 58)


def test_the_engine_that_was_post_edited_is_the_yardstick_and_cannot_be_proved_better():
    edited = [REFERENCES[at] if at % 4 == 0 else text for at, text in enumerate(toy_text.flawed(REFERENCES, 0.5, 2))]
    poor, good = compared(poor=POOR, ours=edited, good=GOOD)
    assert (poor.favoured, poor.comparison.verdict) == (Favoured.BASELINE, Verdict.BIASED)
    assert (good.comparison.before.name, good.comparison.verdict) == ("ours", Verdict.GAIN)


def test_a_broken_output_is_named():
    with pytest.raises(DapError, match="the output of late looks shifted"):
        compared(poor=POOR, late=[*GOOD[1:], GOOD[0]])
