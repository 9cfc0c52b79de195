"""What a team has translated already, what that is worth to its text, and what is left of the draw."""

from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse

from dap.progress import working
from dap.selection import Selection, relevance, select
from dap.selection.aside import Aside
from dap.selection.random import shuffled
from dap.storage import cache
from dap.text.matching import Memory
from dap.text.readers import Text


@dataclass(frozen=True)
class Partition:
    text: Text
    seed: int = 0
    aside: Aside | None = None  # the test set that the books have fixed among the translations
    shared: Memory | None = None  # a plan's, which the other lines match against too

    @property
    def test(self) -> frozenset[str]:
        """The sources of a test set that is translated, whole or in part."""
        return self.text.test

    @cached_property
    def memory(self) -> list[str]:
        """The translated sources that may be trained on."""
        return list(filterfalse(self.test.__contains__, self.text.translated))

    @cached_property
    def to_match(self) -> Memory:
        """The same, as what fuzzy matches are found in."""
        return self.shared.changed_to(self.memory) if self.shared else Memory(self.memory)

    @cached_property
    def foreign(self) -> list[str]:
        """Those of them that may be of any domain."""
        own = set(self.text.own) if self.memory else set()
        return list(filterfalse(own.__contains__, self.memory))

    @cached_property
    def relevant(self) -> int:
        """The number of the text's own segments that the memory is worth."""
        if not self.foreign:
            return len(self.memory)
        key = cache.digest(("relevance", relevance.VERSION, self.seed, self.to_match.digest), self.text.own)
        return len(self.memory) - len(self.foreign) + int(cache.cached(key, self._worth_of_foreign))

    def _worth_of_foreign(self) -> int:
        with working("Weighing the memory against the text"):
            return relevance.relevant(shuffled(self.foreign, self.seed), shuffled(self.text.own, self.seed))

    @cached_property
    def domain(self) -> list[str]:
        """The sources that stand for the text. A memory is among them only if it is wholly relevant."""
        return [*self.text.untranslated, *self.text.translated] if self.relevant == len(self.memory) else self.text.own

    @cached_property
    def profiled(self) -> Selection:
        return select(self.domain, self.seed) if self.text.translated else self.unsold

    @cached_property
    def unsold(self) -> Selection:
        """The start of the draw stays set aside as it was, however much has come back since."""
        text = self.text
        in_memory = len(text.matched - text.returned - self.test) + text.left_out
        bought = len(text.returned - self.test) + min(in_memory, len(text.untranslated))
        drawn = select([*text.untranslated, *self.test], self.seed, also=bought)
        if not self.test:
            return drawn
        return Selection([], [source for source in drawn.pool if source not in self.test])

    @cached_property
    def draw(self) -> list[str]:
        """The pool, with the text's translated segments in their places, so that an order goes on as it began."""
        own = (self.text.matched | self.text.returned) - self.test
        return shuffled([*self.unsold.pool, *own], self.seed) if own else self.unsold.pool

    def bought(self, have: int | None) -> int:
        """How many of `have` were bought but did not come with the text.

        Where `have` may or may not count a memory, it does not: to skip too many costs nothing, and to skip too few
        sells a segment twice.
        """
        if not have:
            return 0
        counts_memory = have >= len(self.memory) and self.relevant == len(self.memory)
        return max(0, have - len(self.memory) + (0 if counts_memory else len(self.foreign)))
