import json
import shutil
from pathlib import Path

import pytest

from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, is_report, read_text

EN_DE = ReadOptions(Pair("en", "de"))
STORED = Path(__file__).parents[2] / "stored"
REPORT = (
    "<html><title>Translation plan for a.txt</title><p>Buy it.</p>%s<footer>seed:0|metric:mean-sentence-chrF2|have:0"
)
PROJECT = {
    "package.json": '{"description": "A shop for pumps"}',
    "yarn-lock.json": '{"note": "Do not edit"}',
    "tools.json": '{\n// Allowed in settings\n"a": "Some words"}',
    "db.yml": "host: localhost\nport: 5432\nname: Main database\n",
    "ci/build.yml": "name: Build it\njobs: {a: {name: Run tests, runs-on: linux, steps: [{name: Check out}]}}",
    "server.properties": "timeout=30\nlevel=INFO\npath=/var/log\n",
    "requirements.txt": "flask\n",
    "node_modules/x/en.json": '{"a": "From a library"}',
    "AndroidManifest.xml": '<manifest><application label="My shop"/></manifest>',
    "res/layout/main.xml": '<?xml version="1.0"?><LinearLayout><TextView text="Hello"/></LinearLayout>',
    "res/values/colors.xml": '<resources><color name="a">red</color></resources>',
    "locales/en/common.json": '{"a": "cart"}',
    "locales/fr/common.json": '{"a": "panier"}',
    "locales/fr/extra.json": '{"a": "Seulement ici"}',
    "ui.json": '{"a": "Pay now", "b": "Cancel"}',
    "docs/en/guide.md": "Read me.",
    "docs/de/guide.md": "Lies mich.",
    "docs/en/guide.fr.md": "Lisez-moi.",
}


@pytest.mark.parametrize("zipped", [False, True])
def test_a_software_project_gives_only_its_source_strings(save, tmp_path, zipped):
    for name, content in PROJECT.items():
        save(f"shop/{name}", content)
    given = shutil.make_archive(tmp_path / "shop", "zip", tmp_path / "shop") if zipped else tmp_path / "shop"
    text = read_text([given], EN_DE)
    assert sorted(text.untranslated) == ["Cancel", "Pay now", "Read me.", "cart"]
    assert "Skipped 6 files of settings" in " ".join(text.warnings)


def test_settings_are_read_on_request(save):
    path = save("package.json", PROJECT["package.json"])
    with pytest.raises(DapError, match=r"of settings.*--format"):
        read_text([path], EN_DE)
    assert read_text([path], ReadOptions(format="json")).untranslated == ["A shop for pumps"]


def test_departments_are_not_languages(save, tmp_path):
    names = ["rules.md", "hr/rules.md", "it/rules.md", "plan_it.md", "plan_hr.md", "de/brief.md"]
    for name in names:
        save(name, f"Text of {name}")
    assert read_text([tmp_path], EN_DE).segments == len(names)


def test_topics_inside_a_language_are_not_languages(save, tmp_path):
    for topic in ("hr", "it"):
        save(f"en/{topic}.json", json.dumps({"a": topic}))
    assert read_text([tmp_path], EN_DE).untranslated == ["hr", "it"]


def test_text_files_of_unequal_length_are_not_paired(save):
    save("a.de.txt", "Eins\n")
    text = read_text([save("a.en.txt", "One\nTwo\n").parent], EN_DE)
    assert (text.untranslated, text.translated) == (["One", "Two"], {})
    assert "cannot be matched line by line" in text.warnings[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plan.html", REPORT % ("<path/>" * 9000)),
        ("answer.json", json.dumps({"format": 1, "answer": "Buy it."}, indent=2)),
        ("answer.txt", json.dumps({"format": 1, "answer": "Buy it."}, indent=2).encode("utf-16")),
    ],
    ids=range(3),
)
def test_an_answer_is_never_source_text(save, tmp_path, name, content):
    with pytest.raises(DapError, match=f"{name} is a file that DaP wrote"):
        read_text([save(name, content)], EN_DE)
    save("a.txt", "Mine")
    assert (
        read_text([tmp_path], EN_DE).untranslated == read_text(list(tmp_path.iterdir()), EN_DE).untranslated == ["Mine"]
    )


def test_banks_predictors_and_baselines_are_never_source_text(save):
    text = read_text([save("a.txt", "Mine"), STORED / "1/bank", STORED / "1/dap", STORED / "baselines/1/copy"], EN_DE)
    assert (text.untranslated, len(text.files)) == (["Mine"], 1)


def test_a_report_needs_both_its_title_and_its_signature(save, tmp_path):
    assert is_report(save("a.html", REPORT % ""))
    others = [save("b.html", REPORT.partition("%s")[0]), save("c.html", REPORT.replace("plan", "tips"))]
    assert not any(map(is_report, [*others, tmp_path, tmp_path / "gone.html"]))


def test_a_folder_that_an_adaptation_wrote_is_passed_over(save):
    save("in/adapted/adaptation.json", '{"format": 1, "way": "memory"}')
    copy = save("in/adapted/test/source.txt", "Held out.")
    save("in/locales/adaptation.json", '{"format": "Choose a format"}')
    text = read_text([save("in/a.txt", "Open it.").parent], ReadOptions())
    assert text.untranslated == ["Open it.", "Choose a format"]
    assert read_text([copy], ReadOptions()).untranslated == ["Held out."]
