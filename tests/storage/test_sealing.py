from pathlib import Path

import pytest
import toy_text

from dap.storage import cache
from dap.storage.sealing import sealed, unsealed

TEXTS = ["Die Größe ist geheim.", None, ""]


def test_only_the_same_secret_gives_the_texts_back():
    content = sealed(TEXTS, ["The size is secret."])
    assert unsealed(content, ["The size is secret."]) == TEXTS
    assert b"geheim" not in content.tobytes()
    with pytest.raises(ValueError):
        unsealed(content, ["The size is public."])


def test_a_page_needs_no_second_translation_of_the_sample(dap, tiny_baseline, monkeypatch):
    Path("in.txt").write_text("\n".join(toy_text.sources(200)))
    toy_text.write_pairs(Path("pilot.tsv"), toy_text.pairs(30))
    ask = f"forecast in.txt --pair en-de --model {tiny_baseline} --pilot pilot.tsv --json"
    first = dap(ask).json
    monkeypatch.setattr("dap.forecasting.features.rehearsal.translate", lambda *_: pytest.fail("translated again"))
    assert dap(f"{ask} --report plan.html").json == first
    assert cache.entries()
