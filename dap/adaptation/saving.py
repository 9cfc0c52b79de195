"""A fine-tuned model as a folder that stock transformers or peft loads, written whole or not at all."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dap.errors import DapError
from dap.storage.destinations import check_destination
from dap.storage.writing import write_bytes, write_json
from dap.systems.recipe import Recipe


def check_new_folder(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise DapError(f"{out} exists, and nothing is overwritten; choose another ⟦out⟧")
    if out.resolve() == Path.cwd() or os.path.ismount(out.resolve()):
        raise DapError(f"⟦out⟧ cannot be {out} itself; name a new folder inside it")
    check_destination("⟦out⟧", out.resolve().with_name(uuid.uuid4().hex))


@contextmanager
def new_folder(out: Path, files: Mapping[str, bytes]) -> Iterator[Path]:
    """Yields a hidden folder with these files, which takes the name `out` once the block has written the rest."""
    from safetensors import SafetensorError

    temporary = out.resolve().with_name(f".{uuid.uuid4().hex[:12]}.part")
    try:
        for name, content in files.items():
            write_bytes(temporary / name, content)
        yield temporary
        for path in filter(Path.is_file, temporary.iterdir()):
            with path.open("rb+") as file:
                os.fsync(file.fileno())
    except BaseException as error:
        shutil.rmtree(temporary, ignore_errors=True)
        if isinstance(error, OSError | SafetensorError):
            raise DapError(f"cannot write {out}: {error}; free some space or choose another place") from error
        raise
    try:
        if out.is_dir():
            out.resolve().rmdir()  # which fails unless it is still empty
        temporary.rename(out.resolve())
    except OSError as error:
        raise DapError(f"{out} was taken meanwhile, so the work is in {temporary}; rename that") from error


def _generation(translator: Any, recipe: Recipe) -> Any:
    """The search that was scored. It states the defaults too, as transformers fills any gap from the base model's."""
    from transformers import GenerationConfig

    framing, padding = translator.framing, translator.tokenizer.pad_token_id
    settings = GenerationConfig(
        do_sample=False,
        num_beams=recipe.beam,
        repetition_penalty=1.0,
        length_penalty=1.0,
        no_repeat_ngram_size=0,
        min_length=0,
        max_new_tokens=translator.limit(recipe.max_tokens) + len(framing.start) - 1,
        eos_token_id=list(framing.ends),
        pad_token_id=framing.ends[0] if padding is None else padding,
        suppress_tokens=list(framing.banned) or None,
    )
    if translator.config.is_encoder_decoder:
        settings.decoder_start_token_id, settings.forced_bos_token_id = [*framing.start, None][:2]
    return settings


def _source_language(translator: Any) -> str | None:
    """The code that a multilingual tokenizer tags the source with."""
    tokenizer, framing = translator.tokenizer, translator.framing
    if not hasattr(tokenizer, "src_lang"):
        return None
    [tag] = tokenizer.convert_ids_to_tokens(framing.before or framing.after[-1:])
    return tag.strip("_")


def _loading(translator: Any, recipe: Recipe, base: str | None) -> list[str]:
    architecture, language = type(translator.model).__name__, _source_language(translator)
    dtype = str(translator.model.dtype).removeprefix("torch.")
    lines = [f"from transformers import AutoTokenizer, GenerationConfig, {architecture}"]
    if recipe.method == "lora" and base is None:
        lines += [
            "from peft import PeftModel\n",
            "model = PeftModel.from_pretrained(model, folder)  # the one you gave",
        ]
    elif recipe.method == "lora":
        lines += [
            "from peft import PeftConfig, PeftModel\n",
            "base = PeftConfig.from_pretrained(folder).base_model_name_or_path",
            f"model = PeftModel.from_pretrained({architecture}.from_pretrained(base, dtype={dtype!r}), folder)",
        ]
    else:
        lines += [f"\nmodel = {architecture}.from_pretrained(folder, dtype={dtype!r})"]
    tagged = f", src_lang={language!r}" if language else ""
    return [*lines, f"tokenizer = AutoTokenizer.from_pretrained(folder{tagged})"]


def _example(translator: Any, recipe: Recipe, base: str | None) -> str:
    """Code that gives, in stock libraries, the translations that were scored."""
    lines = [*_loading(translator, recipe, base), "search = GenerationConfig.from_pretrained(folder)"]
    if translator.config.is_encoder_decoder:
        prefix = f"{translator.framing.prefix + ' '!r} + " if translator.framing.prefix else ""
        given, answer = f"{prefix}text", f"output[{len(translator.framing.start)}:]"
    else:
        settings = ", ".join(f"{name}={value!r}" for name, value in translator.template_settings.items())
        if "strftime_now" in translator.tokenizer.get_chat_template():
            settings += ", strftime_now=lambda _: '01 Jan 2025'"  # the date that it was trained with
        cue = f" + {translator.cue!r}" if translator.cue else ""
        settings = f"tokenize=False, add_generation_prompt=True, {settings}"
        lines += [
            f"turns = {translator.messages('{text}')!r}",
            f"prompt = tokenizer.apply_chat_template(turns, {settings}){cue}",
        ]
        given, answer = "prompt.replace('{text}', text), add_special_tokens=False", "output[len(inputs.input_ids[0]):]"
    lines += [
        "\ndef translate(text):",
        f"    inputs = tokenizer({given}, return_tensors='pt', return_token_type_ids=False)",
        "    [output] = model.generate(**inputs, generation_config=search)",
        f"    return tokenizer.decode({answer}, skip_special_tokens=True).strip()",
    ]
    return "\n".join(lines)


def save(translator: Any, recipe: Recipe, base: str | None, folder: Path) -> str | None:
    """Returns the code that loads it; None for a model from scratch. `base` is None where it has no lasting name."""
    translator.save(folder)
    if not hasattr(translator, "tokenizer"):
        return None
    _generation(translator, recipe).save_pretrained(folder)
    if (adapter := folder / "adapter_config.json").exists():
        write_json(adapter, json.loads(adapter.read_bytes()) | {"base_model_name_or_path": base})
    return _example(translator, recipe, base)
