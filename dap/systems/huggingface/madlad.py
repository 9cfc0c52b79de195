"""MADLAD-400: a T5 that is told its target language by a tag, as in `<2pt> I love pizza!`."""

import re
from typing import Any

from dap.systems.framing import Framing, language_code
from dap.systems.huggingface.t5 import T5
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

_TAG = re.compile(r"<2([a-z]{2,3}(?:_\w+)?)>")  # other tags name a script, a region or a task alone


class Madlad(T5):
    name, recipe = "MADLAD-400", Recipe(learning_rate=1e-4)

    @staticmethod
    def recognises(config: Any, tokenizer: Any) -> bool:
        return config.model_type == "t5" and tokenizer.convert_tokens_to_ids("<2en>") != tokenizer.unk_token_id

    def _frame(self, pair: Pair) -> Framing:
        codes = [match[1] for match in map(_TAG.fullmatch, self.tokenizer.get_vocab()) if match]
        language_code(pair.source, codes, self.warnings, target=False)  # it is never told, but must know it
        return self._after(f"<2{language_code(pair.target, codes, self.warnings)}>")


FAMILY = Madlad
