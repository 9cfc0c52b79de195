from pathlib import Path

import pytest

from dap.project.plan_file import as_toml, read_plan


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("budget = 3000", "", "budget"),
        ("budget = 3000", "budgte = 3000", "budgte"),
        ("3000", '"3,000"', "budget"),
        ("3000", "-1", "budget"),
        ("3000", "nan", "budget"),
        ("3000", "3,000", "line 1"),
        ("3000", "10.000", "budget in plan.toml: 10.000 is ambiguous"),
        ("3000", "3000\nmax_cost_per_point = 12.750", "max_cost_per_point in plan.toml: 12.750 is ambiguous"),
        ("word = 0.1", "word = 0.125\nminimum = 1.500", "minimum in [rates] of plan.toml: 1.500 is ambiguous"),
        ('["farm"]', '["farm"]\nvolume = 500.000', "volume in [domains.farm] of plan.toml: 500.000 is ambiguous"),
        ('["de"]', '["de", "deu"]', "targets"),
        ('["de"]', '["de", "DE"]', "targets"),
        ('["de"]', '["en"]', "targets"),
        ('["de"]', "[]", "targets"),
        ("word = 0.1", "word = 0", "word"),
        ("word = 0.1", "minimum = 60", "word"),
        ("word = 0.1", "word = 0.1\nmatches = { 95 = 30 }", "matches"),
        ("word = 0.1", "word = 0.1\nmatches = { high = 0.3 }", "matches"),
        ("word = 0.1", "word = 0.1\n[rates.fr]\nword = 0.2", "fr"),
        ('["farm"]', '["barn"]', "files"),
        ('["farm"]', '["farm"]\nvolume = 0', "volume"),
        ('["farm"]', '["farm"]\nvolume = 1\n[domains.town]\nfiles = "town"', "volume"),
        ("[rates]", 'memory = ["gone.tmx"]\n[rates]', "memory"),
        ("[rates]", 'model = "a"\nengine = "b"\n[rates]', "engine"),
        ("[rates]", 'url = "http://localhost:1/v1"\n[rates]', "the key url needs"),
        ("[rates]", 'adapt = "lora"\n[rates]', "adapt in plan.toml"),
        ("[rates]", "examples = 2\n[rates]", 'give adapt = "matches"'),
        ("[rates]", 'glossary = "gone.tbx"\n[rates]', "glossary"),
        ("[rates]", 'metric = "comet"\n[rates]', "comet"),
        ("[rates]", "words_per_year = 500.000\n[rates]", "500.000 is ambiguous"),
        ("[rates]", "years = { fr = 2 }\n[rates]", "years"),
        ('["farm"]', '["farm"]\nwords_per_year = 1\n[domains.town]\nfiles = "town"', "words_per_year"),
        ('["farm"]', '["farm"]\nobserved = "plan.toml"', "result.json"),
    ],
)
def test_a_mistake_names_its_key(dap, write_plan, old, new, named):
    write_plan((old, new))
    assert named in dap("plan").refusal


def test_three_decimals_are_no_doubt_in_a_rate_or_a_score(write_plan):
    write_plan(("0.1", "0.125"), ('["farm"]', '["farm"]\nobserved = { de = { 0 = 48.125 } }'))
    [line] = read_plan(Path("plan.toml")).lines
    assert (line.rate, *line.observed) == (0.125, {0: 48.125})


def test_a_folder_on_another_windows_drive_is_named_in_full(dap, write_plan, monkeypatch):
    def relpath(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    with monkeypatch.context() as windows:
        windows.setattr("os.path.relpath", relpath)
        assert dap("plan new.toml --init farm").status == 0
    assert read_plan(Path("new.toml")).lines[0].files == (Path("farm").resolve(),)


def test_advice_on_a_domains_table_names_the_plans_key_and_no_flag(dap, write_plan):
    Path("farm/table.csv").write_text("first,second\nA house.,A car.\n")
    assert "pick it with the key source_column" in dap("plan").refusal


def test_the_start_that_init_writes_is_a_plan_with_every_comment_turned_on_too(dap, write_plan):
    assert "exists" in dap("plan --init farm").refusal
    assert dap("plan new.toml --init farm town").status == 0
    assert [each.name for each in read_plan(Path("new.toml")).lines] == ["farm", "town"]
    text = Path("new.toml").read_text()
    for key in ("years", "editing", "fixed", "engine =", "minimum", "matches", "repetitions", "post_editing", "words_"):
        text = text.replace(f"# {key}", key)
    Path("new.toml").write_text(text)
    assert [(each["engine"], each["weight"]) for each in dap("plan new.toml --json").json["batches"]] == [
        (True, 0.5)
    ] * 2


def test_a_plan_saved_on_windows_and_run_from_elsewhere_gives_the_same_answer(dap, write_plan, monkeypatch):
    answer = dap("plan --json").json
    Path("plan.toml").write_text(Path("plan.toml").read_text(), encoding="utf-8-sig", newline="\r\n")
    monkeypatch.chdir("town")
    assert dap("plan ../plan.toml --json").json == answer


@pytest.mark.parametrize("key", ['system = "mine.py:Mine"', 'device = "cuda"', "rehearse = true"])
def test_a_plan_names_no_code_and_starts_no_run(dap, write_plan, key):
    write_plan(("[rates]", f"{key}\n[rates]"))
    assert "give that on the command line" in dap("plan").refusal


def test_a_project_writes_itself_back_to_the_same_project(write_plan):
    town = '["farm"]\nwords_per_year = { de = 5000, fr = 7 }\n[domains.town]\nfiles = "town"\nwords_per_year = 1.25'
    rates = "word = 0.125\nmatches = { 85 = 0.6 }\n[rates.fr]\ncharacter = 12"
    top = 'engine = "acme"\nmetric = "comet:0-1"\ntrain_on_edits = false\n[rates]'
    write_plan(
        ('predictor = "invented"', ""),
        ('["de"]', '["de", "fr"]'),
        ('["farm"]', town),
        ("word = 0.1", rates),
        ("[rates]", top),
    )
    project = read_plan(Path("plan.toml"))
    Path("plan.toml").write_text(as_toml(project, Path("plan.toml")))
    assert read_plan(Path("plan.toml")) == project


def test_a_languages_own_rate_wins_over_the_general_price_of_post_editing(write_plan):
    write_plan(('["de"]', '["de", "fr"]'), ("word = 0.1", "word = 0.1\npost_editing = 0.06\n[rates.fr]\nword = 0.2"))
    assert [(line.rate, line.post_editing) for line in read_plan(Path("plan.toml")).lines] == [(0.1, 0.06), (0.2, None)]
