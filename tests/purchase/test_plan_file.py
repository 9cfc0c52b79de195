from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("budget = 3000", "", "budget"),
        ("budget = 3000", "budgte = 3000", "budgte"),
        ("3000", '"3,000"', "budget"),
        ("3000", "-1", "budget"),
        ("3000", "nan", "budget"),
        ("3000", "3,000", "line 1"),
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
    ],
)
def test_a_mistake_names_its_key(dap, write_plan, old, new, named):
    write_plan((old, new))
    assert named in dap("plan").refusal


def test_the_start_that_init_writes_is_a_plan_with_every_comment_turned_on_too(dap, write_plan):
    assert "exists" in dap("plan --init farm").refusal
    assert dap("plan new.toml --init farm town").status == 0
    assert [each["domain"] for each in dap("plan new.toml --json").json["batches"]] == ["farm", "town"]
    text = Path("new.toml").read_text()
    for key in ("max_cost_per_point", "engine =", "minimum", "matches", "repetitions", "post_editing", "volume"):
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
