"""Ordering what an answer advises, for every line."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dap.answer import Answer
from dap.books import jobs
from dap.books.accounts import Account
from dap.books.books import Books
from dap.books.rates import Rates
from dap.books.shelf import signpost
from dap.errors import DapError
from dap.forecasting.pipeline import CurveForecast
from dap.path.asking import Asked, ask
from dap.project import Project
from dap.selection.owned import OwnedPairs, drawn_from_memory
from dap.storage.destinations import check_destination
from dap.storage.writing import write_together

Pages = Callable[[Answer], Mapping[Path, bytes]]


def check_folder(setting: str, folder: Path, project: Project) -> None:
    if folder.is_file():
        raise DapError(f"{setting} cannot write in {folder}, which is a file; give a folder")
    read = [*project.memory, *(path for line in project.lines for path in (*line.files, *line.engine_output))]
    if within := [path for path in read if folder.resolve().is_relative_to(path.resolve())]:
        raise DapError(f"{folder} lies in {within[0]}, which is being read; choose another {setting}")
    check_destination(setting, folder / ".batch")


def owned_sources(drawn: OwnedPairs | None) -> dict[str, list[str]]:
    """Of the slice and the test set that a memory gives, for an engine to translate."""
    return {part: [source for source, _ in getattr(drawn, part)] for part in ("pilot", "test")} if drawn else {}


def _of_memory(books: Books, account: Account, forecast: CurveForecast, out: Path, suffix: str) -> jobs.Files:
    """A test set from the memory is fixed. An engine that DaP cannot run, and has not seen, gets its sources."""
    if not (forecast.memory and forecast.memory.drawn):
        return {}
    files = jobs.fixed_test(books, account, forecast.memory.drawn.aside)
    baseline = forecast.baseline
    if baseline.is_engine and not (baseline.system or forecast.pilot) and forecast.untried:
        for part, sources in owned_sources(drawn_from_memory(forecast.memory.partition)).items():
            name = out / f"{account.line.name}.{account.line.pair}.owned-{part}.{suffix}"
            files |= jobs.owned_file(account, sources, jobs.variants(name))[1]
    return files


def _files(asked: Asked, answer: Answer, out: Path, suffix: str) -> Iterator[jobs.Files]:
    books = asked.books
    for account, case, advised in zip(books.accounts, asked.cases, answer.lines, strict=True):
        forecast = case.forecasts[advised.chosen]
        yield _of_memory(books, account, forecast, out, suffix)
        if not (advised.order_sentences or advised.order_test_sentences):
            continue
        assert forecast.candidates is not None
        assert forecast.memory is not None
        batch = forecast.candidates.pool[: advised.order_sentences]
        test = forecast.candidates.test[: advised.order_test_sentences]
        job = Rates(account.line).job(batch, test, forecast.memory.partition.to_match)
        gain = forecast.chrf.gain(len(batch)) if batch else None
        order = jobs.new_order(
            books, account, job, out, forecast.candidates.skipped, have=forecast.relevant, forecast=gain
        )
        yield jobs.order_files(order, out / f"{order.name}.{suffix}", account) | signpost(out, books.project.books)
        yield {out / f"{order.name}.analysis.csv": jobs.analysis(job), order.file: order.content()}


def write(asked: Asked, out: Path | None, reissue: Path | None, suffix: str, pages: Pages) -> Answer | None:
    """Orders into `out` and writes what is still out into `reissue`, with the pages: all of it, or nothing.

    None means that another command has added to the books since they were read, and nothing was written.
    """
    books = asked.books
    answer = asked.answer()
    files: jobs.Files = {}
    for more in _files(asked, answer, out, suffix) if out else ():
        files |= more
    records = {path: content for path, content in files.items() if path.is_relative_to(books.project.books)}
    again, remarks = jobs.reissued(books, reissue, suffix) if reissue else ({}, [])
    files = {path: content for path, content in files.items() if path not in records} | again
    answer = replace(
        answer,
        written=tuple(sorted(path for path in files if not path.name.startswith("."))),
        ordered=bool(out),
        books_are_new=bool(records) and not books.project.books.exists(),
        warnings=(*answer.warnings, *remarks),
    )
    files |= pages(answer)
    if not records:
        write_together(files)
        return answer
    try:
        is_written = jobs.commit(books, files | records)  # a record appears only after its batch
    except BaseException:
        with suppress(DapError):  # a page may say already that the batches are written
            write_together(pages(asked.answer()))
        raise
    return answer if is_written else None


def plan(project: Project, out: Path | None, reissue: Path | None, suffix: str, pages: Pages) -> Answer:
    for setting, folder in (("⟦out⟧", out), ("⟦reissue⟧", reissue)):
        if folder:
            check_folder(setting, folder, project)
    while (answer := write(ask(project, out), out, reissue, suffix, pages)) is None:
        pass
    return answer
