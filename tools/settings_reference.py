"""Print docs/settings.md, from the fields that every flag, key and argument is made of."""

from collections.abc import Iterator

from pydantic.fields import FieldInfo

from dap.cli.settings import about, choices
from dap.errors import as_flag
from dap.project import Line, Purchase
from dap.project.commands import COMMANDS
from dap.project.fields import Settings, facts
from dap.project.plan_file import LINE_KEYS, RATE_KEYS

OPENING = """# Settings

Each setting is a flag, an argument in Python with underscores for the dashes, and, where the table says so, a key of
[a plan](planning.md#the-plan-file). `make settings` writes this page from the fields in `dap/project/`."""


def _flag(name: str, field: FieldInfo, is_positional: bool) -> str:
    value = "\\|".join(choices(field.annotation)) or facts(field)["shown"]
    if is_positional:
        return f"`{value}` (`{name}`)"
    if not facts(field)["flag"]:
        return f"`{name}` (no flag)"
    if field.default is True:
        return f"`{as_flag(name)}`, `{as_flag(f'no_{name}')}`"
    return f"`{as_flag(name, value)}`"


def _key(name: str, group: type[Settings]) -> list[str]:
    if not issubclass(Line, group) and group is not Purchase:
        return []
    if name in RATE_KEYS:
        return ["a plan's `[rates]`"]
    return ["a plan's key"] if name in LINE_KEYS or group is Purchase else []


def _rows(group: type[Settings], fields: dict[str, FieldInfo]) -> Iterator[str]:
    for name, field in fields.items():
        taking = [command for command in COMMANDS if name in command.by_group.get(group, ())]
        flag = _flag(name, field, any(name in command.positional for command in taking))
        if places := [*(command.name for command in taking), *_key(name, group)]:
            yield f"| {flag} | {about(field)} | {', '.join(places)} |"


def page() -> str:
    sections: dict[str, dict[str, None]] = {}
    for group in dict.fromkeys(group for command in COMMANDS for group in command.groups):
        fields = {name: field for name, field in group.model_fields.items() if facts(field)}
        sections.setdefault(str(group.__doc__), {}).update(dict.fromkeys(_rows(group, fields)))
    volume = Line.model_fields["volume"]
    sections["The domains"][f"| `volume` (no flag) | {about(volume)} | a plan's key |"] = None
    header = "| Setting | Meaning | Taken by |\n|---|---|---|"
    tables = ("\n".join([f"## {title}\n", header, *rows]) for title, rows in sections.items())
    return "\n\n".join([OPENING, *tables])


if __name__ == "__main__":
    print(page())
