"""A plan's picture and page on disk."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from dap.decision.plan import Plan
from dap.purchase.pipeline import PurchasePlan
from dap.storage.destinations import check_destination
from dap.storage.writing import write_bytes


def _unless_a_report(path: Path) -> str | None:
    own = b"<title>Translation plan for" in path.read_bytes() or not path.stat().st_size
    return None if own else "exists, and is not a report of DaP's"


def check(plot: Path | None, report: Path | None, inputs: Sequence[str | PathLike[str] | None]) -> None:
    check_destination("--plot", plot, (".png", ".svg"), inputs)
    check_destination("--report", report, (".html", ".htm"), inputs, _unless_a_report)


def write(plan: Plan, inputs: str, plot: Path | None, report: Path | None) -> None:
    if plot:
        from dap.report.plot import picture

        write_bytes(plot, picture(plan, plot.suffix[1:].lower()))
    if report:
        from dap.report.page import page

        write_bytes(report, page(plan, inputs))


def purchase_file(purchase: PurchasePlan, report: Path | None, ordered: bool) -> dict[Path, bytes]:
    """The page, if one is wanted. It is written together with the orders."""
    if not report:
        return {}
    from dap.report.page import purchase_page

    return {report: purchase_page(purchase, ordered)}
