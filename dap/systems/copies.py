"""Recognising a folder as a copy of a model that has a name."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from dap.errors import DapError
from dap.systems import hub, weights

_DIGESTS = {
    "google-t5/t5-small": "d5136152b13c41e6",
    "google-t5/t5-base": "012ebd8e02146ef7",
    "google/flan-t5-small": "8472461d243dfcbc",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "55b1fa14c5822496",
}


def _digest(folder: Path | None) -> str | None:
    """transformers would apply an adapter that lies beside the weights, which makes another model of them."""
    if folder and weights.files(folder) and not (folder / "adapter_config.json").exists():
        with suppress(OSError, DapError):  # loading it will say what is wrong
            return weights.digest(folder)
    return None


def known_model(model: str, names: Iterable[str] = ()) -> str | None:
    """The name of the model whose weights the folder `model` holds: one of `names`, or else one that DaP has measured.

    The network is not used, so any other of `names` is known only as a folder, or if it has been downloaded.
    """
    if own := _digest(Path(model)):
        for name in (*names, *_DIGESTS):
            if own == (_DIGESTS.get(name) or _digest(Path(name) if Path(name).is_dir() else hub.cached(name))):
                return name
    return None
