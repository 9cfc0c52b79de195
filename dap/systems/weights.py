"""What a folder's weights are, found without loading them."""

import hashlib
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from dap.errors import DapError

_LONGEST_HEADER = 10**8  # bytes, as the format says
_PIECES = 16  # read of each tensor, evenly spread
_PIECE_BYTES = 1024
_UNUSED = "EncDecAttention.relative_attention_bias.weight"  # in T5's published files; transformers drops it


class _Tensor(NamedTuple):
    start: int  # in its file, in bytes
    size: int
    parameters: int


def files(folder: Path) -> list[Path]:
    """Without hidden ones, such as the `._model.safetensors` in which macOS keeps a file's attributes."""
    return sorted(folder.glob("[!.]*.safetensors")) or sorted(folder.glob("pytorch_model*.bin"))


def _tensors(path: Path) -> Iterator[_Tensor]:
    """From the header of a safetensors file. A pickled one is not opened, and counts as one float32 tensor."""
    size = path.stat().st_size
    if path.suffix == ".bin":
        yield _Tensor(0, size, size // 4)
        return
    try:
        with path.open("rb") as file:
            length = min(int.from_bytes(file.read(8), "little"), _LONGEST_HEADER)
            header = json.loads(file.read(length))
        for name, entry in header.items():
            if name != "__metadata__" and not name.endswith(_UNUSED):
                start, stop = entry["data_offsets"]
                yield _Tensor(8 + length + start, stop - start, math.prod(entry["shape"]))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DapError(f"{path} is not a whole safetensors file; save or download it again") from error


def _sample(file: IO[bytes], tensor: _Tensor) -> bytes:
    sha = hashlib.sha256(str(tensor.size).encode())
    stride = max(_PIECE_BYTES, tensor.size // _PIECES)
    for at in range(0, tensor.size, stride):
        file.seek(tensor.start + at)
        sha.update(file.read(min(_PIECE_BYTES, tensor.size - at)))
    return sha.digest()


def parameters(folder: Path) -> int:
    return sum(tensor.parameters for path in files(folder) for tensor in _tensors(path))


def digest(folder: Path) -> str:
    """Of samples of every tensor. Names, order, shards and tied copies do not count, so saving again keeps it."""
    samples = set()
    for path in files(folder):
        with path.open("rb") as file:
            samples |= {_sample(file, tensor) for tensor in _tensors(path)}
    return hashlib.sha256(b"".join(sorted(samples))).hexdigest()[:16]
