import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
import torch
import toy_text
import transformers

import dap as package
from dap.observations.results import read_result

PAIRS = toy_text.pairs(120)
ENGINE = "adapt memory.tsv --pair en-de --engine acme --out upload"


@pytest.fixture(autouse=True)
def memory(dap):
    toy_text.write_pairs(Path("memory.tsv"), PAIRS)


def lines(name):
    return Path(name).read_text(encoding="utf-8").splitlines()


def stock_translations(folder):
    """By the model card's own example."""
    scope = {"folder": folder}
    exec(re.search(r"```python\n(.*)```", Path(folder, "README.md").read_text(), re.DOTALL)[1], scope)
    return [" ".join(scope["translate"](source).split()) for source in lines(f"{folder}/test/source.txt")]


def test_an_engine_gets_the_same_pairs_in_three_formats_and_none_like_the_test_set(dap):
    odd = ('Press "<b>A & B</b>"\x07 now', 'Jetzt "<b>A & B</b>" drücken')
    toy_text.write_pairs(Path("memory.tsv"), [*PAIRS, odd, (PAIRS[0][0].upper(), "Kopie")])
    toy_text.write_pairs(Path("test.tsv"), [PAIRS[0], ("Good day.", "Guten Tag.")])
    record = dap(f"{ENGINE} --test test.tsv --json").json
    table = [tuple(line.split("\t")) for line in lines("upload/train.tsv")]
    validation = [tuple(line.split("\t")) for line in lines("upload/validation.tsv")]
    assert sorted(table + validation) == sorted([*PAIRS[1:], (odd[0].replace("\x07", ""), odd[1])])
    assert (record["trained_on"], record["segments"], record["test_copies"]) == (len(table), 2, 1)
    root = ElementTree.parse("upload/train.tmx").getroot()
    assert [tuple(each.text for each in unit.iter("seg")) for unit in root.iter("tu")] == table
    assert [code for each in root.find("body/tu") for code in each.attrib.values()] == ["en", "de"]
    for line, (source, target) in zip(lines("upload/train.jsonl"), table, strict=True):
        asked, answer = json.loads(line)["messages"]
        assert asked["role"] == "user" and "German" in asked["content"] and asked["content"].endswith(source)
        assert answer == {"role": "assistant", "content": target}
    assert lines("upload/test/source.txt") == [PAIRS[0][0], "Good day."]


def test_the_printed_command_proves_an_engines_gain_and_knows_the_size(dap):
    command = re.search(r"dap (score .*)", dap(ENGINE).out)[1]
    references = lines("upload/test/reference.txt")
    Path("upload/test/before.txt").write_text("\n".join(toy_text.flawed(references, 0.5)), encoding="utf-8")
    Path("upload/test/after.txt").write_text("\n".join(toy_text.flawed(references, 0.1)), encoding="utf-8")
    Path("result.json").write_text(dap(f"{command} --json").out)
    found = read_result(Path("result.json"))
    assert (found.system, found.adaptation, found.segments) == ("acme", "external", 30)
    assert found.trained_on == len(lines("upload/train.tsv"))
    Path("upload/other.txt").write_text("Ja\nNein\n")
    assert dap("score upload/other.txt upload/other.txt --baseline upload/other.txt --json").json["trained_on"] is None


def test_an_engines_gain_is_resampled_by_the_documents_of_its_test_set(dap):
    Path("tests").mkdir()
    pairs = toy_text.pairs(120, seed=1)
    for at in range(30):
        toy_text.write_pairs(Path(f"tests/{at}.tsv"), pairs[at::30])
    command = re.search(r"dap (score .*)", dap(f"{ENGINE} --test tests").out)[1]
    references = lines("upload/test/reference.txt")
    Path("upload/test/before.txt").write_text("\n".join(toy_text.flawed(references, 0.5)), encoding="utf-8")
    Path("upload/test/after.txt").write_text("\n".join(toy_text.flawed(references, 0.1)), encoding="utf-8")
    assert dap(f"{command} --json").json["resampled"] == "documents"


def test_too_few_pairs_for_a_product_are_refused_with_its_own_least(dap):
    toy_text.write_pairs(Path("memory.tsv"), PAIRS[:6])
    assert "at least 10,000 pairs" in dap(ENGINE.replace("acme", "azure-custom-translator")).refusal
    assert not Path("upload").exists()


def test_a_marked_test_set_among_the_files_is_the_test_set(dap):
    rows = "".join(f'{at},"{source}","{target}",a\n' for at, (source, target) in enumerate(PAIRS[:9]))
    Path("batch.test.csv").write_text(f"id,source,target,origin\n{rows}", encoding="utf-8")
    assert dap("adapt memory.tsv batch.test.csv --pair en-de --engine acme --out upload").status == 0
    assert lines("upload/test/source.txt") == [source for source, _ in PAIRS[:9]]
    assert not any(source in Path("upload/train.tsv").read_text("utf-8") for source, _ in PAIRS[:9])


