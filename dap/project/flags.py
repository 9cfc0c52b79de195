"""Settings as a command line spells them, and the commands that carry a project on to its next step."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from dap.adaptation.export import AFTER, BEFORE, TEST
from dap.errors import as_flag
from dap.metrics.scale import BLEU, CHRF, Metric
from dap.project import EvidenceSettings, Line, Prices, Project, Reading, Source, SystemSettings
from dap.project.evidence import OF_A_SAMPLE
from dap.storage.shell import command_line

_OF_ADAPTING = ("model", "engine", "url", "system", "system_name", "adapt", "examples", "prompt", "device", "predictor")


def as_text(value: Any) -> str:
    """What a program gave in memory has no spelling, and gets a placeholder."""
    if isinstance(value, Metric):
        return value.name.lower() if value in (CHRF, BLEU) else f"{value.name}:{value.low:g}-{value.high:g}"
    if isinstance(value, Mapping):
        return ",".join(f"{key}={as_text(each)}" for key, each in value.items())
    if isinstance(value, float):
        return f"{value:.9f}".rstrip("0").rstrip(".") + ("0" if round(value, 3) == value != round(value, 2) else "")
    return str(value) if isinstance(value, str | int | Path) or hasattr(value, "target") else "YOURS"


def _words(settings: Mapping[str, Any]) -> Iterator[str]:
    for name, value in settings.items():
        if isinstance(value, bool):
            yield as_flag(name if value else f"no_{name}")
        elif value is not None:
            for each in value if isinstance(value, tuple) and name != "model" else (value,):
                yield from (as_flag(name), as_text(each))


def command(name: str, *arguments: object, **settings: Any) -> str:
    return command_line(["dap", name, *map(str, arguments), *_words(settings)])


def _of_text(name: str, project: Project, line: Line, settings: Mapping[str, Any]) -> str:
    read = line.given(Source, Reading)
    files = read.pop("files", ["FILES"])
    read.pop("segments", None)
    return command(name, *files, **read, **settings, seed=project.seed or None)


def plan_command(project: Project, **settings: Any) -> str:
    return command("plan", project.plan, **settings)


def order_command(project: Project, line: Line, sentences: int, test_sentences: int, out: str) -> str:
    """Orders what was advised for the line: in a plan, for every line, and `out` is then a folder."""
    if project.plan:
        return plan_command(project, rehearse=line.rehearse or None, out=out)
    settings = line.given(SystemSettings, EvidenceSettings, Prices)
    settings |= {name: value for name, value in project.given().items() if name in ("metric", "strategy", "currency")}
    settings |= {"sentences": sentences, "test_sentences": test_sentences, "out": out}
    return _of_text("sample", project, line, settings)


def score_command(project: Project, line: Line, folder: Path) -> str:
    """For an engine's translations of the test set in `folder`, from after adapting and before."""
    if project.plan:
        named = {"plan": project.plan, "domain": line.name, "pair": line.pair}
        return command("score", folder / AFTER, baseline=folder / BEFORE, **named)
    return command("score", folder / AFTER, folder / TEST, baseline=folder / BEFORE, pair=line.pair)


def adapt_command(project: Project, line: Line, out: Path, **system: Any) -> str:
    """`system` has the settings that the answer chose, such as one engine of several, or the way of adapting."""
    if not line.names_a_system:
        system = {"model": "YOUR_MODEL"} | system
    if project.plan:
        return command("adapt", plan=project.plan, domain=line.name, pair=line.pair, **system, out=out)
    given = line.given()
    settings = {name: given[name] for name in (*_OF_ADAPTING, *OF_A_SAMPLE) if name in given}
    return _of_text("adapt", project, line, settings | system | {"out": out})
