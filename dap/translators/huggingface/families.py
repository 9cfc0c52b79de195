"""How each family of models is told its languages, and the recipe that suits it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import pycountry

from dap.errors import DapError
from dap.text.languages import Pair, base_language
from dap.translators.framing import Framing

# NLLB names the standard variety of these macrolanguages.
_VARIETIES = {"ar": "arb", "az": "azj", "fa": "pes", "lv": "lvs", "mn": "khk", "ms": "zsm", "ne": "npi", "no": "nob"}
_VARIETIES |= {"sq": "als", "sw": "swh", "uz": "uzn"}


def _language(code: str) -> Any:
    base = base_language(code)
    return pycountry.languages.get(**{"alpha_2" if len(base) == 2 else "alpha_3": base})


def _spellings(code: str) -> set[str]:
    base, language = base_language(code), _language(code)
    return {base, _VARIETIES.get(base, base), getattr(language, "alpha_2", base), getattr(language, "alpha_3", base)}


def _choose_tag(code: str, tags: Iterable[str]) -> str:
    """The model's tag for a language: `de` finds `__de__`, `>>deu<<`, `de_DE` or `deu_Latn`."""
    bare = {tag: tag.strip("_<>").lower() for tag in tags}
    same_language = [tag for tag in bare if base_language(bare[tag]) in _spellings(code)]
    region = code.partition("_")[2]
    matches = [tag for tag in same_language if bare[tag].partition("_")[2] == region] or same_language
    if len(matches) == 1:
        return matches[0]
    if matches:
        names = ", ".join(sorted(tag.strip("_<>") for tag in matches))
        raise DapError(f"the model has several codes for {code!r} ({names}); write one of them in --pair")
    raise DapError(f"the model has no language code for {code!r}; check --pair, or choose a model that has one")


def _t5(tokenizer: Any, config: Any, pair: Pair) -> Framing:
    source, target = _language(pair.source), _language(pair.target)
    if source is None or target is None:
        raise DapError(f"{pair} holds an unknown language code; use ISO 639 codes, like en-de")
    tasks = getattr(config, "task_specific_params", None) or {}
    learnt = [name.removeprefix("translation_").replace("_to_", "-") for name in tasks if "translation_" in name]
    warning = None
    if learnt and str(pair.base) not in learnt:
        # Flan-T5 inherits the original's list of tasks but has learnt more; its gated layers tell it apart.
        if not config.is_gated_act:
            raise DapError(f"this T5 model never learnt {pair}; choose one of {', '.join(learnt)}, or another --model")
        warning = f"The model does not list {pair} among the pairs that it has learnt; check its score at size 0."
    prefix = f"translate {source.name.split(' (')[0]} to {target.name.split(' (')[0]}:"
    before = tokenizer(prefix, add_special_tokens=False).input_ids
    return Framing(before, [tokenizer.eos_token_id], [config.decoder_start_token_id], prefix, warning=warning)


def _marian(tokenizer: Any, config: Any, pair: Pair) -> Framing:
    tags = tokenizer.supported_language_codes
    stated = [(tokenizer.source_lang, pair.source)] + ([] if tags else [(tokenizer.target_lang, pair.target)])
    for own, asked in stated:
        # Longer codes may name a group of languages, which cannot be checked here.
        if own and len(own) == 2 and own not in _spellings(asked):
            own_pair = f"{tokenizer.source_lang}-{tokenizer.target_lang}"
            raise DapError(f"this Marian model translates {own_pair}, not {pair}; check --pair and --model")
    tag = [_choose_tag(pair.target, tags)] if tags else []
    before, start = tokenizer.convert_tokens_to_ids(tag), [config.decoder_start_token_id]
    return Framing(before, [tokenizer.eos_token_id], start, "".join(tag), banned=(config.pad_token_id,))


def _multilingual(tokenizer: Any, config: Any, pair: Pair) -> Framing:
    """M2M100, NLLB and mBART: a tag for the source language, and a forced one for the target."""
    if hasattr(tokenizer, "lang_code_to_token"):
        tags = list(tokenizer.lang_code_to_token.values())
    else:
        tags = [tag for tag in getattr(tokenizer, "lang_code_to_id", tokenizer.all_special_tokens) if "_" in tag]
    source, target = tokenizer.convert_tokens_to_ids([_choose_tag(code, tags) for code in (pair.source, pair.target)])
    end = tokenizer.eos_token_id
    if type(tokenizer).__name__ == "MBartTokenizer":  # the first mBART has its tag after the source
        return Framing([], [end, source], [target])
    return Framing([source], [end], [end, target])


@dataclass(frozen=True)
class Family:
    frame: Callable[[Any, Any, Pair], Framing]
    learning_rate: float  # of full fine-tuning


_FAMILIES = {
    "t5": Family(_t5, 5e-4),
    "marian": Family(_marian, 5e-5),
    "m2m_100": Family(_multilingual, 5e-5),  # NLLB has this model type too
    "mbart": Family(_multilingual, 3e-5),
}


def family_of(config: Any) -> Family:
    if config.model_type not in _FAMILIES:
        raise DapError(f"DaP cannot use a {config.model_type} model; choose a T5, Marian, M2M100, NLLB or mBART one")
    return _FAMILIES[config.model_type]
