"""The system in a folder of `dap adapt`, ready to translate as it did for its proof."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from dap.adaptation.base import Lesson, Output, Pairs
from dap.adaptation.folder import GLOSSARY, MEMORY, PROMPT, AdaptedFolder
from dap.adaptation.glossary import read_glossary
from dap.adaptation.matches import WithMatches, opening
from dap.errors import DapError
from dap.progress import say
from dap.systems import System, hub, load_neural, model_name, weights
from dap.systems.base import MAX_REQUESTS
from dap.systems.recipe import MATCHES, Recipe, checked_prompt
from dap.text.checks.outputs import check_new_output
from dap.text.languages import Pair
from dap.text.segments import joined_lines, normalise
from dap.text.sentences import split_sentences
from dap.trials.failed import forget

if TYPE_CHECKING:
    from dap.systems.neural import NeuralTranslator

_BATCHES_A_PART = 4
_PROMPTS_A_PART = 32


class Deployed(Protocol):
    """It loads no model until it translates."""

    @property
    def pair(self) -> Pair: ...

    @property
    def identity(self) -> str:
        """It changes with whatever changes the translations."""

    @property
    def part_size(self) -> int | None:
        """The segments to translate between two saves. None where the system stores its translations itself."""

    def translate(self, segments: Sequence[str]) -> Output: ...


@dataclass(frozen=True)
class Model:
    pair: Pair
    recipe: Recipe
    identity: str
    load: Callable[[], "NeuralTranslator"]

    @cached_property
    def translator(self) -> "NeuralTranslator":
        return self.load()

    @property
    def part_size(self) -> int:
        return _BATCHES_A_PART * self.translator.rows

    def _sentences(self, segment: str) -> list[str]:
        is_long = self.translator.too_long([segment], self.recipe.max_tokens)
        return split_sentences(segment, self.pair.source) if is_long else [segment]

    def translate(self, segments: Sequence[str]) -> Output:
        """A segment that the model would have to cut is translated by the sentence."""
        if not self.translator.too_long(segments, self.recipe.max_tokens):
            return Output(*self.translator.translate(segments, self.recipe))
        split = list(map(self._sentences, segments))
        texts, cut = self.translator.translate([each for sentences in split for each in sentences], self.recipe)
        waiting = iter(texts)
        return Output([joined_lines([next(waiting) for _ in sentences]) for sentences in split], cut)


@dataclass(frozen=True)
class _Prompted:
    lesson: Lesson
    identity: str
    proved: str  # the revision that the folder's proof is of

    @property
    def pair(self) -> Pair:
        return self.lesson.pair

    @property
    def part_size(self) -> int | None:
        return _PROMPTS_A_PART if self.lesson.system.is_local else None

    @cached_property
    def _adapted(self) -> WithMatches:
        return WithMatches(self.lesson)

    def _asked(self, segments: Sequence[str]) -> Output:
        """An endpoint's replies pass the checks of outputs, as in a proof."""
        output = self._adapted.translate([(each, "") for each in segments])
        if self.lesson.system.is_local:
            return output
        checked = check_new_output(output.texts, segments, self.pair, f"the replies of {self.lesson.system.model}")
        forget(self.lesson, [(segments[row], "") for row in checked.causes])
        warnings = [f"{each} The same command asks for those again, and for no others." for each in checked.warnings]
        revision = self._adapted.conditions.revision
        if revision and self.proved not in ("", revision):
            warnings.append(
                f"The endpoint now answers with {revision!r}, and the folder's proof is of {self.proved!r}."
            )
        return Output(checked.texts, warnings=warnings)

    def translate(self, segments: Sequence[str]) -> Output:
        """A segment that the memory has gets the memory's translation."""
        found: dict[str, str | None] = dict(self.lesson.pairs)
        new = [each for each in segments if each not in found]
        output = self._asked(new) if new else Output([])
        found.update(zip(new, output.texts, strict=True))
        return Output([found[each] for each in segments], output.cut, warnings=output.warnings)


