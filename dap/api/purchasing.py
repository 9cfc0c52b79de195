"""`dap.plan` and `dap.sample`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from dap.api.arguments import File, Files, Reading, Segments, names_of, path_of
from dap.errors import DapError
from dap.text.languages import Pair

if TYPE_CHECKING:
    from dap.purchase.pipeline import PurchasePlan
    from dap.purchase.sampling import Sample


class Purchase:
    """One budget, staged across domains and languages."""

    def __init__(self, planned: "PurchasePlan", written: list[Path], ordered: bool) -> None:
        self._planned, self._written, self._ordered = planned, written, ordered
        self.warnings: list[str] = planned.warnings

    def to_dict(self) -> dict[str, Any]:
        """What `dap plan --json` prints."""
        from dap.report.fields import purchase_fields

        return purchase_fields(self._planned, self._written)

    def to_text(self) -> str:
        """What `dap plan` prints."""
        from dap.report.split import next_steps, written_files
        from dap.report.terminal import split_text

        planned = self._planned
        steps = [*written_files(self._written), *next_steps(planned, self._ordered)]
        return split_text(planned.split, planned.settings.currency, planned.spent, steps)

    def _repr_html_(self) -> str:
        from dap.report.page import split_view

        return split_view(self._planned.split, self._planned.settings.currency, self._planned.spent)


def plan(
    file: File = "plan.toml",
    *,
    out: File | None = None,
    reissue: File | None = None,
    batch_format: str = "xlf",
    report: File | None = None,
    rehearse: bool = False,
    device: str | None = None,
) -> Purchase:
    """Plan the whole purchase that a plan file describes.

    With `out`, write the next batches there and record them. With `reissue`, write there what is still out.
    """
    from dap.purchase.settings import in_keys

    try:
        return _plan(Path(file), path_of(out), path_of(reissue), batch_format, path_of(report), rehearse, device)
    except DapError as error:
        raise DapError(in_keys(str(error))) from error


def _plan(
    file: Path,
    out: Path | None,
    reissue: Path | None,
    suffix: str,
    page: Path | None,
    rehearse: bool,
    device: str | None,
) -> Purchase:
    from dap.purchase import jobs
    from dap.purchase.pipeline import plan_purchase
    from dap.purchase.settings import read_settings
    from dap.report import files as outputs
    from dap.storage.settings import Rule
    from dap.storage.writing import write_together

    settings = read_settings(file)
    Rule(str, choices=jobs.BATCH_FORMATS).check(suffix, "⟦batch_format⟧")
    outputs.check(None, page, [])
    for flag, folder in (("⟦out⟧", out), ("⟦reissue⟧", reissue)):
        if folder:
            jobs.check_folder(flag, folder, settings)
    with jobs.opened_books(settings, writing=bool(out)) as resumed:
        planned = plan_purchase(settings, rehearse, device)
        batches, orders = jobs.new_jobs(planned.jobs, settings, out, suffix) if out else ({}, {})
        for line in planned.lines:
            batches |= jobs.owned_files(line.account, line.owned, out, suffix) if out else {}
        again, remarks = jobs.reissued(planned.books, reissue, suffix) if reissue else ({}, [])
        planned = replace(planned, warnings=resumed + planned.warnings + remarks)
        files = batches | again | outputs.purchase_file(planned, page, bool(out)) | orders
        try:
            write_together(files, jobs.journal_of(settings) if orders else None)
        except BaseException:
            with suppress(DapError):  # the page may say already that the batches are written
                write_together(outputs.purchase_file(planned, page, ordered=False))
            raise
    return Purchase(planned, sorted(batches | again), bool(out))


def sample(
    files: Files | None = None,
    pair: str | None = None,
    *,
    sentences: int,
    segments: Segments | None = None,
    targets: File | None = None,
    out: File | None = None,
    force: bool = False,
    have: int = 0,
    test_sentences: int | None = None,
    seed: int = 0,
    strategy: str = "random",
    encoding: str | None = None,
    source_column: str | None = None,
    **reading: Unpack[Reading],
) -> "Sample":
    """The segments to translate, as `.batch`, and a test set, as `.test`. With `out`, both are written to files."""
    from dap.purchase import sampling
    from dap.selection import strategy_named
    from dap.text.in_memory import read_either
    from dap.text.readers import ReadOptions

    options = ReadOptions(Pair.parse(pair) if pair else None, encoding, source_column, **reading)
    origins, order = sampling.Origins(), strategy_named(strategy)
    text = read_either(names_of(files), segments, options, path_of(targets), origins)
    chosen = sampling.choose(text, options.pair, sentences, have, seed, test_sentences, order)
    if not out:
        return chosen
    read = [*names_of(files), *(file.name for file in text.files), targets]
    return sampling.write(chosen, text, origins, options.pair, Path(out), force, read)
