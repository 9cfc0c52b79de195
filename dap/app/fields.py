"""The plan's settings as labelled fields, and what is typed there as changes to the plan."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dap.app.plan import Place, Table, drop_languages, is_example, put, put_rate_unit, rate_unit, value_at
from dap.errors import DapError
from dap.project import EvidenceSettings, Prices, Purchase, Question, Reading, Stakes, SystemSettings
from dap.project.fields import Settings
from dap.project.flags import as_text
from dap.project.plan_file import LINE_KEYS, RATE_KEYS, UNITS, as_stored
from dap.text.languages import language_of

_GROUPS = (Purchase, Prices, Stakes, Question, SystemSettings, EvidenceSettings, Reading)
_NEEDED = {("budget",), ("source",), ("targets",), ("rates", "word"), ("rates", "character")}

# Each has its label, and a hint where the setting's own description is for the command line.
_WORDS = {
    "source": ("Source language", "A name or a code, such as English or en."),
    "targets": ("Target languages", "One or more, with commas between them, such as German, fr, pt-BR."),
    "engine": ("Engine", "Pick one or type any name. To compare several, use commas and put yours first."),
    "model": ("Open model", "In place of an engine: a Hugging Face name, which DaP downloads once and adapts here."),
    "url": ("Endpoint", "The address of an OpenAI-compatible service, with its model's name as the engine."),
    "max_requests": ("Most requests", "The most that one job may send to the endpoint."),
    "adapt": ("Way of adapting", ""),
    "budget": ("Budget", "For all translation, with what is spent already."),
    "rate": ("Rate", "What translating a source word costs."),
    "rate_unit": ("Rate is charged by", "Japanese and Chinese are usually sold by the character."),
    "words_per_year": ("Words post-edited a year", "This settles what is worth buying."),
    "target": ("Target", "Optional: a gain such as +5, or a score such as 62."),
    "currency": ("Currency", ""),
    "train_on_edits": ("Post-edits can be trained on", "Say no if they are not yours to keep or use."),
    "years": ("Years of saving", ""),
    "editing_cost": ("Cost of post-editing a word", ""),
    "fixed_cost": ("Cost of adapting", ""),
    "saving_per_point": ("Time saved by a point", ""),
    "max_cost_per_point": ("Worth of a point", ""),
    "minimum": ("Minimum fee", ""),
    "matches": ("Fuzzy matches", ""),
    "repetitions": ("Rate for repetitions", ""),
    "post_editing": ("Rate for post-edited batches", ""),
    "test_sentences": ("Size of the test set", ""),
    "strategy": ("Choice of segments", ""),
    "encoding": ("Encoding", ""),
    "source_column": ("Source column", ""),
    "target_column": ("Target column", ""),
    "sheet": ("Sheet", ""),
    "format": ("Format", ""),
    "split": ("Splitting", "Whether paragraphs are cut into sentences."),
    "pilot_source_column": ("Sample's source column", ""),
    "pilot_target_column": ("Sample's target column", ""),
    "post_edited": ("Translations are post-edits", ""),
}
_OTHER_LABELS = {
    "pair": "Languages",
    "pilot": "Your sample",
    "engine_output": "Filled sheet",
    "rehearse": "Rehearse",
    "observed": "Results",
    "memory": "Translation memory",
    "glossary": "Glossary",
    "baseline": "Before adapting",
    "domain": "Domain",
}
_CHOICES = {
    "rate_unit": {"word": "The source word", "character": "The source character"},
    "train_on_edits": {"": "Yes", "false": "No"},
    "post_edited": {"": "Tell from the files", "true": "Yes", "false": "No"},
    "strategy": {"": "At random", "coverage": "To cover the text's wording"},
    "split": {"": "As suits each file", "sentences": "Into sentences", "none": "Keep them whole"},
    "adapt": {"": "The usual one", "finetune": "Fine-tuning", "matches": "Matches in the prompt", "all": "Compare"},
}


def _round_figures(powers: range) -> list[str]:
    return [str(tenths * 10**power // 10) for power in powers for tenths in (10, 15, 20, 25, 30, 40, 50, 60, 80)]


_STEPS = {
    "budget": [*_round_figures(range(2, 6)), "1000000"],
    "rate": [f"{cents / 100:g}" for cents in range(1, 41)],
    "words_per_year": ["", *_round_figures(range(4, 8))],
    "target": ["", *(f"+{gain}" for gain in range(1, 21))],
}
_FORMS = {
    "project": ("source", "targets", "engine"),
    "system": ("model", "url", "max_requests", "adapt"),
    "reading": tuple(Reading.model_fields),
    "sample": ("pilot_source_column", "pilot_target_column", "post_edited"),
    "main": ("budget", "rate", "rate_unit", "words_per_year", "target"),
    "worth": ("train_on_edits", "fixed_cost", "editing_cost", "years", "saving_per_point", "max_cost_per_point"),
    "prices": ("currency", "minimum", "matches", "repetitions", "post_editing", "test_sentences", "strategy"),
}
ON_THE_ANSWER = (*_FORMS["main"], *_FORMS["worth"], *_FORMS["prices"])


def label(name: str, value: str | None) -> str:
    """The app's spelling of a setting in a message."""
    known = _WORDS[name][0] if name in _WORDS else _OTHER_LABELS.get(name)
    other = f"the key {name} in plan.toml" if name in LINE_KEYS else f"the setting {name}"
    said = f"“{known}”" if known else other
    return said if value is None else f"{said} as {value}"


