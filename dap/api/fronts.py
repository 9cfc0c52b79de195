"""What the Python functions share: arguments that are a command's settings, and an answer that shows itself."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar, cast

from dap.answer import Answer
from dap.errors import DapError, as_flag, spelled, spelling
from dap.progress import listening
from dap.project import Line, Project, Purchase
from dap.project.commands import Command, OfPlan, Shown
from dap.project.fields import Settings
from dap.project.plan_file import as_keys, read_plan
from dap.storage.destinations import check_destination

_Function = TypeVar("_Function", bound=Callable[..., Any])


def takes(command: Command) -> Callable[[_Function], _Function]:
    """The function's `**settings` are the command's, and it takes `progress`: a callback, or False for none."""

    def decorate(function: _Function) -> _Function:
        *named, _ = (signature := inspect.signature(function)).parameters.values()

        @functools.wraps(function)
        def called(*arguments: Any, progress: Any = True, **settings: Any) -> Any:
            command.check(dict(zip((each.name for each in named), arguments, strict=False)) | settings)
            with listening(progress):
                return function(*arguments, **settings)

        defaults = {name: field.default for name, field in command.fields.items()} | {"progress": True}
        defaults |= dict.fromkeys(command.required, inspect.Parameter.empty)
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            for name, default in defaults.items()
            if name not in signature.parameters
        ]
        called.__signature__ = signature.replace(parameters=[*named, *keywords])  # type: ignore[attr-defined]
        return cast(_Function, called)

    return decorate


def line_of(settings: Mapping[str, Any], own: type[Settings]) -> tuple[Project, Line]:
    """The line that the settings describe, or the one that they name in a plan. Those of `own` are the command's."""
    given = {name: value for name, value in settings.items() if name not in own.model_fields and value is not None}
    chosen = OfPlan.of(OfPlan.picked(given))
    if not chosen.plan:
        if chosen.domain:
            raise DapError("⟦domain⟧ names a domain of a plan; give ⟦plan⟧ too")
        project = Project.of_lines(Line.picked(given) | Purchase.picked(given))
        return project, project.lines[0]
    if any(given.get(name) for name in ("files", "targets")) or "segments" in given:
        raise DapError("⟦plan⟧ gives the text and its translations; leave out the files, or the plan")
    flags = {name: value for name, value in Line.picked(given).items() if name not in ("pair", "files")}
    with as_keys(flags=flags):
        project = read_plan(chosen.plan, flags)
    project = project.changed(**Purchase.of(Purchase.picked(given)).given())
    return project, project.line(chosen.domain, Line.of({"pair": given.get("pair")}).pair)


def inputs_of(project: Project) -> list[Path]:
    """Every file that the project names, which nothing may be written over."""
    values = [value for settings in (project, *project.lines) for value in settings.given().values()]
    flat = (each for value in values for each in (value if isinstance(value, tuple) else (value,)))
    return [each for each in flat if isinstance(each, Path)]


def check_shown(shown: Shown, inputs: Iterable[Path]) -> None:
    from dap.report import files

    files.check(shown.plot, shown.report, inputs := list(inputs))
    check_destination("⟦statement⟧", shown.statement, (".xlsx",), inputs, files.unless_a_statement)


def shown_files(shown: Shown, answer: Answer) -> dict[Path, bytes]:
    files = {}
    with spelling(as_flag):
        if shown.plot:
            from dap.report.plot import picture

            files[shown.plot] = picture(answer, shown.plot.suffix[1:].lower())
        if shown.report:
            from dap.report.page import page

            files[shown.report] = page(answer)
        if shown.statement:
            from dap.report.workbook import statement

            files[shown.statement] = statement(answer)
    return files


class Answered:
    """An answer, in the forms that the commands give it."""

    _FIELDS: str  # the function of `dap.report.fields` that gives its JSON

    def __init__(self, answer: Answer, project: Project) -> None:
        self._answer = answer
        self._keys = as_keys if project.plan else nullcontext
        with self._keys():
            self.warnings: list[str] = list(map(spelled, answer.warnings))

    def _worded(self, word: Callable[[Answer], Any]) -> Any:
        with spelling(as_flag), self._keys():
            return word(self._answer)

    def to_dict(self) -> dict[str, Any]:
        """What the command prints as JSON."""
        from dap.report import fields

        return self._worded(getattr(fields, self._FIELDS))

    def to_text(self) -> str:
        """What the command prints."""
        from dap.report.terminal import text

        return self._worded(text)

    def _repr_html_(self) -> str:
        from dap.report.page import notebook_view

        return self._worded(notebook_view)
