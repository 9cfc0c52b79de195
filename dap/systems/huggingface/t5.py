"""T5 and Flan-T5, for which a prefix names the two languages in English, and MADLAD-400."""

import re
from typing import Any

import pycountry

from dap.errors import DapError
from dap.systems.fast.t5 import T5Network
from dap.systems.framing import Framing, language_code
from dap.systems.huggingface.translator import HuggingFaceTranslator
from dap.systems.network import Network
from dap.systems.recipe import Recipe
from dap.text.languages import Pair, base_language, standard_language

_MADLAD_TAG = re.compile(r"<2([a-z]{2,3}(?:_\w+)?)>")  # other tags name a script, a region or a task alone


def _name(code: str) -> str:
    """ISO's name, which is in the prefixes that stored curves were measured with."""
    base = base_language(code)
    language = pycountry.languages.get(**{"alpha_2" if len(base) == 2 else "alpha_3": base})
    if language is None:
        raise DapError(f"{code!r} is an unknown language code; use ISO 639 codes, like en-de")
    return language.name.split(" (")[0]


class T5(HuggingFaceTranslator):
    name, recipe = "T5", Recipe(learning_rate=5e-4)
    padded_tokens = 32_768  # its decoder holds no padding

    @staticmethod
    def recognises(config: Any, tokenizer: Any) -> bool:
        return config.model_type == "t5"

    def _frame(self, pair: Pair) -> Framing:
        prefix = f"translate {_name(pair.source)} to {_name(pair.target)}:"
        source, target = standard_language(pair.source), standard_language(pair.target)
        tasks = getattr(self.config, "task_specific_params", None) or {}
        learnt = [name.removeprefix("translation_").replace("_to_", "-") for name in tasks if "translation_" in name]
        if learnt and f"{source}-{target}" not in learnt:
            # Flan-T5 inherits the original's list of tasks but has learnt more; its gated layers tell it apart.
            if not self.config.is_gated_act:
                choices = ", ".join(learnt)
                raise DapError(f"this T5 model never learnt {pair}; choose one of {choices}, or another ⟦model⟧")
            self.warnings.append(
                f"The model does not list {pair} among the pairs that it has learnt; check its score at size 0."
            )
        language_code(pair.target, [target], self.warnings)  # the prefix can name no script or region
        return self._after(prefix)

    def _after(self, prefix: str) -> Framing:
        end = self.tokenizer.eos_token_id
        return Framing(self._markup_tokens(prefix), [end], [self.config.decoder_start_token_id], (end,), prefix)

    def _network(self, model: Any) -> Network:
        return T5Network(model)


class Madlad(T5):
    """A T5 that is told its target language by a tag, as in `<2pt> I love pizza!`."""

    name, recipe = "MADLAD-400", Recipe(learning_rate=1e-4)

    @staticmethod
    def recognises(config: Any, tokenizer: Any) -> bool:
        return config.model_type == "t5" and tokenizer.convert_tokens_to_ids("<2en>") != tokenizer.unk_token_id

    def _frame(self, pair: Pair) -> Framing:
        codes = [match[1] for match in map(_MADLAD_TAG.fullmatch, self.tokenizer.get_vocab()) if match]
        language_code(pair.source, codes, self.warnings, target=False)  # it is never told, but must know it
        return self._after(f"<2{language_code(pair.target, codes, self.warnings)}>")