def test_a_model_gains_and_its_result_is_what_dap_score_gives(dap, tiny_baseline, monkeypatch):
    Path("recipe.toml").write_text("learning_rate = 0.01\nmax_tokens = 20\nepochs = 4\n")
    monkeypatch.setattr("dap.path.adapting.forecast_gain", lambda _, __, size, *___: package.Estimate(size, 0, 200))
    flags = "--recipe recipe.toml --out adapted --json --report a.html"
    ran = dap(f"adapt memory.tsv --pair en-de --model {tiny_baseline} {flags}")
    assert "not the recipe that a forecast is for: it has epochs 4, not 3" in ran.err
    answer = ran.json
    assert answer == json.loads(Path("adapted/result.json").read_text()) and answer["gain_low"] > 0
    again = dap("score adapted/test/after.txt adapted/test/test.tmx --baseline adapted/test/before.txt --json").json
    of_training = ("test_copies", "with_near_copies", "gain_elsewhere")
    assert again | {name: answer[name] for name in of_training} == answer
    Path("other.txt").write_text("\n".join(toy_text.flawed(lines("adapted/test/reference.txt"), 0.3)), "utf-8")
    other = dap("score other.txt adapted/test/test.tmx --baseline other.txt --json")
    assert other.json["system"] is other.json["trained_on"] is None
    assert f"Forecast +{answer['trained_on']}.00" in Path("a.html").read_text("utf-8")
    card = Path("adapted/README.md").read_text()
    assert tiny_baseline in card and f"{answer['chrf']:.2f}" in card and "4 epochs" in card


@pytest.mark.parametrize(
    ("family", "method"),
    [*((name, "full") for name in ("t5", "marian-multi", "m2m100", "mbart")), ("t5", "lora"), ("llama", "lora")],
)
def test_stock_libraries_give_the_translations_that_were_scored(tiny, tiny_baseline, family, method):
    recipe = {"method": method, "learning_rate": 0.01, "max_tokens": 24, "epochs": 2, "batch": 4}
    short = sorted(PAIRS, key=lambda pair: len(pair[0]))
    model = tiny_baseline if family == "t5" else tiny(family)
    package.adapt(segments=short[2:10], pair="en-de", test=short[:2], model=model, recipe=recipe, out="adapted")
    assert stock_translations("adapted") == lines("adapted/test/after.txt") != lines("adapted/test/before.txt")
    assert Path("adapted/adapter_config.json").exists() == (method == "lora")


def test_a_loaded_model_is_adapted_and_left_as_it_was(tiny_baseline):
    recipe = {"max_tokens": 12, "learning_rate": 0.01}
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(tiny_baseline).train()
    model.config.architectures = None
    weights, config = {name: each.clone() for name, each in model.state_dict().items()}, model.config.to_dict()
    loaded = model, transformers.AutoTokenizer.from_pretrained(tiny_baseline)
    found, named = (
        package.adapt(segments=PAIRS[:8], pair="en-de", test=PAIRS[8:12], model=each, recipe=recipe, out=str(at))
        for at, each in enumerate([loaded, tiny_baseline])
    )
    assert found.gain == named.gain and "<table" in found._repr_html_()
    assert model.training and model.config.to_dict() == config
    assert all(torch.equal(each, weights[name]) for name, each in model.state_dict().items())
    with pytest.raises(package.DapError, match="tokenizer"):
        package.adapt("memory.tsv", "en-de", model=model, out="other")


def test_a_stop_while_saving_leaves_nothing(dap, tiny_baseline, monkeypatch):
    def stop(*_):
        assert not Path("adapted").exists() and list(Path().glob(".*/model.safetensors"))
        raise KeyboardInterrupt

    monkeypatch.setattr("dap.deployment.adapting.model_card", stop)
    assert dap(f"adapt memory.tsv --pair en-de --model {tiny_baseline} --out adapted").status == 130
    assert [path.name for path in Path().iterdir()] == ["memory.tsv"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("memory.tsv --out new", "either --model"),
        ("memory.tsv --out new --engine a --model b", "give one"),
        ("memory.tsv --out taken --model b", "nothing is overwritten"),
        ("memory.tsv --out memory.tsv/new --engine a", "cannot write"),
        ("memory.tsv --out new --engine a --test memory.tsv", "only the test set"),
        ("few.tsv --out new --engine a", "80 or more"),
        ("taken/a.txt --out new --engine a", "no finished translations"),
        ("swapped.tsv --out new --engine a", "swapped"),
    ],
)
def test_a_mistake_is_refused_before_any_work(dap, flags, message):
    Path("taken").mkdir()
    Path("taken/a.txt").write_text("Mine.\n")
    toy_text.write_pairs(Path("few.tsv"), PAIRS[:79])
    toy_text.write_pairs(Path("swapped.tsv"), [pair[::-1] for pair in PAIRS])
    assert message in dap(f"adapt {flags} --pair en-de").refusal
    assert not Path("new").exists()
