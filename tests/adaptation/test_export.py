import json
import tracemalloc

import pytest
from lxml import etree

from dap.adaptation.export import files_of_test_set, upload
from dap.errors import DapError
from dap.systems.vendors import product_named
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_pairs

EN_DE = Pair("en", "de")


def numbered(count):
    return [(f"Open valve {number}.", f"Öffne Ventil {number}.") for number in range(count)]


def test_every_format_holds_the_same_text_in_the_products_own_language_codes(tmp_path):
    pairs = [('R&D <b> ]]>\t"x"\x07', "研发\n一")]
    engine = (Pair.parse("en_US-zh_Hant"), product_named("amazon"))
    upload(pairs, *engine).write(tmp_path, "Translate: {text}")
    source = 'R&D <b> ]]> "x"'
    target = "研发 一"
    sides = etree.parse(tmp_path / "train.tmx").iter("tuv")
    assert [(*each.attrib.values(), each.findtext("seg")) for each in sides] == [("en", source), ("zh-TW", target)]
    assert (tmp_path / "train.tsv").read_bytes().decode() == f"en\tzh-TW\n{source}\t{target}\n"
    turns = json.loads((tmp_path / "train.jsonl").read_bytes())["messages"]
    assert [each["content"] for each in turns] == [f"Translate: {source}", target]
    test = files_of_test_set(pairs, *engine)
    assert test["test/test.tmx"] == (tmp_path / "train.tmx").read_bytes()
    assert test["test/reference.txt"].decode() == f"{target}\n"
    assert not list(tmp_path.glob("validation*"))


@pytest.mark.parametrize(
    ("engine", "count", "validation"),
    [
        ("acme", 99, 0),
        ("acme", 300, 30),
        ("acme", 6000, 500),
        ("google custom", 1099, 0),
        ("google custom", 1100, 100),
        ("azure custom", 10_000, 0),
        ("azure custom", 10_040, 40),
        ("google adaptive", 300, 0),
    ],
)
def test_the_validation_set_never_leaves_too_few_to_train_on(engine, count, validation):
    found = upload(numbered(count), EN_DE, product_named(engine))
    assert len(found.validation) == validation
    assert sorted([*found.training, *found.validation]) == sorted(numbered(count))


def test_no_validation_source_is_trained_on_in_another_case_whatever_the_order(tmp_path):
    pairs = numbered(200) + [(source.upper() + "!", target) for source, target in numbered(200)]
    found = upload(pairs, EN_DE)
    assert {target for _, target in found.validation}.isdisjoint(target for _, target in found.training)
    assert sorted(upload(pairs[::-1], EN_DE).validation) == sorted(found.validation)
    found.write(tmp_path)
    assert len((tmp_path / "validation.jsonl").read_bytes().splitlines()) == 40


def test_what_a_product_cannot_take_is_left_out_and_counted():
    found = upload([("a" * 251, "b"), *numbered(10_002)], EN_DE, product_named("azure adaptive"))
    assert len(found.training) == 10_000
    assert found.warnings == [
        "Left out 1 pair, as Azure's adaptive custom translation takes at most 250 characters a side.",
        "Left out 2 pairs, as Azure's adaptive custom translation takes at most 10,000 pairs.",
    ]


def test_a_product_that_does_not_learn_gets_no_training_files():
    with pytest.raises(DapError, match=r"DeepL takes no training files.*'dap score'"):
        upload(numbered(300), EN_DE, product_named("DeepL"))


@pytest.mark.parametrize(
    ("engine", "least", "words"),
    [
        ("azure custom", None, "at least 10,000 pairs.* there are 5;"),
        ("google adaptive", None, "at least 5 pairs.* there are 4, and 1 more that exceed 512 characters a pair"),
        ("acme", 50, "the engine needs at least 50 pairs"),
    ],
)
def test_too_few_pairs_are_refused(engine, least, words):
    with pytest.raises(DapError, match=words):
        upload([*numbered(4), ("a" * 300, "b" * 300)], EN_DE, product_named(engine), least)


def test_a_test_set_is_read_back_with_its_documents(tmp_path):
    documents = ["R&D <1>.docx", "R&D <1>.docx", "guide.md"]
    (tmp_path / "test.tmx").write_bytes(files_of_test_set(numbered(3), EN_DE, None, documents)["test/test.tmx"])
    found = read_pairs([tmp_path / "test.tmx"], ReadOptions(EN_DE))
    assert found.pairs == numbered(3)
    assert [unit.document for unit in found.units] == documents


def test_no_file_is_held_in_memory(tmp_path):
    found = upload([(f"{number} " + "word " * 400, "Wort") for number in range(1000)], EN_DE)
    found.write(tmp_path / "first")  # which imports the names of languages
    tracemalloc.start()
    found.write(tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "train.tsv").stat().st_size / 2
