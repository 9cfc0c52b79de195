import argparse

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dap.cli.arguments import amount, sizes


@given(st.integers(1000, 9999))
def test_a_thousands_mark_is_refused(number):
    for parse, text in ((sizes, f"{number:,}"), (sizes, f"300,{number:,}"), (amount, f"{number:,}".replace(",", "."))):
        with pytest.raises(argparse.ArgumentTypeError, match="ambiguous"):
            parse(text)


@given(st.integers(1000, 999_999))
def test_any_amount_with_one_thousands_mark_is_refused(number):
    with pytest.raises(argparse.ArgumentTypeError, match=f"write {number} for thousands"):
        amount(f"{number:,}".replace(",", "."))


def test_only_a_fee_may_be_nothing():
    assert amount("0", zero=True) == 0
    with pytest.raises(argparse.ArgumentTypeError, match="above 0"):
        amount("0")


def test_what_has_one_reading_is_taken():
    assert [sizes(text) for text in ("300,800", "0,300", "5, 100", "5,1000")] == [
        [300, 800],
        [0, 300],
        [5, 100],
        [5, 1000],
    ]
    assert [amount(text) for text in ("0.125", "1.25", "1.2500", "1250")] == [0.125, 1.25, 1.25, 1250]
