"""Ordering just what somebody has seen and agreed to, and taking an order back."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from dap.answer import Answer
from dap.books import jobs
from dap.books.books import read_books
from dap.errors import DapError
from dap.path import ordering, sampling
from dap.path.asking import ask
from dap.project import Line, Project

_CHANGED = "nothing more was ordered, as that order is placed already or its figures have changed; check them again"


def quote(answer: Answer) -> str:
    """It changes with any order's size or price, and with every order that is placed."""
    facts: list[object] = [answer.spent, answer.currency, answer.strategy]
    for line in answer.lines:
        placed = [order.name for order in line.statement.orders] if line.statement else []
        facts += [line.name, line.pair, placed, line.recommendation.now.price, line.recommendation.total]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def order_quoted(project: Project, quoted: str, out: Path, suffix: str) -> Answer:
    ordering.check_folder("⟦out⟧", out, project)
    asked = ask(project, out)
    if quote(asked.answer()) != quoted or not (answer := ordering.write(asked, out, None, suffix, lambda _: {})):
        raise DapError(_CHANGED)
    return answer


def order_sample(
    project: Project, line: Line, sentences: int, out: Path, suffix: str, agree: Callable[[float], object]
) -> None:
    """A random batch for a line's scored sample, within the budget. `agree` sees its price, and raises to refuse."""
    assert project.budget is not None
    alone = project.changed(lines=(line.changed(test_sentences=0, rehearse=False),), strategy="random")
    books = read_books(project)
    account = books.account(line)
    assert account is not None
    if account.out:
        raise DapError("nothing more was ordered: the batch that is still out will serve as the sample")
    cost = sampling.sample(alone, sentences, None, False).cost or 0
    if cost > (left := project.budget - books.totals().spent):
        raise DapError(f"that sample costs {cost:,.2f}, and {max(left, 0):,.2f} is left of ⟦budget⟧; raise it")
    agree(cost)
    if books.shelf.files() != books.shelf.state or sampling.sample(alone, sentences, None, False).cost != cost:
        raise DapError(_CHANGED)
    sampling.sample(alone, sentences, out / f"{jobs.next_name(books, account)}.{suffix}", False)


def order_files(project: Project, name: str, batches: Path) -> list[Path]:
    """The record of an order and then its batches, without which it is cancelled. Refuses one that has come back."""
    for each in read_books(project).orders:
        order = each.order
        if order.name != name:
            continue
        if len(each.batch) + len(each.test) < len(order.batch) + len(order.test):
            raise DapError(f"some of {name} is delivered, so it cannot be cancelled")
        return [order.file, *(file for file in batches.glob("*") if file.name.startswith(f"{name}."))]
    return []
