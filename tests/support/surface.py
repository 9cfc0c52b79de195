"""What a program can be written against: the command's flags, and the Python names with their arguments."""

import argparse
import importlib
import inspect

import dap
from dap.cli.commands import COMMANDS


def _flags(parser, command):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from _flags(inner, f"{command} {name}")
            continue
        for flag in action.option_strings or [action.dest]:
            takes = "+" if action.nargs == "*" else action.nargs
            yield f"{command} {flag}", [takes, action.required, sorted(action.choices or ())]


def flags():
    """By command and flag: how many values it takes, whether it is required, and its choices."""
    found = {}
    for name in COMMANDS:
        importlib.import_module(f"dap.cli.{name}").configure(parser := argparse.ArgumentParser())
        found |= _flags(parser, name)
    return {flag: shape for flag, shape in found.items() if not flag.endswith(("-h", "--help"))}


def _arguments(thing):
    if not (inspect.isfunction(thing) or inspect.ismethod(thing) or hasattr(thing, "__dataclass_fields__")):
        return []
    marks = {inspect.Parameter.KEYWORD_ONLY: "*"}
    parameters = [each for each in inspect.signature(thing).parameters.values() if each.kind != each.VAR_KEYWORD]
    return [marks.get(each.kind, "") + each.name + "?" * (each.default is not each.empty) for each in parameters]


def names():
    """Each public name's arguments. `*` marks one that needs its keyword, and `?` one that may be left out."""
    things = {f"dap.{name}": getattr(dap, name) for name in dap.__all__}
    for path, thing in list(things.items()):
        if inspect.isclass(thing):
            things |= {f"{path}.{name}": getattr(thing, name) for name in dir(thing) if name[0] != "_"}
    return {path: _arguments(thing) for path, thing in things.items()}
