"""A command's flags, made from its settings, and printing its answer."""

import argparse
import json
from collections.abc import Callable, Sequence
from typing import Any, Literal, Protocol, get_args, get_origin

from pydantic.fields import FieldInfo

from dap.cli.arguments import warn
from dap.errors import DapError, as_flag
from dap.progress import working
from dap.project.commands import Command
from dap.project.fields import facts


class Printable(Protocol):
    @property
    def warnings(self) -> list[str]: ...

    def to_dict(self) -> dict[str, Any]: ...

    def to_text(self) -> str: ...


class _Once(argparse.Action):
    """argparse would keep the last of two values without a word."""

    def __call__(self, parser: argparse.ArgumentParser, given: argparse.Namespace, value: Any, *_: Any) -> None:
        if getattr(given, self.dest, value) != value:
            raise DapError(f"⟦{self.dest}⟧ is given twice, as {getattr(given, self.dest)} and {value}; give it once")
        setattr(given, self.dest, value)


def choices(annotation: Any) -> Sequence[str]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return [choice for each in get_args(annotation) for choice in choices(each)]


def _shape(field: FieldInfo) -> dict[str, Any]:
    if field.annotation is bool and not field.default:
        return {"action": "store_true"}
    if field.annotation in (bool, bool | None):
        return {"action": argparse.BooleanOptionalAction}
    action = "append" if field.default == () else _Once
    return {"action": action, "metavar": facts(field)["shown"], "choices": choices(field.annotation) or None}


def about(field: FieldInfo) -> str:
    """With the default, where that is a plain value."""
    default = field.default
    is_plain = isinstance(default, str | int | float) and not isinstance(default, bool) and default
    if not is_plain:
        return str(field.description)
    return f"{field.description} The default is {default if isinstance(default, str) else format(default, 'g')}."


def add_settings(parser: argparse.ArgumentParser, command: Command, required: Sequence[str] = ()) -> None:
    """`required` are those that only the command line needs. Values stay text, for the settings to read."""
    for group, fields in command.by_group.items():
        section = parser.add_argument_group(str(group.__doc__).lower())
        for name, field in fields.items():
            is_required = name in (*command.required, *required)
            common: dict[str, Any] = {"help": about(field).replace("%", "%%"), "default": argparse.SUPPRESS}
            if name in command.positional:
                counts = ("*", "+") if field.default == () else ("?", None)
                section.add_argument(name, metavar=facts(field)["shown"], nargs=counts[is_required], **common)
            elif facts(field)["flag"]:
                section.add_argument(as_flag(name), required=is_required, **_shape(field), **common)
    parser.add_argument("--json", action="store_true", help="Print JSON.")


def run_with(function: Callable[..., Printable], args: argparse.Namespace) -> None:
    settings = {name: value for name, value in vars(args).items() if name not in ("command", "run", "json")}
    with working("Working"):  # which shows between the named steps, and times them all from the start
        answer = function(**settings)
    print(json.dumps(answer.to_dict(), indent=2, allow_nan=False) if args.json else answer.to_text(), flush=True)
    warn(answer.warnings)
