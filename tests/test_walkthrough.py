"""The commands and the plan file of docs/walkthrough.md, on a tiny model that is really fine-tuned."""

import json
import re
from pathlib import Path

import pytest
import toy_text
import vendor

PAGE = (Path(__file__).parent.parent / "docs/walkthrough.md").read_text(encoding="utf-8")
UNIT = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>{}</seg></tuv></tu>'


def test_from_the_first_quote_to_the_second_batch(dap, tiny_baseline):
    pairs = toy_text.pairs(2688)
    for name, own in {"manuals": pairs[:1300], "support": pairs[1300:2600]}.items():
        Path(name).mkdir()
        Path(name, "text.txt").write_text("\n".join(dict(own)))
    units = "".join(UNIT.format(*pair) for pair in pairs[2600:])
    Path("memory.tmx").write_text(f'<tmx version="1.4"><header srclang="en"/><body>{units}</body></tmx>', "utf-8")
    inspect, init, quote, order, check, reorder = re.findall("^    dap (.*)", PAGE, re.MULTILINE)

    assert "2,600" in dap(inspect).out and dap(init).status == 0
    [settings] = re.findall("```toml\n(.*?)```", PAGE, re.DOTALL)
    Path("plan.toml").write_text(f"model = {json.dumps(tiny_baseline)}\n{settings}", encoding="utf-8")
    assert "on 2 pilots" in dap(quote).out and "on 2 pilots" in Path("plan.html").read_text(encoding="utf-8")
    first = dap(f"{order} --json").json
    assert first["spent"] == 0 < first["cost_now"] < first["total_cost"] <= 3000

    for file in Path("first").glob("manuals.*.xlf"):
        vendor.give_back(file)
    said = " ".join(dap(check).out.split())
    assert re.search(r"forecast \+.*?, measured .*? by your rehearsal", said) and "Still out: support.en-de.1" in said
    second = dap(f"{reorder} --json").json
    assert second["spent"] == pytest.approx(first["cost_now"]) and second["spent"] + second["total_cost"] <= 3000
    assert [Path(file).name for file in second["written"]] == ["manuals.en-de.2.analysis.csv", "manuals.en-de.2.xlf"]
    sold = vendor.sources(*Path("first").glob("*.xlf"), *Path("second").glob("*.xlf"))
    assert len(set(sold)) == len(sold) and not set(sold) & dict(pairs[2600:]).keys()
