"""Which settings each command takes. Its flags, its Python arguments and its part of the reference follow from that."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, PlainValidator
from pydantic.fields import FieldInfo

from dap.errors import DapError
from dap.project import EvidenceSettings, Prices, Purchase, Question, Reading, Source, Stakes, SystemSettings
from dap.project.evidence import OF_A_SAMPLE
from dap.project.fields import Settings, facts, setting, unknown
from dap.project.values import Amount, Fee, FileOrValues, Size, file_or_values, is_path, whole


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


class Asking(Shown):
    """Files to write"""

    write_plan: Path | None = setting("Write these settings as a .toml plan, to go on with 'dap plan'.", shown="FILE")


class Forecasting(Asking):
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


class OfPlan(Settings):
    """A line of a plan"""

    plan: Path | None = setting(
        "A plan file, whose books give the pairs, the test set and the prices, and take the result.", shown="PLAN"
    )
    domain: str | None = setting("The plan's domain, if it has several.", shown="NAME")


def _tests(given: Any) -> tuple[Any, ...]:
    """A list of names is several files, as a test segment is a pair."""
    are_files = isinstance(given, list | tuple) and given and all(map(is_path, given))
    return tuple(map(file_or_values, given if are_files else [given]))


class Adapting(Settings):
    """The adaptation"""

    out: Path = setting("A new folder, for the adapted system or for an engine's training files.", shown="FOLDER")
    test: Annotated[tuple[Any, ...], PlainValidator(_tests)] = setting(
        "A bilingual test set, in place of the one in the books. Repeat it to prove the gain on each.", (), "FILE"
    )
    recipe: FileOrValues = setting("A TOML file with settings that replace those of the forecast.", shown="FILE")


def _outputs(given: Any) -> dict[str | None, Any]:
    named = given if isinstance(given, Mapping) else {None: given}
    if not named:
        raise ValueError("there is no output to score; give one")
    return {name: file_or_values(output) for name, output in named.items()}


def _size_or_folder(given: Any) -> int | Path:
    is_number = not is_path(given) or str(given).replace(",", "").replace(".", "").isdigit()
    return whole(given, 1) if is_number else Path(given)


class Scoring(Settings):
    """The outputs"""

    hypotheses: Annotated[Any, PlainValidator(_outputs)] = setting(
        "The system's translations, one a line or as a bilingual file. Several files give one table.", (), "OUTPUT"
    )
    references: FileOrValues = setting(
        "The human translations, on the same lines or as a bilingual file. Leave them out with a plan.",
        shown="REFERENCES",
    )
    baseline: FileOrValues = setting("The translations from before adapting.", shown="FILE")
    baseline_references: FileOrValues = setting(
        "Post-edits of the baseline, where the references are post-edits of the other output.", shown="FILE"
    )
    metric: str | None = setting(
        "The metric of the gain: chrf, bleu or, with scores of your own, a name and a scale like comet:0-1.",
        shown="NAME",
    )
    scores: FileOrValues = setting(
        "Another metric's score for each segment: as comet-score writes them, or one a line.", shown="FILE"
    )
    baseline_scores: FileOrValues = setting("Those of the baseline, unless the first file holds both.", shown="FILE")
    trained_on: Annotated[Any, PlainValidator(_size_or_folder)] = setting(
        "How many pairs were adapted on, or the folder that 'dap adapt' wrote. The default is the folder that holds "
        "these files.",
        shown="N|FOLDER",
    )
    engine: str | None = setting("The system's name, for the page and the JSON.", shown="NAME")


class Proving(Settings):
    """The proof"""

    report: Path | None = setting("Write the result beside its forecast, as one .html page.", shown="FILE")
    spent: Fee | None = setting(
        "What the translations cost. The default is what the books say was spent, or else their words at the rate.",
        shown="MONEY",
    )


def _all_but(group: type[Settings], *kept: str) -> set[str]:
    return group.model_fields.keys() - set(kept)


_OF_PLANS = ("memory", "returned")
_ASKING = (Source, Question, Purchase, SystemSettings, EvidenceSettings, Prices, Stakes, Reading)
_NEVER_KEYS = ("rehearse", "ray", "device", "system", "system_name")  # a plan takes these as flags

FORECAST = Command("forecast", (*_ASKING, Forecasting), ("files",), ("pair",), _OF_PLANS)
COMPARE = Command(
    "compare",
    (*_ASKING, Comparing, Asking),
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
    without=_all_but(SystemSettings, *_NEVER_KEYS) | _all_but(EvidenceSettings, *_NEVER_KEYS),
)
_NOT_OF_PAYBACKS = _all_but(Prices, "rate") | {"train_on_edits", "token_price", "budget", "strategy", *_OF_PLANS}
ADAPT = Command(
    "adapt",
    (Source, OfPlan, Adapting, SystemSettings, EvidenceSettings, Proving, Prices, Stakes, Purchase, Reading),
    ("files",),
    ("out",),
    _NOT_OF_PAYBACKS | _all_but(EvidenceSettings, *OF_A_SAMPLE, "glossary", "post_edited") | {"metric", "method"},
)
SCORE = Command(
    "score",
    (Purchase, Scoring, Source, OfPlan, EvidenceSettings, Proving, Prices, Stakes, Reading),
    ("hypotheses", "references"),
    ("hypotheses",),
    _NOT_OF_PAYBACKS | _all_but(EvidenceSettings, "post_edited") | _all_but(Source, "pair"),
)
COMMANDS = (FORECAST, COMPARE, SAMPLE, PLAN, ADAPT, SCORE)
