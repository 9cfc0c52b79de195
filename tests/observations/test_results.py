import json

import pytest

from dap.errors import DapError
from dap.observations.results import Result, read_result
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
        (json.dumps(STORED)[:50], "not whole JSON"),
        ("[]", "holds no result"),
    ],
)
def test_what_is_no_observation_is_refused_with_the_remedy(tmp_path, content, message):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(DapError, match=message):
        read_result(tmp_path / "a.json")
