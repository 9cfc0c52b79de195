import random

import numpy as np
import pytest
import sacrebleu
import toy_text
from scipy import stats

from dap.metrics import ngrams
from dap.metrics.bleu import bleu, tokenizer_for
from dap.metrics.chrf import both_chrfs, chrf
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


def awkward_texts(seed):
    """Few symbols, so that n-grams recur, and all that a tokenizer treats in its own way."""
    symbols = [*"aab1 2  ..,,-\n\t\xa0\u2028(é家ไ😀\ud800\0", "&amp;", "&quot;", "<skipped>", "-\n", " ab", " ab"]
    draw = random.Random(seed)
    references = ["".join(draw.choices(symbols, k=draw.choice([0, 1, 3, 8, 40]))) for _ in range(150)]
    edited = ["".join(draw.choice([letter] * 8 + ["", draw.choice(symbols)]) for letter in each) for each in references]
    return [*edited[:100], *references[:50]], references


@pytest.mark.parametrize("part", [1, 200, 10**6])
def test_both_chrfs_are_sacrebleus_to_the_last_digit_in_parts_of_any_size(part, monkeypatch):
    monkeypatch.setattr(ngrams, "_AT_ONCE", part)
    outputs, references = awkward_texts(part)
    metric = sacrebleu.CHRF()
    mean, corpus = both_chrfs(outputs, references)
    each = [metric.sentence_score(text, [wanted]).score for text, wanted in zip(outputs, references, strict=True)]
    assert mean.segments.tolist() == each
    assert corpus == metric.corpus_score(outputs, [references]).score
    assert mean.signature == str(metric.get_signature())


@pytest.mark.parametrize("language", ["de", "zh", "th"])
def test_bleu_counts_and_smooths_as_sacrebleu_does(language):
    outputs, references = awkward_texts(language)
    metric = sacrebleu.BLEU(tokenize=tokenizer_for(language))
    each = [metric.corpus_score([text], [[wanted]]) for text, wanted in zip(outputs, references, strict=True)]
    found = bleu(outputs, references, language)
    assert found.statistics.tolist() == [[one.sys_len, one.ref_len, *one.counts, *one.totals] for one in each]
    assert found.segments == pytest.approx([one.score for one in each], abs=1e-10)
    assert found.signature == str(metric.get_signature())


def test_no_segments_and_empty_ones_score_nothing():
    assert [metric(texts, texts).value for metric in (chrf, bleu) for texts in ([], [""])] == [0] * 4


def test_the_range_of_a_gain_is_that_of_scipys_bootstrap():
    before = bleu(OUTPUTS, REFERENCES)
    after = bleu([*REFERENCES[:20], *OTHERS[20:60], *OUTPUTS[60:]], REFERENCES)

    def difference(rows, axis):
        return after.formula(after.statistics[rows].sum(-2)) - before.formula(before.statistics[rows].sum(-2))

    settings = {"confidence_level": 0.8, "method": "percentile", "random_state": np.random.default_rng(3), "batch": 100}
    expected = stats.bootstrap((np.arange(80),), difference, **settings).confidence_interval
    found = paired_gain(before, after, seed=3)
    assert (found.low, found.high) == pytest.approx(expected)


def test_a_gain_over_documents_agrees_with_the_t_test_of_their_means():
    generator = np.random.default_rng(1)
    gains = generator.normal(1, 3, (8, 1)) + generator.normal(0, 2, (8, 50))
    scores = means(np.zeros(400)), means(gains.T.ravel())
    found = paired_gain(*scores, groups=list("abcdefgh") * 50)
    assert (found.value, found.segments) == (pytest.approx(gains.mean()), 400)
    assert found.standard_error == pytest.approx(stats.sem(gains.mean(1)))
    low, high = stats.ttest_1samp(gains.mean(1), 0).confidence_interval(0.8)
    assert (found.low, found.high) == pytest.approx((low, high), abs=0.05 * (high - low))
    assert found.p == pytest.approx(stats.ttest_1samp(gains.mean(1), 0, alternative="greater").pvalue, abs=0.02)


def test_a_few_documents_settle_nothing_and_one_is_resampled_by_its_segments():
    scores = means(np.zeros(60)), means(np.arange(60))
    assert not paired_gain(*scores, groups=[0, 1, 2] * 20).is_settled
    assert paired_gain(*scores, groups=[0] * 60) == paired_gain(*scores, groups=range(60)) == paired_gain(*scores)
