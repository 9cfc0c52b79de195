import dataclasses

import pytest

from dap.errors import DapError
from dap.storage.settings import Rule, checked
from dap.storage.versions import Format
from dap.systems.recipe import Recipe

RULES = {"count": Rule(int, 1, 5000), "rate": Rule(float, 0), "sizes": Rule(list, item=Rule(int, 0))}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"count": 1.0}, "count in here is 1.0; give a whole number from 1 to 5,000"),
        ({"count": True}, "is True"),
        ({"count": 1, "rate": float("nan")}, "give a number from 0"),
        ({"count": 1, "sizes": []}, "a list with each item a whole number from 0"),
        ({"count": 1, "sizes": [1, -1]}, "sizes in here"),
        ({"cont": 1}, "unknown key 'cont'; choose from count, rate, sizes"),
        ({"rate": 1}, "needs the key 'count'"),
        (3, "give a table"),
    ],
)
def test_a_mistake_names_its_key(table, message):
    with pytest.raises(DapError, match=message):
        checked(table, RULES, "here", ["count"])


def test_a_manifest_passes_through_each_later_migration_and_no_earlier_one(tmp_path):
    steps = [lambda manifest, n=n: manifest | {"seen": [*manifest["seen"], n]} for n in (2, 3)]
    for stored, expected in ((1, [2, 3]), (2, [3]), (3, [])):
        Format("toy", steps[: stored - 1]).write(tmp_path / "toy.json", {"seen": []})
        assert Format("toy", steps).read(tmp_path / "toy.json")["seen"] == expected
    with pytest.raises(DapError, match="toy format 3, and this DaP reads up to 1"):
        Format("toy").read(tmp_path / "toy.json")


def test_a_recipes_signature_outlasts_a_new_setting_until_it_is_changed():
    later = dataclasses.make_dataclass("Later", [("smoothing", float, 0.0)], bases=(Recipe,), frozen=True)
    assert later().signature == Recipe().signature != later(smoothing=0.1).signature
