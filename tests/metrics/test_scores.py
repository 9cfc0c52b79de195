import numpy as np
import pytest
import sacrebleu
import toy_text
from scipy import stats

from dap.metrics.bleu import bleu, tokenizer_for
from dap.metrics.chrf import chrf
from dap.metrics.score import Score, paired_gain

REFERENCES, OTHERS = ([target for _, target in toy_text.pairs(80, seed)] for seed in (0, 1))
OUTPUTS = ["", *OTHERS[1:50], *REFERENCES[50:]]


means = Score.mean_of


def test_chrf_is_the_mean_of_sacrebleus_with_the_usual_error():
    each = [sacrebleu.sentence_chrf(text, [wanted]).score for text, wanted in zip(OUTPUTS, REFERENCES, strict=True)]
    found = chrf(OUTPUTS, REFERENCES)
    assert [found.value, found.standard_error, *found.segments] == pytest.approx(
        [np.mean(each), stats.sem(each), *each]
    )


@pytest.mark.parametrize("rows", [slice(None), slice(1, 4), slice(1)])
def test_bleu_is_sacrebleus(rows):
    expected = sacrebleu.corpus_bleu(OUTPUTS[rows], [REFERENCES[rows]]).score
    assert bleu(OUTPUTS[rows], REFERENCES[rows]).value == pytest.approx(expected)


def test_bleus_error_agrees_with_sacrebleus_bootstrap():
    half_range = sacrebleu.BLEU().corpus_score(OUTPUTS, [REFERENCES], n_bootstrap=1000)._ci
    assert 1.96 * bleu(OUTPUTS, REFERENCES).standard_error == pytest.approx(half_range, rel=0.12)


@pytest.mark.parametrize(
    ("codes", "tokenizer"),
    [
        ("th tha tha_thai km khm lo lao my mya bo dz ja jpn ko kor_hang", "char"),
        ("zh zho cmn zh_tw yue yue_hant wuu", "zh"),
        ("de deu vi ja_latn qqq", "13a"),
    ],
)
def test_bleus_tokenizer_follows_the_script(codes, tokenizer):
    assert set(map(tokenizer_for, codes.split())) == {tokenizer}


def test_a_close_thai_translation_has_a_high_bleu():
    assert bleu(["บ้านหลังนี้เล็กมาก"], ["บ้านหลังนี้เล็กมากๆ"], "tha").value > 90


def test_a_paired_gain_agrees_with_the_t_test():
    generator = np.random.default_rng(0)
    before = generator.normal(50, 20, 400)
    after = before + generator.normal(0.5, 8, 400)
    found, test = paired_gain(means(before), means(after)), stats.ttest_rel(after, before, alternative="greater")
    assert (found.low, found.high) == pytest.approx(stats.ttest_rel(after, before).confidence_interval(0.8), abs=0.03)
    assert found.p == pytest.approx(test.pvalue, abs=0.02)
    assert found.standard_error == pytest.approx(stats.sem(after - before))


def test_the_test_set_that_would_settle_a_gain_does_so_four_times_in_five():
    size = paired_gain(means([0] * 50), means([11, -9] * 25)).segments_to_settle
    draws = np.random.default_rng(0).choice([11, -9], (2000, size))
    assert np.mean(stats.ttest_1samp(draws, 0, axis=1, alternative="greater").pvalue < 0.05) == pytest.approx(0.8, 0.05)


def test_no_difference_and_a_few_segments_settle_nothing():
    same, few = paired_gain(means([1, 5]), means([1, 5])), paired_gain(means([1, 2, 3]), means([8, 9, 10]))
    assert (same.low, same.high, same.p, same.segments_to_settle) == (0, 0, 1, None)
    assert (few.p, few.is_settled) == (1 / 8, False)
