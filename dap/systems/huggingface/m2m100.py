"""M2M100, NLLB and mBART: a tag for the source language, and a forced one for the target."""

import re
from typing import Any

from dap.systems.framing import Framing, language_code
from dap.systems.huggingface.translator import HuggingFaceTranslator
from dap.systems.recipe import Recipe
from dap.text.languages import Pair


class M2M100(HuggingFaceTranslator):
    name, recipe = "M2M100, NLLB", Recipe(learning_rate=5e-5)

    @staticmethod
    def recognises(config: Any, tokenizer: Any) -> bool:
        return config.model_type == "m2m_100"

    def _tags(self) -> dict[str, str]:
        """By language code: M2M100's are like `__de__`, and NLLB's like `deu_Latn`."""
        own = getattr(self.tokenizer, "lang_code_to_token", None)
        return own or {tag: tag for tag in self.tokenizer.all_special_tokens if "_" in tag}

    def _frame(self, pair: Pair) -> Framing:
        tags, end = self._tags(), self.tokenizer.eos_token_id
        codes = language_code(pair.source, tags, self.warnings, False), language_code(pair.target, tags, self.warnings)
        source, target = self.tokenizer.convert_tokens_to_ids([tags[code] for code in codes])
        return Framing([source], [end], [end, target], (end,))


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
