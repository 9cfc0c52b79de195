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


def test_what_has_one_reading_is_taken():
    assert [sizes(text) for text in ("300,800", "0,300", "5, 100", "5,1000")] == [
        [300, 800],
        [0, 300],
        [5, 100],
        [5, 1000],
    ]
    assert [amount(text) for text in ("0.125", "1.25", "1.2500", "1250")] == [0.125, 1.25, 1.25, 1250]
