"""Getting pretrained models from the Hugging Face hub or a folder, quietly, with failures as one line."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from dap.errors import DapError
from dap.systems import weights
from dap.systems.device import enough_memory

_PATIENCE = 10  # seconds for the hub's first answer
_SETTINGS = (".json", ".txt", ".model", ".spm", ".jinja")  # configs, tokenizers and chat templates
_FORMATS = ("model*.safetensors", "pytorch_model*.bin")  # the better first
_OWN_FOLDER = re.compile(r"\.|\d+_\w+")  # the top, and a sentence encoder's modules; others hold ONNX and the like
_DIGESTS = {
    "google-t5/t5-small": "d5136152b13c41e6",
    "google-t5/t5-base": "012ebd8e02146ef7",
    "google/flan-t5-small": "8472461d243dfcbc",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "55b1fa14c5822496",
}


class NotPublicError(DapError):
    """The hub is there, and does not give the model."""


def cached(model: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(model, "config.json")
    except ValueError:  # not a hub name; loading it will say so
        return None
    return Path(config).parent if isinstance(config, str) else None


def revision(model: str) -> str | None:
    """What identifies the files that are on this machine, found without loading them; None before a download."""
    if Path(model).is_dir():
        files = sorted(file for file in Path(model).iterdir() if file.is_file())
        return repr([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
    snapshot = cached(model)
    return snapshot.name if snapshot else None


def stored_revision(model: str) -> str:
    """What names the loaded weights on any machine: the hub's commit, or a digest of a folder's."""
    return weights.digest(Path(model)) if Path(model).is_dir() else fetch(model).name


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
            if own == (_DIGESTS.get(name) or _digest(Path(name) if Path(name).is_dir() else cached(name))):
                return name
    return None


def _needed(names: Sequence[str], with_weights: bool) -> list[str]:
    """Many repositories hold the same weights in several formats, of which one is enough."""
    files = [file for file in map(PurePosixPath, names) if _OWN_FOLDER.fullmatch(str(file.parent))]
    needed = [file for file in files if file.suffix in _SETTINGS]
    for folder in {file.parent for file in files} if with_weights else ():
        offers = ([file for file in files if file.parent == folder and file.match(kind)] for kind in _FORMATS)
        needed += next(filter(None, offers), [])
    return sorted(map(str, needed))


def _has_weights(folder: Path) -> bool:
    for name in ("model.safetensors", "pytorch_model.bin"):
        if (folder / name).is_file():
            return True
        if (index := folder / f"{name}.index.json").is_file():
            shards = json.loads(index.read_bytes())["weight_map"].values()
            if all((folder / shard).is_file() for shard in shards):
                return True
    return False


def is_downloaded(model: str) -> bool:
    """With its weights, which a download that was cut off lacks."""
    folder = Path(model) if Path(model).is_dir() else cached(model)
    return folder is not None and _has_weights(folder)


def _failure(model: str, error: BaseException) -> DapError:
    from huggingface_hub import constants, errors

    cannot = f"cannot load the model {model}:"
    if isinstance(error, errors.LocalEntryNotFoundError):
        error = error.__cause__ or error
    if isinstance(error, errors.GatedRepoError):
        page = f"{constants.ENDPOINT}/{model}"
        return DapError(f"{cannot} it is gated; accept its terms at {page}, and log in with 'hf auth login'")
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return NotPublicError(
            f"{cannot} there is no such folder, nor such a model on the hub; check the name, or 'hf auth login' if it "
            "is private"
        )
    if isinstance(error, errors.HfHubHTTPError):
        answered = f"{cannot} {constants.ENDPOINT} answered with status {error.response.status_code}"
        if error.response.status_code in (401, 403):
            return NotPublicError(
                f"{answered}, so it is not public, or your network bars it; check the name, run 'hf auth login' if it "
                "is yours, or give a folder"
            )
        return DapError(f"{answered}; try later, or give a folder")
    if isinstance(error, OSError) and error.strerror and not isinstance(error, ConnectionError):
        remedy = f"check {constants.HF_HUB_CACHE}, or move it with HF_HUB_CACHE"
        return DapError(f"{cannot} its download failed ({error.strerror}); {remedy}")
    hindrance = "HF_HUB_OFFLINE is set" if constants.HF_HUB_OFFLINE else f"{constants.ENDPOINT} cannot be reached"
    return DapError(
        f"{cannot} it has not been downloaded, and {hindrance}; go online once, or give a folder that holds it"
    )


@cache
def _snapshot(model: str, with_weights: bool) -> Path:
    """The list of files is asked for once, with no retry, so that being offline shows at once."""
    from huggingface_hub import HfApi, snapshot_download
    from huggingface_hub.utils import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    disable_progress_bars()
    try:
        names = [file.rfilename for file in HfApi().model_info(model, timeout=_PATIENCE).siblings or ()]
        return Path(snapshot_download(model, allow_patterns=_needed(names, with_weights)))
    except Exception as error:  # the hub client's errors and its HTTP library's share no family
        if (snapshot := cached(model)) and (not with_weights or _has_weights(snapshot)):
            return snapshot
        raise _failure(model, error) from error


def fetch(model: str, with_weights: bool = True) -> Path:
    """The folder that holds the model, after any download. Given a name, transformers could fetch weights twice."""
    return Path(model) if Path(model).is_dir() else _snapshot(model, with_weights)


def first_line(error: BaseException) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0]


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Around the reading of a model's files."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
    try:
        with enough_memory():
            yield
    except DapError:
        raise
    except Exception as error:  # transformers, safetensors and tokenizers share no exception family
        reason = first_line(error)[:200]
        raise DapError(f"cannot load the model {model} ({reason}); check that its files are whole") from error


def read_tokenizer(model: str, folder: Path, **settings: Any) -> Any:
    """Without its files, transformers makes one that knows no word."""
    from transformers import AutoTokenizer

    with loading(model):
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False, **settings)
        if not tokenizer.chat_template and (file := folder / "chat_template.json").is_file():
            tokenizer.chat_template = json.loads(file.read_bytes())["chat_template"]  # a multimodal model's
    names = {"tokenizer.json", *tokenizer.vocab_files_names.values()} - {"tokenizer_config.json"}
    if tokenizer.vocab_files_names and not any((folder / name).is_file() for name in names):
        raise DapError(f"{model} has no tokenizer; save it beside the weights, as with tokenizer.save_pretrained")
    return tokenizer


def read_model(model: str, architecture: Any, precision: str = "float32", needed: str = "") -> Any:
    """transformers fills a missing weight at random, so one with `needed` in its name is refused.

    By default it would also download kernels for a GPU as the model starts to train, and run their code.
    """
    with loading(model):
        network, report = architecture.from_pretrained(
            fetch(model), dtype=precision, use_kernels=False, output_loading_info=True
        )
    if missing := sorted(name for name in report["missing_keys"] if needed in name):
        raise DapError(
            f"{model} lacks {len(missing):,} of its weights, such as {missing[0]}; save or download it again"
        )
    return network
