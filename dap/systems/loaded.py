"""A model that a program has loaded already."""

import copy
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dap.errors import DapError


def _model_and_tokenizer(given: Any) -> tuple[Any, Any]:
    """In either order, or from a pipeline."""
    parts = (
        given if isinstance(given, tuple | list) else [getattr(given, name, None) for name in ("model", "tokenizer")]
    )
    saveable = sorted(
        (part for part in parts if hasattr(part, "save_pretrained")), key=lambda it: hasattr(it, "decode")
    )
    if [hasattr(part, "state_dict") for part in saveable] != [True, False]:
        raise DapError("give the model as a name, a folder, or loaded with its tokenizer: model=(model, tokenizer)")
    if getattr(saveable[0], "peft_config", None):
        raise DapError("the model has an adapter; give it merged, as peft's merge_and_unload() returns it")
    return saveable[0], saveable[1]


@contextmanager
def model_files(given: Any) -> Iterator[str | None]:
    """The name or folder of a model. A loaded one is saved to a temporary folder, so nothing can change it."""
    if given is None or isinstance(given, str | os.PathLike):
        yield None if given is None else os.fspath(given)
        return
    from dap.systems import hub

    model, tokenizer = _model_and_tokenizer(given)
    twin = copy.copy(model)  # it shares the weights, and has its own of the settings that saving writes to
    for name in ("config", "generation_config"):
        setattr(twin, name, copy.deepcopy(getattr(model, name, None)))
    with tempfile.TemporaryDirectory(prefix="dap-") as temporary:
        folder = Path(temporary, "loaded-model")
        with hub.loading("that was given"):
            twin.save_pretrained(folder)
            tokenizer.save_pretrained(folder)
        yield str(folder)
