"""What a setting is: a typed field with a description, whose mistakes become one line that names it."""

import difflib
from collections.abc import Collection, Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo

from dap.errors import DapError

_QUOTED = 60  # characters of a wrong value


def setting(about: str, default: Any = None, shown: str | None = None, *, key: bool = True, flag: bool = True) -> Any:
    """`shown` stands for the value in the help. Without `key` it is never a plan's key, and without `flag` no flag."""
    return Field(default, description=about, json_schema_extra={"shown": shown, "key": key, "flag": flag})


def facts(field: FieldInfo) -> Mapping[str, Any]:
    """What `setting` was told. A field that is no setting has none."""
    return field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}


def unknown(name: str, known: Collection[str]) -> str:
    """Advice for a name that is not among the known ones."""
    if close := difflib.get_close_matches(name, known, 1):
        return f"did you mean {close[0]}?"
    return f"choose from {', '.join(known)}"


class Settings(BaseModel):
    """A group of settings. The first line of a group's docstring is its heading in the help and the reference."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, arbitrary_types_allowed=True)

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """None stands for a setting that was not given."""
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            raise DapError(cls._mistake(error.errors()[0])) from error

    @classmethod
    def _mistake(cls, error: Mapping[str, Any]) -> str:
        name = error["loc"][0]
        if error["type"] == "extra_forbidden":
            return f"⟦{name}⟧ is no setting here; {unknown(name, cls.model_fields)}"
        if error["type"] == "missing":
            return f"⟦{name}⟧ is missing; give it"
        if error["type"] == "value_error":
            return f"⟦{name}⟧: {error['ctx']['error']}"
        should = error["msg"].removeprefix("Input ").removeprefix("Value ").partition(", unable")[0]
        return f"⟦{name}⟧ is {repr(error['input'])[:_QUOTED]}; it {should}"

    @classmethod
    def picked(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the settings that belong to this group."""
        return {name: value for name, value in given.items() if name in cls.model_fields}

    def given(self, *groups: type["Settings"]) -> dict[str, Any]:
        """The settings that differ from their defaults, of these groups or else of all."""
        found = {}
        for group in groups or (type(self),):
            for name, field in group.model_fields.items():
                value = getattr(self, name)
                is_default = type(value) is type(field.default) and value == field.default
                if facts(field) and not is_default:
                    found[name] = value
        return found

    def changed(self, **changes: Any) -> Self:
        """For values that need no checking."""
        return self.model_copy(update=changes)
