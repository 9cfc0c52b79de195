"""mBART and mBART-50, which are tagged much as M2M100 is."""

import re
from typing import Any

from dap.systems.framing import Framing
from dap.systems.huggingface.m2m100 import M2M100
from dap.systems.recipe import Recipe
from dap.text.languages import Pair


class MBart(M2M100):
    name, recipe = "mBART", Recipe(learning_rate=3e-5)

    @staticmethod
    def recognises(config: Any, tokenizer: Any) -> bool:
        return config.model_type == "mbart"

    def _tags(self) -> dict[str, str]:
        """In `en_XX` and `ar_AR` the second part is no region."""
        tags = getattr(self.tokenizer, "lang_code_to_id", None) or super()._tags()
        return {re.sub("_(XX|AR)$", "", tag): tag for tag in tags}

    def _frame(self, pair: Pair) -> Framing:
        framing = super()._frame(pair)
        if type(self.tokenizer).__name__ == "MBartTokenizer":  # the first mBART has its tag after the source
            return Framing([], framing.after + framing.before, framing.start[1:], framing.ends)
        return framing


FAMILY = MBart