def _groups_of(setting: str) -> Iterator[type[Settings]]:
    """None for the languages, which are the plan's own keys."""
    return (each for each in _GROUPS if setting in each.model_fields)


@dataclass(frozen=True)
class Field:
    setting: str
    place: Place
    label: str
    hint: str
    value: str
    is_example: bool = False

    @property
    def name(self) -> str:
        return "/".join(self.place)

    @property
    def choices(self) -> Mapping[str, str]:
        return _CHOICES.get(self.setting, {})

    @property
    def default(self) -> str:
        """What holds while it is empty, if that is a figure."""
        default = next((each.model_fields[self.setting].default for each in _groups_of(self.setting)), None)
        return as_text(default) if type(default) in (int, float) else "none" if "" in self.steps else ""

    @property
    def steps(self) -> Sequence[str]:
        """Of its slider."""
        return _STEPS.get(self.setting, ())


def _shown(setting: str, value: Any) -> str:
    value = value.unwrap() if hasattr(value, "unwrap") else value
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, bool):
        value = str(value).lower()
    shown = "" if value is None else as_text(value)
    return shown if shown in _CHOICES.get(setting, [shown]) else ""


def _field(document: Table, setting: str, place: Place, whose: str = "") -> Field:
    name, hint = _WORDS[setting]
    hint = hint or str(next(_groups_of(setting)).model_fields[setting].description)
    value = _shown(setting, value_at(document, place))
    if place[-1] == "character":
        hint = hint.replace("word", "character")
    if whose:
        return Field(setting, place, f"{name}: {whose}", "", value)
    return Field(setting, place, name, hint, value, is_example(document, place))


def _of_rates(document: Table, setting: str) -> Iterator[Field]:
    rates = document["rates"]
    general = rate_unit(document)
    if setting == "rate_unit":
        yield replace(_field(document, setting, (setting,)), value=general)
        return
    yield _field(document, setting, ("rates", general if setting == "rate" else setting))
    for target in map(str, document["targets"]):
        own = rates.get(target, {})
        unit = next((each for each in UNITS if each in own), general)
        key = unit if setting == "rate" else setting
        if key in own or (setting == "rate" and len(document["targets"]) > 1):
            yield _field(
                document, setting, ("rates", target, key), target if unit == general else f"{target}, by the {unit}"
            )


def _of_lines(document: Table, setting: str) -> Iterator[Field]:
    """One field for all lines, and one for each line that has a value of its own, or is likely to."""
    domains = document.get("domains", {})
    targets = list(map(str, document["targets"]))
    lines = [(name, target) for name in domains for target in targets]
    if len(lines) == 1 and setting in domains[lines[0][0]]:
        place: Place = ("domains", lines[0][0], setting)
        yield _field(document, setting, (*place, targets[0]) if _by_language(document, place) else place)
        return
    if _by_language(document, (setting,)):
        yield from (_field(document, setting, (setting, target), target) for target in targets)
    else:
        yield _field(document, setting, (setting,))
    for name, target in lines:
        if setting in domains[name] or (setting == "words_per_year" and len(lines) > 1):
            whose = name if len(targets) == 1 else f"{name}, {target}"
            place = ("domains", name, setting)
            is_plain = len(targets) == 1 and not _by_language(document, place)
            yield _field(document, setting, place if is_plain else (*place, target), whose)


def _by_language(document: Table, place: Place) -> bool:
    return isinstance(value_at(document, place), Mapping)


def forms(document: Table) -> dict[str, list[Field]]:
    """The fields by group. Where the main figures differ by domain or language, that is the group `apart`."""
    found: dict[str, list[Field]] = {}
    for form, settings in _FORMS.items():
        for setting in settings:
            if setting in ("source", "targets", *Purchase.model_fields):
                first, *others = [_field(document, setting, (setting,))]
            elif setting in ("rate", "rate_unit", *RATE_KEYS):
                first, *others = _of_rates(document, setting)
            else:
                first, *others = _of_lines(document, setting)
            found.setdefault(form, []).append(first)
            found.setdefault("apart" if form == "main" else form, []).extend(others)
    return found


def _several(typed: str) -> list[str]:
    return [each.strip() for each in re.split("[,;]", typed) if each.strip()]


def _code(setting: str, typed: str) -> str:
    if re.fullmatch(r"(?i)[a-z]{2,3}([-_][a-z0-9]+)*", typed):
        return typed
    if not (code := language_of(typed)):
        raise DapError(f"⟦{setting}⟧: DaP knows no language called {typed!r}; give its code, like de or pt-BR")
    return code.replace("_", "-")


def _stored(field: Field, typed: str) -> Any:
    """Checked as the same text would be in a flag."""
    setting = field.setting
    if not typed and field.place in _NEEDED:
        raise DapError(f"⟦{setting}⟧ is missing; give it")
    if not typed:
        return None
    if setting == "source":
        return _code(setting, typed)
    if setting == "targets":
        return [_code(setting, each) for each in _several(typed)]
    group = next(_groups_of(setting))
    checked = group.of({setting: _several(typed) if setting == "engine" else typed})
    return as_stored(setting, getattr(checked, setting), Path())


def write(document: Table, field: Field, typed: str) -> None:
    value = _stored(field, " ".join(typed.split()))
    if field.setting == "rate_unit":
        put_rate_unit(document, value or UNITS[0])
        return
    if field.setting == "targets":
        drop_languages(document, [target for target in document["targets"] if target not in value])
    put(document, field.place, value)
