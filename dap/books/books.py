"""The books of a whole plan: every account, what is spent and what is still out. They need no forecast."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from dap.purchase.accounts import Account, Ledger, Outstanding
from dap.purchase.orders import read_orders
from dap.purchase.rates import Rates, units
from dap.purchase.settings import Settings
from dap.text.languages import Pair
from dap.text.matching import Memory
from dap.text.readers.document import counted


@dataclass(frozen=True)
class Books:
    settings: Settings
    accounts: list[Account]  # for each language, one for each domain
    engine_output: Mapping[Pair, Mapping[str, str]]  # by source
    outstanding: list[Outstanding]
    spent: int  # in the units of `rates`
    warnings: list[str]


def _unrecorded_cost(account: Account, rates: Rates) -> int:
    """Of what came back without an order, at today's rates."""
    if not account.unrecorded:
        return 0
    text = account.text
    earlier = Memory((text.translated.keys() - account.unrecorded - text.test) if rates.matches else ())
    prices = (rates.price(*each) for each in rates.bands(account.unrecorded, earlier).items())
    return max(sum(prices), units(rates.minimum))


def read_books(settings: Settings) -> Books:
    orders = read_orders(settings)
    accounts, engine_output, outstanding = [], {}, []
    spent, warnings = sum(units(order.cost) for order in orders.own), list(orders.warnings)
    dropped = dict.fromkeys(Pair.parse(order.pair) for order in orders.own if not settings.pair_for(order.target))
    # Files in a language that has left the plan are still in that language.
    known = replace(
        settings, languages=[*settings.languages, *(replace(settings.languages[0], pair=p) for p in dropped)]
    )
    for language in settings.languages:
        ledger = Ledger(known, language.pair, orders)
        own = ledger.accounts()
        accounts += own
        spent += sum(_unrecorded_cost(account, language.rates) for account in own)
        engine_output[language.pair] = ledger.engine_output
        outstanding += ledger.outstanding
        warnings += ledger.warnings
    for pair in dropped:
        outstanding += Ledger(replace(known, domains=[]), pair, orders).outstanding
    if unrecorded := sum(len(account.unrecorded) for account in accounts):
        warnings.append(
            f"{counted(unrecorded, 'returned segment')} are in no order of {settings.orders}, "
            "and count as spent at today's rates."
        )
    return Books(settings, accounts, engine_output, outstanding, spent, list(dict.fromkeys(warnings)))
