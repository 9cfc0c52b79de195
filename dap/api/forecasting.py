"""`dap.forecast` and `dap.compare`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dap.answer import Answer
from dap.api.arguments import File, Files, Segments
from dap.api.fronts import Answered, check_shown, inputs_of, shown_files, takes
from dap.decision.question import Goal, size_for
from dap.errors import DapError
from dap.estimates import Estimate, Target
from dap.forecasting.pipeline import CurveForecast
from dap.path.asking import Asked, ask
from dap.progress import say
from dap.project import Project
from dap.project.commands import COMPARE, FORECAST, Asking, Comparing, Forecasting
from dap.project.plan_file import as_toml
from dap.project.project import domain_name
from dap.project.values import is_path, several
from dap.storage.destinations import check_destination
from dap.storage.writing import write_together
from dap.text.readers.document import counted
from dap.text.sizes import size

_BY_DOMAIN = ("pilot", "engine_output", "observed", "have")


class Forecast(Answered):
    """A text's learning curve, in mean sentence chrF from 0 to 100; `to_dict` has any other metric too.

    Sizes count the sentences added to those translated already.
    """

    _FIELDS = "of_forecast"

    def __init__(self, answer: Answer, project: Project, found: CurveForecast) -> None:
        super().__init__(answer, project)
        self._curve = found.chrf
        self.model: str = found.baseline.name
        self.pair: str = str(found.baseline.pair)
        self.recipe: str = found.baseline.adaptation
        self.segments: int = found.text.segments if found.text else 0
        self.have: int = found.have
        self.signature: str = found.signature

    def chrf(self, sentences: int) -> Estimate:
        """The score after adapting on so many translated sentences."""
        return self._curve.score(size(sentences))

    def gain(self, sentences: int) -> Estimate:
        """What so many translated sentences add to the score."""
        return self._curve.gain(size(sentences))

    def extrapolated(self, sentences: int) -> bool:
        """Whether the size is past every one that was measured."""
        return self._curve.extrapolated(size(sentences))

    def sentences_for(
        self, target: str | None = None, *, chrf: float | None = None, gain: float | None = None, chance: float = 0.5
    ) -> Target:
        """The fewest sentences that reach a target like "+10%", a score or a gain, with this chance."""
        if [target, chrf, gain].count(None) != 2:
            raise DapError('give one of a target like "+10%", chrf and gain')
        if not all(each is None or 0 < each <= 100 for each in (chrf, gain)):
            raise DapError("give either chrf or gain, as a number above 0 and up to 100")
        if not 0 < chance < 1:
            raise DapError(f"the chance is {chance!r}; give one between 0 and 1, like 0.8")
        goal = Goal(float(chrf or gain or 0), relative=chrf is None) if target is None else Goal.parse(str(target))
        return size_for(self._curve, goal, chance)

    def __repr__(self) -> str:
        level = f": chrF {self.chrf(0)} at 0" if self._curve.has_level else ""
        return f"<Forecast for {self.model} {self.pair}{level}>"


class Comparison(Answered):
    """One budget, split across several domains."""

    _FIELDS = "of_comparison"


def _project(given: Mapping[str, Any], lines: Sequence[Mapping[str, Any]] = ({},)) -> Project:
    own = Forecasting.model_fields.keys() | Comparing.model_fields.keys() - set(_BY_DOMAIN)
    return Project.of_lines({name: value for name, value in given.items() if name not in own}, lines)


def _files_read(asked: Asked) -> list[Path]:
    return [Path(file.name) for account in asked.books.accounts for file in account.text.files]


def _plan_file(shown: Asking, project: Project) -> dict[Path, bytes]:
    check_destination("⟦write_plan⟧", shown.write_plan, (".toml",), objection=lambda _: "exists")
    return {shown.write_plan: as_toml(project, shown.write_plan).encode()} if shown.write_plan else {}


def _write_glossary(path: Path, found: CurveForecast) -> str:
    from dap.observations.pilots.corrections import write_glossary

    if not found.scored_sample[0]:
        raise DapError("⟦write_glossary⟧ takes its terms from a scored sample; give one of this text as ⟦pilot⟧")
    count = write_glossary(path, found.baseline.pair, *found.scored_sample)
    return f"Wrote {counted(count, 'term')} to {path}."


@takes(FORECAST)
def forecast(files: Files | None = None, pair: str | None = None, **settings: Any) -> Forecast:
    """Forecast the learning curve of the source text in files or folders, or of `segments`.

    With `observed` scores, no text is needed. Raises `DapError` for a mistake in the input.
    """
    project = _project({"files": files, "pair": pair, **settings})
    shown = Forecasting.of(Forecasting.picked(settings))
    check_shown(shown, inputs_of(project))
    check_destination("⟦write_glossary⟧", shown.write_glossary, (".csv",), inputs_of(project), lambda _: "exists")
    plan = _plan_file(shown, project)
    asked = ask(project)
    check_shown(shown, _files_read(asked))
    answer = asked.answer()
    chosen = asked.cases[0].forecasts[answer.lines[0].chosen]
    if shown.write_glossary:
        say(_write_glossary(shown.write_glossary, chosen))
    write_together(shown_files(shown, answer) | plan)
    return Forecast(answer, project, chosen)


def _by_domain(name: str, given: Any, domains: Sequence[str]) -> dict[str, Any]:
    """From a mapping, or from texts like `manuals=pairs.tsv`. A domain may be named without its folder or suffix."""
    known = {each: domain for domain in domains for each in (Path(domain).stem, str(Path(domain)), domain)}
    items = given.items() if isinstance(given, Mapping) else (str(each).partition("=")[::2] for each in several(given))
    found: dict[str, list[Any]] = {}
    for domain, value in items:
        if domain not in known:
            raise DapError(f"⟦{name}⟧ must say which domain it is for, like ⟦{name}={domains[0]}=...⟧")
        found.setdefault(known[domain], []).append(value)
    return {domain: values[0] if len(values) == 1 else values for domain, values in found.items()}


def _lines(comparing: Comparing) -> list[dict[str, Any]]:
    domains = comparing.domains
    if isinstance(domains, Mapping):
        lines = [{"name": str(name), "segments": segments} for name, segments in domains.items()]
    elif all(map(is_path, several(domains))):
        lines = [{"name": os.fspath(name), "files": name} for name in several(domains)]
    else:
        raise DapError("give the domains as files or folders, or each one's segments by name")
    names = [line["name"] for line in lines]
    if len(set(map(os.path.realpath, names))) < max(2, len(names)):
        raise DapError("give two or more different domains, each once; for a single one, use 'dap forecast'")
    if comparing.volumes and len(comparing.volumes) != len(names):
        raise DapError(f"⟦volumes⟧ has {len(comparing.volumes)} numbers for {len(names)} domains; give one for each")
    for name in _BY_DOMAIN:
        for domain, value in _by_domain(name, getattr(comparing, name), names).items():
            lines[names.index(domain)][name] = value
    return lines


@takes(COMPARE)
def compare(domains: Sequence[File] | Mapping[str, Segments], pair: str, **settings: Any) -> Comparison:
    """Split a budget across domains: a file or a folder for each, or each one's segments by name.

    `words_per_year` are those of all the domains, shared out by their volumes.
    """
    comparing = Comparing.of(Comparing.picked(settings) | {"domains": domains})
    shared = {name: value for name, value in settings.items() if name not in _BY_DOMAIN}
    project = _project({"pair": pair, **shared}, _lines(comparing))
    shown = Asking.of(Asking.picked(settings))
    check_shown(shown, inputs_of(project))
    asked = ask(project)
    check_shown(shown, _files_read(asked))
    volumes = comparing.volumes or [account.text.words for account in asked.books.accounts]
    lines = [
        line.changed(volume=volume, words_per_year=line.words_per_year and line.words_per_year * volume / sum(volumes))
        for line, volume in zip(project.lines, volumes, strict=True)
    ]
    answer = asked.answer(project.changed(lines=tuple(lines)))
    named = tuple(line.changed(name=domain_name(Path(line.name).stem)) for line in lines)
    write_together(shown_files(shown, answer) | _plan_file(shown, project.changed(lines=named)))
    return Comparison(answer, project)