def _text(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise DapError(f"cannot read {file} as UTF-8 text; copy the folder or adapt again") from error


def _memory(file: Path) -> Pairs:
    pairs = []
    for number, line in enumerate(_text(file).split("\n"), 1):
        source, _, target = line.partition("\t")
        if line.strip() and not (source.strip() and target.strip() and "\t" not in target.strip()):
            raise DapError(f"{file}, line {number} is not a source, a tab and its translation; mend that line")
        if line.strip():
            pairs.append((normalise(source), normalise(target)))
    return pairs


def _lesson(folder: AdaptedFolder, system: System) -> Lesson:
    """The memory, the glossary and the prompt are read from the folder, where the user may have changed them."""
    recipe = folder.recipe
    prompt = _text(folder.path / PROMPT).strip()
    if prompt != opening(folder.pair, recipe).strip():
        say(f"dap: warning: {folder.path / PROMPT} has been changed, so the folder's proof is of another prompt.")
        recipe = replace(recipe, prompt=checked_prompt(prompt))
    terms = folder.path / GLOSSARY
    glossary = read_glossary(terms, folder.pair) if terms.is_file() else None
    return Lesson(system, folder.pair, recipe, _memory(folder.path / MEMORY), glossary=glossary)


def _with_adapter(folder: AdaptedFolder, base: str, device: str | None) -> "NeuralTranslator":
    from peft import PeftModel

    translator = load_neural(base, folder.pair, folder.recipe.prompt, device)
    if folder.revision not in ("", translator.revision) and folder.revision != weights.digest(hub.fetch(base)):
        say(f"dap: warning: {base} is not the revision that {folder.path} was trained on, so its proof may not hold.")
    if not (folder.path / "adapter_model.safetensors").is_file():  # peft would look for the name on the hub
        raise DapError(f"{folder.path} lacks adapter_model.safetensors; copy the folder or adapt again")
    with hub.loading(str(folder.path)):
        PeftModel.from_pretrained(translator.model, str(folder.path))  # which adds its layers to the model itself
    return translator


def _adapted_folder(path: Path) -> AdaptedFolder:
    folder = AdaptedFolder.at(path)
    if folder is None and (path / "train.tmx").is_file():
        raise DapError(f"{path} holds an engine's training files; adapt the engine on them, and translate there")
    if folder is None:
        raise DapError(f"{path} is not a folder that 'dap adapt' wrote; give the folder that was its ⟦out⟧")
    if folder.recipe.method == "external":
        raise DapError(f"{path} holds only the proof of your own system {folder.base}, which translates by itself")
    return folder


def deployed(
    path: Path,
    model: str | None = None,
    url: str | None = None,
    device: str | None = None,
    max_requests: int = MAX_REQUESTS,
) -> Deployed:
    """`model` and `url` say where the base of an adapter or of matches is now."""
    folder = _adapted_folder(path)
    if url and not folder.url:
        raise DapError(f"{path} was not adapted at an endpoint; leave out ⟦url⟧")
    if model and (folder.url or folder.has_weights):
        raise DapError(f"{path} needs no local base; leave out ⟦model⟧")
    base = model_name(model) if model else folder.base
    identity = ascii((hub.revision(str(path)), base))
    pair = folder.pair
    recipe = folder.recipe
    if folder.has_weights:
        return Model(pair, recipe, identity, lambda: load_neural(str(path), pair, recipe.prompt, device))
    if base is None or (not folder.url and Path(base).is_absolute() and not Path(base).is_dir()):
        raise DapError(f"{path} needs its base, {folder.base or 'the model that was given loaded'}; name it as ⟦model⟧")
    if recipe.method == MATCHES:
        system = System(base, url or folder.url, "", device, max_requests)
        return _Prompted(_lesson(folder, system), identity, folder.revision)
    return Model(pair, recipe, identity, lambda: _with_adapter(folder, base, device))
