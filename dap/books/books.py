"""The books of a whole project: every account, what is spent and what is still out. They need no forecast."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from dap.books.accounts import Account, Ledger, Outstanding
from dap.books.rates import Rates, millionths, money
from dap.books.records import Adaptation
from dap.books.shelf import Shelf, read_shelf
from dap.books.standing import AdaptationStanding, OrderStanding, Standing, Totals
from dap.errors import DapError
from dap.observations.results import result_of
from dap.project import Line, Project
from dap.project.project import domain_name
from dap.text.languages import Pair
from dap.text.readers.document import counted


def _unrecorded_price(account: Account) -> int:
    """Of what came back without an order, at today's rates."""
    if not account.unrecorded:
        return 0
    earlier = account.shared.changed_to(account.text.translated.keys() - account.unrecorded - account.text.test)
    return Rates(account.line).job(account.unrecorded, [], earlier).price


def _of_order(out: Outstanding) -> OrderStanding:
    order = out.order
    return OrderStanding(
        name=order.name,
        domain=order.domain,
        pair=order.pair,
        books=order.books,
        sentences=len(order.batch),
        test_sentences=len(order.test),
        cost=order.cost,
        missing=len(out.batch),
        missing_test=len(out.test),
        have=order.have,
        forecast=order.forecast,
    )


def _of_adaptation(record: Adaptation) -> AdaptationStanding:
    stored = record.results.get("chrf")
    result = result_of(stored, record.file) if stored else None
    return AdaptationStanding(record.path, record.system, record.trained_on, result)


@dataclass(frozen=True)
class Books:
    project: Project
    shelf: Shelf
    accounts: list[Account]  # in the order of the lines; a line without text has none
    ledgers: Mapping[Pair | None, Ledger]  # of the project's languages, and of those that have left it

    @property
    def orders(self) -> list[Outstanding]:
        """An order without languages is in every ledger, and counts once."""
        return list({each.order.file: each for ledger in self.ledgers.values() for each in ledger.outstanding}.values())

    @property
    def outstanding(self) -> list[Outstanding]:
        return [each for each in self.orders if each.batch or each.test]

    def account(self, line: Line) -> Account | None:
        return next((account for account in self.accounts if account.line is line), None)

    def standing(self, account: Account | None) -> Standing:
        if account is None:
            return Standing()
        line = account.line
        stem = self.project.books.parent / "adapted" / f"{domain_name(line.name)}.{line.pair}"
        folders = (stem.with_name(f"{stem.name}.{number}") for number in count(1))
        prices = [millionths(each.order.cost or 0) for each in account.orders]
        return Standing(
            orders=tuple(map(_of_order, account.orders)),
            adaptations=tuple(
                _of_adaptation(each) for each in account.adaptations if each.results or each.path.exists()
            ),
            spent=money(sum(prices) + _unrecorded_price(account)),
            waiting=line.have is None and any(each.waiting for each in account.orders),
            awaits_test=line.have is None and account.lacks_test and any(each.test for each in account.orders),
            has_test=account.has_test,
            next_folder=next(folder for folder in folders if not folder.exists()),
        )

    def _unread(self) -> Iterator[str]:
        ledgers = [self.ledgers[pair] for pair in self.project.pairs]
        empty = {name for each in ledgers for name in each.empty_files}
        for name in sorted(empty.difference(*(each.returned_files for each in ledgers))):
            yield f"Skipped {name}, which holds no translations."
        for account in self.accounts:
            if account.adaptations and account.lacks_test:
                folder = account.adaptations[-1].path
                yield f"The translations that {folder} was made from are missing here; add their files."

    def totals(self) -> Totals:
        project = self.project
        warnings = [*self.shelf.warnings]
        warnings += (said for pair in project.pairs for said in self.ledgers[pair].warnings)
        warnings += self._unread()
        spent = sum(millionths(each.order.cost or 0) for each in self.orders)
        spent += sum(map(_unrecorded_price, self.accounts))
        unpriced = [each.order.name for each in self.orders if each.order.cost is None]
        if unpriced and project.budget is not None:
            warnings.append(f"Ordered without a rate, and so not counted as spent: {', '.join(unpriced)}.")
        if unrecorded := sum(len(account.unrecorded) for account in self.accounts):
            warnings.append(
                f"{counted(unrecorded, 'returned segment')} are in no order of {project.books}, "
                "and count as spent at today's rates."
            )
        return Totals(money(spent), tuple(map(_of_order, self.outstanding)), tuple(dict.fromkeys(warnings)))


def read_books(project: Project, out: Path | None = None) -> Books:
    """`out` is a folder that batches are about to go to, and may say where more books are."""
    shelf = read_shelf(project, out)
    beside = [books for books in shelf.folders if books.name == project.books.name and books.is_dir()]
    if beside and not project.plan:
        project = project.changed(found_books=beside[0])
    left = [order.pair for order in shelf.own if order.pair and not project.pair_for(order.target)]
    # Files in a language that has left the plan are still in that language.
    known = project.changed(lines=(*project.lines, *(Line(pair=Pair.stored(pair)) for pair in dict.fromkeys(left))))
    ledgers: dict[Pair | None, Ledger] = {pair: Ledger(known, pair, shelf) for pair in known.pairs}
    accounts = {id(account.line): account for ledger in ledgers.values() for account in ledger.accounts()}
    books = Books(project, shelf, [accounts[id(line)] for line in project.lines if line.has_text], ledgers)
    for order in (each.order for each in books.orders):
        if project.plan and project.currency and order.currency not in ("", project.currency):
            raise DapError(
                f"the order {order.file} is in {order.currency}, and the plan's currency is {project.currency}; "
                "keep one"
            )
    return books
