import json
from pathlib import Path

import pytest

from dap.errors import DapError
from dap.observations.results import Result, digest_of_test_set, read_result
from dap.text.languages import Pair

STORED = {"format": 1, "segments": 500, "chrf": 55.0, "system": "acme", "pair": "en-de", "adaptation": "external"}
STORED |= {
    "trained_on": 3000,
    "metric": "chrf",
    "baseline": 45,
    "score": 55.0,
    "baseline_error": 0.9,
    "gain_error": 0.6,
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_result_is_read_as_any_shell_saves_it(tmp_path, encoding):
    (tmp_path / "result.json").write_text(json.dumps(STORED), encoding)
    expected = Result("acme", Pair("en", "de"), "external", 3000, "chrf", 45, 55, 0.9, 0.6, 500)
    assert read_result(tmp_path / "result.json") == read_result(tmp_path) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(STORED | {"trained_on": None}), "--trained-on"),
        (json.dumps({"format": 1, "segments": 3, "chrf": 50}), "--baseline"),
        (json.dumps(STORED | {"format": 2}), "upgrade"),
        (json.dumps(STORED | {"score": float("nan")}), "its score is NaN"),
        (json.dumps(STORED | {"score": 150}), "its score is 150"),
        (json.dumps(STORED | {"chrf": 150}), "its chrf is 150"),
        (json.dumps(STORED | {"metric": "comet:0-1"}), "its baseline is 45"),
        (json.dumps(STORED | {"gain_error": -1}), "its gain_error is -1"),
        (json.dumps(STORED)[:50], "not whole JSON"),
        ("[]", "holds no result"),
    ],
)
def test_what_is_no_observation_is_refused_with_the_remedy(tmp_path, content, message):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(DapError, match=message):
        read_result(tmp_path / "a.json")


def test_the_result_that_the_last_release_wrote_is_read():
    folder = Path(__file__).parents[1] / "stored/results/1"
    stored = json.loads((folder / "result.json").read_text())
    found = read_result(folder)
    assert (found.score, found.trained_on) == (stored["score"], stored["trained_on"])
    assert (found.domain, found.test_set, found.post_edited) == (None, None, False)


def test_a_test_set_has_one_digest_in_any_order():
    assert digest_of_test_set(["a", "b", "a"]) == digest_of_test_set(["b", "a"]) != digest_of_test_set(["a", "c"])
