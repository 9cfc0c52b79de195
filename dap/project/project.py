"""A project: its lines, each of which is a domain in one language, and what holds for all of them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from dap.errors import DapError
from dap.metrics.scale import CHRF, Metric
from dap.project.evidence import OF_A_SAMPLE, EvidenceSettings
from dap.project.fields import Settings, setting
from dap.project.prices import Prices, Question, Stakes
from dap.project.system import SystemSettings
from dap.project.text import Reading, Source
from dap.project.values import Amount, Fee, Files, Size, checked_by
from dap.text.languages import Pair, distance

BOOKS = Path("dap.orders")  # of a project without a plan file
_NEED_A_RATE = ("minimum", "matches", "post_editing", "repetitions", "max_cost_per_point")
_NEED_A_COST = ("words_per_year", "fixed_cost", "token_price")  # a rate, or the cost of editing


def _metric(given: Any) -> Metric:
    return given if isinstance(given, Metric) else Metric.parse(given)


def domain_name(text: str) -> str:
    """One that can stand in a file's name."""
    return re.sub(r"[^\w.-]+", "-", text).strip("-.")[:60] or "text"


class Line(Source, Reading, SystemSettings, EvidenceSettings, Prices, Stakes, Question):
    """A domain in one language, which gets an adapted system of its own."""

    name: str = "text"  # of the domain
    volume: Amount | None = setting(
        "A domain's traffic in any unit, where no words a year are given. The default is the words in its files.",
        flag=False,
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = self.given()
        needs = dict.fromkeys(OF_A_SAMPLE, "pilot") | dict.fromkeys(_NEED_A_RATE, "rate")
        if self.editing_cost is None:
            needs |= dict.fromkeys(_NEED_A_COST, "rate")
        for name, needed in needs.items():
            if name in given and needed not in given:
                example = "⟦rate=0.12⟧" if needed == "rate" else f"⟦{needed}⟧"
                raise DapError(f"⟦{name}⟧ needs {'a price' if needed == 'rate' else 'a sample'}; give {example} too")
        if self.files and self.segments is not None:
            raise DapError("give either files or segments")
        if len(self.engine) > 1 and len(self.engine_output) not in (0, 1, len(self.engine)):
            raise DapError("give an ⟦engine_output⟧ for each ⟦engine⟧, or one sheet with a column for each")
        return self

    @property
    def has_text(self) -> bool:
        return bool(self.files) or self.segments is not None


class Purchase(Settings):
    """The whole purchase"""

    budget: Fee | None = setting(
        "The most to spend, test sets included. It includes the orders of this text that are in the books.",
        shown="MONEY",
    )
    currency: str = setting("A label for amounts, such as EUR.", "", "NAME")
    metric: Annotated[Any, checked_by(_metric)] = setting(
        "The scale of observed scores, the target and the answer: chrf, bleu, or a name and a scale like comet:0-1.",
        CHRF,
        "NAME",
    )
    strategy: Literal["random", "coverage"] = setting(
        "How segments are picked: at random, or those that cover most of the text's wording.", "random"
    )
    seed: Size = setting("The seed of every draw.", 0, "N")
    memory: Files = setting("Files or folders of translations that you own, for all domains.", (), flag=False)
    returned: Path | None = setting("The folder for batches that come back. The default is returned.", flag=False)


class Project(Purchase):
    """A forecast is a project with one line."""

    lines: tuple[Line, ...]  # by domain, and within a domain by language
    plan: Path | None = None  # the file that it was read from
    found_books: Path = BOOKS  # without a plan, those beside the text or its batches if the working folder has none

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.budget is not None and any(line.rate is None for line in self.lines):
            raise DapError("⟦budget⟧ needs a price; give ⟦rate=0.12⟧ too")
        return self

    @classmethod
    def of_lines(cls, given: Mapping[str, Any], lines: Sequence[Mapping[str, Any]] = ({},)) -> "Project":
        """From flat settings. Each of `lines` has those that differ for one line."""
        shared = {name: value for name, value in given.items() if name not in Purchase.model_fields}
        made = []
        for own in lines:
            line = Line.of({**shared, **own})
            if "name" not in own and line.files and str(line.files[0]) != "-":
                line = line.changed(name=domain_name(line.files[0].resolve().name.partition(".")[0]))
            made.append(line)
        return cls.of({**Purchase.picked(given), "lines": made})

    @property
    def books(self) -> Path:
        """Beside the plan file, or else in the working folder."""
        return self.plan.with_suffix(".orders") if self.plan else self.found_books

    @property
    def pairs(self) -> list[Pair]:
        return list(dict.fromkeys(line.pair for line in self.lines))

    def pair_for(self, target: str) -> Pair | None:
        """The project's pair that comes nearest to a code, as `en-de_de` to `de`. Of equals, it is the first."""
        gaps = {pair: gap for pair in self.pairs if pair and (gap := distance(target, pair.target)) is not None}
        return min(gaps, key=gaps.__getitem__, default=None)

    def line(self, domain: str | None, pair: Pair | None) -> Line:
        """The one line of this domain and pair. Either may be left out where the project has only one."""
        names = list(dict.fromkeys(line.name for line in self.lines))
        if domain not in names and (domain or len(names) > 1):
            raise DapError(f"⟦domain⟧ must be one of the domains of {self.plan}: {', '.join(names)}")
        nearest = self.pair_for(pair.target) if pair else None
        if nearest is None and (pair or len(self.pairs) > 1):
            raise DapError(f"⟦pair⟧ must be one of the pairs of {self.plan}: {', '.join(map(str, self.pairs))}")
        return next(line for line in self.lines if domain in (None, line.name) and nearest in (None, line.pair))


def slow_settings(project: Project) -> list[dict[str, Any]]:
    """Those that a forecast rests on, of the whole and of each line. The others bear only on the decision."""
    quick = {"budget", "volume", *Prices.model_fields, *Stakes.model_fields, *Question.model_fields}
    quick.remove("test_sentences")
    found = [project.given(), *({"name": line.name} | line.given() for line in project.lines)]
    return [{name: value for name, value in each.items() if name not in quick} for each in found]
