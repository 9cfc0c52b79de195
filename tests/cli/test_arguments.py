import argparse

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dap.cli.arguments import sizes
from dap.errors import DapError
from dap.project import Stakes


def amount(text):
    return Stakes.of({"words_per_year": text}).words_per_year


@given(st.integers(1000, 9999))
def test_a_thousands_mark_is_refused(number):
    for text in (f"{number:,}", f"300,{number:,}"):
        with pytest.raises(argparse.ArgumentTypeError, match="ambiguous"):
            sizes(text)
    with pytest.raises(DapError, match="ambiguous"):
        amount(f"{number:,}".replace(",", "."))


@given(st.integers(1000, 999_999))
def test_any_amount_with_one_thousands_mark_is_refused(number):
    with pytest.raises(DapError, match=f"write {number} for thousands"):
        amount(f"{number:,}".replace(",", "."))


def test_only_a_fee_may_be_nothing():
    assert Stakes.of({"fixed_cost": "0"}).fixed_cost == 0
    with pytest.raises(DapError, match=r"'0' is not a number from 0\.000000001 to"):
        amount("0")


def test_what_has_one_reading_is_taken():
    typed = {"300,800": (300, 800), "0,300": (0, 300), "5, 100": (5, 100), "5,1000": (5, 1000)}
    assert {text: sizes(text) for text in typed} == typed
    assert [amount(text) for text in ("0.125", "1.25", "1.2500", "1250")] == [0.125, 1.25, 1.25, 1250]
