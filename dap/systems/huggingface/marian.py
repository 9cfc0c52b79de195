"""Marian (OPUS-MT): made for one pair, or told its target language by a tag like `>>deu<<`."""

from typing import Any

import pycountry

from dap.errors import DapError
from dap.systems.framing import Framing, language_code
from dap.systems.huggingface.translator import HuggingFaceTranslator
from dap.systems.recipe import Recipe
from dap.text.languages import Pair, nearest, standard_language


def _is_one_language(code: str) -> bool:
    """Not a group, such as `gem`, `mul` or `ROMANCE`."""
    base = standard_language(code)
    language = pycountry.languages.get(**{"alpha_2" if len(base) == 2 else "alpha_3": base})
    return language is not None and language.scope != "S" and code not in ("sh", "hbs")


class Marian(HuggingFaceTranslator):
    name, recipe = "Marian", Recipe(learning_rate=5e-5)
    _targets_go_as = "text_target"  # they have a SentencePiece model of their own

    @staticmethod
    def recognises(config: Any, tokenizer: Any) -> bool:
        return config.model_type == "marian"

    def _frame(self, pair: Pair) -> Framing:
        tokenizer, config = self.tokenizer, self.config
        self._check(pair, tokenizer.source_lang, target=False)
        if codes := [tag.strip("<>") for tag in tokenizer.supported_language_codes]:
            tags = [f">>{language_code(pair.target, codes, self.warnings)}<<"]
        else:
            tags = []
            self._check(pair, tokenizer.target_lang, target=True)
        before, end = tokenizer.convert_tokens_to_ids(tags), tokenizer.eos_token_id
        return Framing(before, [end], [config.decoder_start_token_id], (end,), "".join(tags), (config.pad_token_id,))

    def _check(self, pair: Pair, stated: str | None, target: bool) -> None:
        """`stated` is what the tokenizer says of that side: a language, several joined by +, a group, or nothing."""
        wanted, codes = pair.target if target else pair.source, stated.split("+") if stated else []
        if nearest(wanted, codes):
            language_code(wanted, codes, self.warnings, target)
        elif codes and all(map(_is_one_language, codes)):
            own = f"{self.tokenizer.source_lang}-{self.tokenizer.target_lang}"
            raise DapError(f"this Marian model translates {own}, not {pair}; check ⟦pair⟧ and ⟦model⟧")
        elif codes:
            self.warnings.append(f"DaP cannot tell whether the model's languages, {stated}, include {wanted}.")

    def _adjust(self) -> None:
        # The positions are sines, and are not saved with a model; but loading one makes every weight trainable.
        for stack in (self.model.get_encoder(), self.model.get_decoder()):
            stack.embed_positions.requires_grad_(False)
