"""Adapting a language model by showing it a memory's best matches as earlier turns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from dap.adaptation.base import Conditions, Lesson, Output, Pairs
from dap.adaptation.general import general_examples
from dap.systems import Checkpoint, Training, load_chat
from dap.systems.base import Conversation
from dap.systems.endpoint import about_tokens
from dap.systems.recipe import Recipe, instruction
from dap.text.languages import Pair
from dap_features.closeness import Spelling, closeness, folded_words

# What an empty prompt stands for where there are examples. Stored curves depend on it, so it must not change.
_OPENING = "Translate each of my messages from {source} into {target}. Reply with the translation only.\n\n{text}"
_TERMS = "Use these translations of terms, inflected as the sentence needs:"
_AT_ONCE = 2**23  # scores
_TIE_BREAK = 1e-4  # the weight of likeness in characters; two values of closeness lie further apart, up to 100 words


@dataclass(frozen=True)
class Shown:
    """What one segment's prompt holds."""

    examples: Pairs  # in the order of their turns: the best match comes last
    closeness: float = 0.0  # of the best match; 0 with general examples alone
    terms: Pairs = ()  # of a glossary


class ExamplePool:
    """Translated pairs to draw examples from. A segment is never shown itself, nor its own translation."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs
        self._spell = Spelling()
        self._sources = self._spell([source for source, _ in pairs])
        self._characters = [source.casefold() for source, _ in pairs]
        self._targets = np.array([_digest(target) for _, target in pairs], np.int64)

    def _ranks(self, segments: Pairs) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each segment, [pairs] their closeness and a score to rank them by, which is NaN for a barred one."""
        from rapidfuzz.distance import Indel
        from rapidfuzz.process import cdist

        step = max(1, _AT_ONCE // max(1, len(self.pairs)))
        for at in range(0, len(segments), step):
            sources, references = zip(*segments[at : at + step], strict=True)
            near = closeness(self._spell(sources), self._sources)
            folded = [source.casefold() for source in sources]
            alike = cdist(folded, self._characters, scorer=Indel.normalized_similarity, dtype=np.float32)
            for own, ranks, reference in zip(near, near + _TIE_BREAK * alike.astype(float), references, strict=True):
                ranks[own == 1] = np.nan
                if reference:
                    ranks[self._targets == _digest(reference)] = np.nan
                yield own, ranks

    def closest(self, segments: Pairs, count: int) -> list[Shown]:
        """Each segment comes with its reference, or an empty one. A small memory gives fewer than `count`."""
        found = []
        for near, ranks in self._ranks(segments):
            best = _lowest(-ranks, count)
            found.append(Shown([self.pairs[at] for at in best[::-1]], float(near[best].max(initial=0))))
        return found

    def farthest(self, segments: Pairs, count: int) -> list[Pairs]:
        return [[self.pairs[at] for at in _lowest(ranks, count)] for _, ranks in self._ranks(segments)]


def _digest(segment: str) -> int:
    """The same for segments that differ in case and punctuation alone, within one process."""
    return hash(tuple(folded_words(segment)))


def _lowest(values: np.ndarray, count: int) -> np.ndarray:
    """Their places, the lowest first and the earlier among equals, without any NaN."""
    first = np.argsort(values, kind="stable")[:count]
    return first[~np.isnan(values[first])]


def choose_examples(segments: Pairs, memory: Pairs, count: int, pair: Pair, spare: Pairs = ()) -> list[Shown]:
    """`count` examples for each segment, which comes with its reference or an empty one.

    General examples make up for the matches that the memory lacks, so that learning the form of a reply is no gain.
    Where DaP has too few of its own, the `spare` pairs that are least like the segment stand in.
    """
    matched = ExamplePool(memory).closest(segments, count)
    if all(len(each.examples) == count for each in matched):
        return matched
    general = general_examples(pair)
    chosen = []
    for segment, own, unlike in zip(segments, matched, ExamplePool(spare).farthest(segments, count), strict=True):
        barred = set(map(_digest, filter(None, segment)))
        others = [each for each in [*general, *unlike] if barred.isdisjoint(map(_digest, each))]
        others = [each for each in others if each not in own.examples]
        chosen.append(Shown([*others[: count - len(own.examples)], *own.examples], own.closeness))
    return chosen


def opening(pair: Pair, recipe: Recipe) -> str:
    """The first turn of a prompt with examples, with `{text}` left in it."""
    return instruction(recipe.prompt or _OPENING, pair)


def conversation(segment: str, shown: Shown, pair: Pair, recipe: Recipe) -> Conversation:
    """A prompt of the user's own is repeated in every turn. DaP's is given once, which saves a third of the tokens."""
    first = opening(pair, recipe) if shown.examples else instruction(recipe.prompt, pair)
    later = first if recipe.prompt else "{text}"
    turns: list[str] = []
    for source, target in [*shown.examples, (segment, "")]:
        turns += [(later if turns else first).replace("{text}", source), target]
    if shown.terms:
        turns[0] = "\n".join([_TERMS, *(f"{source} = {target}" for source, target in shown.terms), "", turns[0]])
    return tuple(turns[:-1])


def conversations(lesson: Lesson, segments: Pairs) -> tuple[list[Shown], list[Conversation]]:
    """What each segment is shown, and its prompt."""
    shown = choose_examples(segments, lesson.pairs, lesson.recipe.examples, lesson.pair, lesson.spare)
    sources = [source for source, _ in segments]
    if glossary := lesson.glossary:
        shown = [replace(each, terms=glossary.terms_in(*own)) for own, each in zip(segments, shown, strict=True)]
    return shown, [conversation(*each, lesson.pair, lesson.recipe) for each in zip(sources, shown, strict=True)]


class WithMatches:
    """It trains nothing, and so needs no checkpoint."""

    def __init__(self, lesson: Lesson, checkpoint: Checkpoint | None = None) -> None:
        self._lesson = lesson
        self._model = load_chat(lesson.system, lesson.pair)

    @property
    def conditions(self) -> Conditions:
        model = self._model
        threads = 0
        if self._lesson.system.is_local:
            import torch

            threads = torch.get_num_threads()
        return Conditions(model.device, threads, Training(model.precision, 0, 0.0), model.revision)

    def translate(self, segments: Pairs) -> Output:
        lesson = self._lesson
        shown, asked = conversations(lesson, segments)
        replies = self._model.reply(asked, lesson.recipe.max_tokens)
        # The prompts without examples are never sent, so the counted tokens are divided by length.
        plain = [conversation(source, Shown(()), lesson.pair, lesson.recipe) for source, _ in segments]
        added = 1 - sum(map(about_tokens, plain)) / sum(map(about_tokens, asked))
        return Output(
            replies.texts,
            replies.cut,
            closeness=np.array([each.closeness for each in shown]),
            copied=[each.examples[-1][1] if each.examples else "" for each in shown],
            added_tokens=float(replies.prompt_tokens.mean() * added),
        )
