"""Which settings each command takes. Its flags, its Python arguments and its part of the reference follow from that."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator
from pydantic.fields import FieldInfo

from dap.errors import DapError
from dap.project import EvidenceSettings, Prices, Purchase, Question, Reading, Source, Stakes, SystemSettings
from dap.project.fields import Settings, facts, setting, unknown
from dap.project.values import Amount, Size


@dataclass(frozen=True)
class Command:
    """A later group's field takes the place of an earlier one's of the same name."""

    name: str
    groups: tuple[type[Settings], ...]
    positional: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    without: Collection[str] = ()

    @property
    def by_group(self) -> dict[type[Settings], dict[str, FieldInfo]]:
        last = {name: group for group in self.groups for name in group.model_fields if name not in self.without}
        return {
            group: {
                name: field for name, field in group.model_fields.items() if last.get(name) is group and facts(field)
            }
            for group in self.groups
        }

    @property
    def fields(self) -> dict[str, FieldInfo]:
        return {name: field for fields in self.by_group.values() for name, field in fields.items()}

    def check(self, given: Mapping[str, Any]) -> None:
        fields = self.fields
        for name in given:
            if name not in fields:
                raise DapError(f"dap.{self.name} has no argument {name}; {unknown(name, fields)}")
        for name in self.required:
            if given.get(name) is None:
                raise DapError(f"⟦{name}⟧ is missing; give it")


class Shown(Settings):
    """Files to write"""

    plot: Path | None = setting("Draw the answer to a .png or .svg file.", shown="FILE")
    report: Path | None = setting("Write the answer as one .html page, for whoever signs.", shown="FILE")
    statement: Path | None = setting("Write what was spent, forecast and measured as an .xlsx workbook.", shown="FILE")


class Forecasting(Shown):
    """Files to write"""

    write_glossary: Path | None = setting("Write the sample's recurring corrections as a .csv of terms.", shown="FILE")


def _split(given: Any) -> Any:
    return given.split(",") if isinstance(given, str) else given


class Comparing(Settings):
    """The domains"""

    domains: Any = setting("A file or a folder for each domain.", (), "DOMAIN")
    volumes: Annotated[tuple[Amount, ...], BeforeValidator(_split)] | None = setting(
        "Each domain's traffic, in any unit. The default is the words in its files.", shown="N,N"
    )
    pilot: Any = setting("A domain's scored sample, like manuals=pairs.tsv.", (), "DOMAIN=FILE")
    engine_output: Any = setting("The engine's translations of a domain's sample.", (), "DOMAIN=FILE")
    observed: Any = setting(
        "A domain's own runs, like manuals=result.json or manuals=0=48,500=53.", (), "DOMAIN=SCORES"
    )
    have: Any = setting("How many segments of a domain are translated already.", (), "DOMAIN=N")


class Sampling(Settings):
    """The order"""

    sentences: Size = setting("How many new segments to order.", 0, "N")
    out: Path | None = setting("The batch to write: an .xlf, .xlsx, .csv or .txt file.", shown="FILE")
    force: bool = setting("Replace existing files, unless they hold translations.", False)


class Planning(Shown):
    """The plan"""

    file: Path = setting("The plan file. The default is plan.toml.", Path("plan.toml"), "PLAN")
    out: Path | None = setting("Write the next batches to this folder, and count them as spent.", shown="FOLDER")
    reissue: Path | None = setting("Write what is still out to this folder again, at no new cost.", shown="FOLDER")
    batch_format: Literal["xlf", "xlsx", "csv"] = setting("The format of the batches.", "xlf")


_OF_PLANS = ("memory", "returned")
_ASKING = (Source, Question, Purchase, SystemSettings, EvidenceSettings, Prices, Stakes, Reading)
_NEVER_KEYS = ("rehearse", "ray", "device", "system", "system_name")  # a plan takes these as flags

FORECAST = Command("forecast", (*_ASKING, Forecasting), ("files",), ("pair",), _OF_PLANS)
COMPARE = Command(
    "compare",
    (*_ASKING, Comparing, Shown),
    ("domains",),
    ("domains", "pair", "budget", "rate"),
    (*_OF_PLANS, "files", "segments", "targets", "pilot_target"),
)
SAMPLE = Command(
    "sample",
    (Source, Sampling, Purchase, Prices, SystemSettings, EvidenceSettings, Reading),
    ("files",),
    ("sentences",),
    (*_OF_PLANS, "budget"),
)
PLAN = Command(
    "plan",
    (Planning, SystemSettings, EvidenceSettings),
    ("file",),
    without=(SystemSettings.model_fields.keys() | EvidenceSettings.model_fields.keys()).difference(_NEVER_KEYS),
)
