"""Ordering a number of segments that the user names, drawn and priced as a forecast assumes."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from dap.adaptation.folder import AdaptedFolder
from dap.books import jobs, overwriting
from dap.books.accounts import Account
from dap.books.books import Books, read_books
from dap.books.rates import Rates
from dap.books.records import Order, digest
from dap.books.shelf import every_order, signpost
from dap.draw import Draw
from dap.errors import DapError
from dap.path.ordering import owned_sources
from dap.path.stock import Stock, going_on, stock_of
from dap.project import Project
from dap.selection import strategy_named
from dap.selection.candidates import candidates_of
from dap.selection.owned import OwnedPairs, drawn_from_memory
from dap.storage.destinations import check_destination
from dap.text.checks.failures import language_of
from dap.text.readers import Text, check_language
from dap.text.readers.document import counted
from dap.text.segments import TEST_SEGMENTS
from dap.text.writers import writer_for


def _request(project: Project) -> dict[str, Any]:
    return {"have": project.lines[0].have, "seed": project.seed, "strategy": project.strategy}


def _is_of_request(order: Order, project: Project, sentences: int) -> bool:
    pair = project.lines[0].pair
    is_in_language = not (pair and order.pair) or project.pair_for(order.target) == pair
    return is_in_language and order.draw == _request(project) and len(order.batch) == sentences


def _earlier(project: Project, account: Account, sentences: int) -> Order | None:
    """The order that the same request made, while it is out."""
    for each in account.orders:
        if _is_of_request(each.order, project, sentences) and (each.batch if sentences else each.test):
            return each.order
    return None


def _draw(project: Project, stock: Stock, drawn: OwnedPairs | None, sentences: int, earlier: Order | None) -> Draw:
    """After an `earlier` order of this batch, only a test set can be new."""
    text = stock.text
    line = stock.line
    assert text is not None
    assert stock.account is not None
    assert stock.partition is not None
    owned = owned_sources(drawn)
    wanted = 0 if earlier else sentences
    if wanted and not text.untranslated:
        raise DapError(f"every segment of {text.name} has a translation already; give text that is not translated yet")
    sale = candidates_of(stock.partition, strategy_named(project.strategy), stock.holdings, wanted)
    out = sum(source in stock.holdings.barred for source in text.untranslated)
    if wanted > len(sale.pool):
        taken = {"the test set takes": len(sale.test), "orders have taken": out, "⟦have⟧ takes": sale.skipped}
        taken["DaP keeps back for testing"] = len(text.untranslated) - len(sale.pool) - sum(taken.values())
        parts = " and ".join(f"{what} {count:,}" for what, count in taken.items() if count > 0) or "all are free"
        advice = f"give ⟦sentences={len(sale.pool)}⟧ or fewer" if sale.pool else "add more text"
        raise DapError(
            f"you don't have that much text: {text.name} has {counted(len(text.untranslated), 'distinct segment')} "
            f"to translate, of which {parts}; {advice}"
        )
    warnings = [*text.warnings, *stock.warnings]
    test = sale.test[: line.test_sentences]
    if stock.account.has_test or owned:
        test = []
        if line.test_sentences and not (earlier and earlier.test):
            warnings.append("You have a test set already, so no other is ordered.")
    elif (line.test_sentences or 0) > len(test):
        raise DapError(
            f"the test set is a quarter of the text and at most {TEST_SEGMENTS} segments; "
            f"give ⟦test_sentences={len(test)}⟧ or fewer"
        )
    elif line.test_sentences is None and (earlier or stock.holdings.measured or not sentences):
        test = []
    elif line.test_sentences is None and not test:
        warnings.append("There is too little text to set a test set aside.")
    if not (sentences or test or owned or earlier):
        raise DapError("there is nothing to write; give ⟦sentences⟧ above 0, or ⟦test_sentences⟧ for a test set alone")
    return Draw(sale.pool, test, None, len(text.translated), out, sale.skipped, warnings, owned)


def _forecast(books: Books, sentences: int) -> dict[str, Any]:
    """For the record. Without a named system there is none, as that would load a model for nothing."""
    from dap.path.asking import Asked, case_of
    from dap.path.systems import opened_systems

    [line] = books.project.lines
    if not (sentences and line.names_a_system and line.pair):
        return {}
    with opened_systems() as systems:
        systems.of(line)
        with suppress(DapError):  # a text may be too short to forecast from, and still be ordered
            case = case_of(books, line, systems)
            chosen = Asked(books, [case]).answer().lines[0].chosen if len(case.forecasts) > 1 else 0
            forecast = case.forecasts[chosen]
            return {"have": forecast.relevant, "forecast": forecast.chrf.gain(sentences)}
    return {}


def _check(path: Path, project: Project, force: bool) -> None:
    [line] = project.lines
    given = [each for each in (*line.files, line.targets, line.pilot, line.pilot_target) if isinstance(each, Path)]
    objection = partial(overwriting.objection, inputs=given, pair=line.pair, force=force)
    check_destination("⟦out⟧", path, inputs=given, objection=objection)


def _check_language(path: Path, project: Project, text: Text | None = None) -> None:
    """Without a pair, only the text tells the source language."""
    pair = project.lines[0].pair
    if not (path.is_file() and (pair or text)):
        return
    known = {source for order in every_order(project, path.parent) for source in order.sources}
    known.update(*((text.untranslated, text.translated) if text else ()))
    language = pair.source if pair else language_of(text.untranslated if text else [])
    check_destination("⟦out⟧", path, objection=partial(overwriting.typed_over, known=known, language=language))


def _check_first(out: Path, project: Project, sentences: int, force: bool) -> None:
    """Before the text is read. A batch that this request may have written is left for its draw to recognise."""
    writer_for(out)
    if not (held := set(map(digest, overwriting.batch_in(out)))):
        _check(out, project, force)
    elif sentences:
        _check_language(out, project)
        orders = [each for each in every_order(project, out.parent) if set(each.batch) == held]
        is_read = any(out.resolve().is_relative_to(given.resolve()) for given in project.lines[0].files)
        if (orders or is_read) and not any(_is_of_request(each, project, sentences) for each in orders):
            _check(out, project, force)


def _attempt(project: Project, sentences: int, out: Path | None, force: bool) -> Draw | None:
    [line] = project.lines
    books = read_books(project, out.parent if out else None)
    project = books.project
    parent = AdaptedFolder.at(Path(line.model)) if isinstance(line.model, str) else None
    stock = going_on(stock_of(books, line), parent)
    account = stock.account
    assert account is not None
    assert stock.text is not None
    assert stock.partition is not None
    if line.pair:
        check_language(stock.text.untranslated, line.pair.source, f"the source text of {stock.text.name}")
    earlier = _earlier(project, account, sentences) if out else None
    drawn = drawn_from_memory(stock.partition)
    draw = _draw(project, stock, drawn, sentences, earlier)
    job = Rates(line).job(draw.batch, draw.test, stock.partition.to_match)
    is_new = bool(draw.batch or draw.test)
    draw = replace(draw, cost=job.cost if is_new else None, warnings=[*books.totals().warnings, *draw.warnings])
    if out is None:
        return draw

    records = jobs.fixed_test(books, account, drawn.aside if drawn else None)
    orders = [earlier] if earlier else []
    if is_new:
        facts: dict[str, Any] = {"draw": _request(project), "owned": stock.sampled}
        orders.append(jobs.new_order(books, account, job, None, draw.bought, **facts))
    batch = [entry for order in orders for entry in order.part(order.batch)]
    test = [entry for order in orders for entry in order.part(order.test)]
    paths = {"batch": out, "test": jobs.test_file(out)}
    sources = {"batch": [entry.source for entry in batch], "test": [entry.source for entry in test]}
    files = jobs.batch_files(batch, test, out, jobs.languages_of(account))
    for part, path in paths.items():
        if path in files and overwriting.holds(path, sources[part]):
            del files[path]
        elif path in files:
            _check(path, project, force)
            _check_language(path, project, stock.text)
    if is_new:  # only now, as a forecast may load a model
        records[orders[-1].file] = orders[-1].model_copy(update=_forecast(books, len(draw.batch))).content()
    paths = {part: path for part, path in paths.items() if sources[part]}
    for part, own in draw.owned.items():
        paths[f"owned-{part}"], more = jobs.owned_file(
            account, own, jobs.variants(out.with_suffix(f".owned-{part}{out.suffix}"))
        )
        files |= more
    is_first = bool(records) and not project.books.exists()
    if not jobs.commit(books, files | (signpost(out.parent, project.books) if records else {}) | records):
        return None
    order = orders[-1].file if orders else None
    draw = replace(draw, batch=sources["batch"], test=sources["test"], files=paths)
    return replace(draw, order=order, is_again=bool(earlier) and not is_new, books_are_new=is_first)


def sample(project: Project, sentences: int, out: Path | None, force: bool) -> Draw:
    """With `out`, the draw is written there and ordered, with its test set beside it: both, or neither."""
    if not project.lines[0].has_text:
        raise DapError("give either files or segments")
    if project.lines[0].pilot is not None and not project.lines[0].pair:
        raise DapError("⟦pilot⟧ needs its languages; give ⟦pair⟧ too")
    if out:
        _check_first(out, project, sentences, force)
    while (draw := _attempt(project, sentences, out, force)) is None:
        pass
    return draw
