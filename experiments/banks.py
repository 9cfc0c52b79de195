"""The project's committed banks, and the places that results go."""

from functools import cache
from pathlib import Path

from dap.bank.records import Measured, Setup
from dap.bank.store import Bank

RESULTS = Path(__file__).parent.parent / "results"
MAIN, FLAN, KOREAN = "t5-small.en-de", "flan-t5-small.de-en", "dap-baseline.ko-en"
PUBLISHED_DOMAINS = ("it", "koran", "law", "medical", "subtitles")


def bank(name: str) -> Bank:
    return Bank.open(RESULTS / "curves" / name)


@cache
def domains(name: str) -> list[Measured]:
    return bank(name).measured()


def fully_tuned() -> dict[Setup, list[Measured]]:
    """The banks that the portable predictor learns from. The Korean baseline has seen its domains, and is left out."""
    return {bank(name).setup: domains(name) for name in (MAIN, FLAN)}
