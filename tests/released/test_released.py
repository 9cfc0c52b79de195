"""A program written against a release keeps working, and what that release stored keeps its answers."""

import json
import shutil
from pathlib import Path

import pytest
import surface

STORED = Path(__file__).parent.parent / "stored"
RELEASES = sorted(STORED.glob("[0-9]*"))
RESULTS = {"dap.Adaptation"}  # which DaP makes, and no program does
PROSE = {"answer", "reason", "warnings", "scope"}  # these keep their type, and may be reworded


def stored(name):
    return [(folder, *item) for folder in RELEASES for item in json.loads((folder / name).read_text()).items()]


def test_every_released_flag_is_taken_as_it_was():
    now, then = surface.flags(), stored("flags.json")
    for _, flag, (takes, required, choices) in then:
        assert now[flag][0] in ([takes] if takes is not None else [None, "+", "?"]), flag
        assert now[flag][1] <= required, flag
        assert not now[flag][2] or set(choices) <= set(now[flag][2]), flag
    commands = {flag.rpartition(" ")[0] for _, flag, _ in then}
    required = {flag for flag, (_, needed, _) in now.items() if needed and flag.rpartition(" ")[0] in commands}
    assert required <= {flag for _, flag, _ in then}


def test_every_released_python_name_takes_its_arguments():
    now = surface.names()
    for _, name, arguments in (each for each in stored("names.json") if each[1].startswith("dap.")):
        if name in RESULTS:
            assert name in now
            continue
        positional = [each.rstrip("?") for each in arguments if each[0] != "*"]
        assert [each.rstrip("?") for each in now[name][: len(positional)]] == positional, name
        assert {each.strip("*?") for each in arguments} <= {each.strip("*?") for each in now[name]}, name
        assert {each for each in now[name] if each[-1] != "?"} <= set(arguments), name


def assert_holds(now, then, where=""):
    """New fields may join the released ones."""
    if isinstance(then, dict):
        for key, value in then.items():
            if key in PROSE:
                assert type(now[key]) is type(value), key
            elif key == "signature":
                assert {part for part in value.split("|")[:-1] if "predictor:" not in part} <= set(now[key].split("|"))
            else:
                assert_holds(now[key], value, f"{where}.{key}")
    elif isinstance(then, list):
        for at, (own, theirs) in enumerate(zip(now, then, strict=True)):
            assert_holds(own, theirs, f"{where}[{at}]")
    else:
        assert now == (pytest.approx(then, rel=2e-3, abs=0.02) if isinstance(then, float) else then), where


def case(folder, command, answer):
    real = "t5-small" in answer.get("model", "")
    return pytest.param(folder, command, answer, id=command, marks=[pytest.mark.real_models] * real)


@pytest.fixture(scope="module")
def one_cache(tmp_path_factory):
    return str(tmp_path_factory.mktemp("cache"))


@pytest.mark.parametrize(("folder", "command", "answer"), [case(*each) for each in stored("commands.json")])
def test_a_command_takes_raw_text_to_the_answer_that_it_gave(dap, monkeypatch, one_cache, folder, command, answer):
    shutil.copytree(folder, ".", dirs_exist_ok=True)
    for shared in ("text", "tiny"):
        shutil.copytree(RELEASES[0] / shared, shared, dirs_exist_ok=True)
    monkeypatch.setattr("dap.systems.labse.LABSE", "tiny/encoder")
    monkeypatch.setenv("DAP_CACHE", one_cache)
    assert_holds(dap(command).json, answer)
