"""Choosing the processor and the precision that it is fast at, and making do with its memory."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from dap.errors import DapError

T = TypeVar("T")
DEVICE_HELP = "cpu, cuda, cuda:N or mps (default: a CUDA GPU if there is one)"
_SIGNS_OF_NO_MEMORY = (
    "out of memory",
    "allocate memory",
    "bad_alloc",
    "cublas_status_alloc_failed",
    "not enough memory",  # these three are Windows's
    "bad allocation",
    "paging file is too small",
    "invalid buffer size",  # mps's, for one tensor that is too large
)


def device_name(name: str) -> str:
    """The name, if it has the form of a device's. As the type of a flag, it refuses a slip before any work."""
    if not re.fullmatch(r"cpu|mps|cuda(:(0|[1-9][0-9]*))?", name):
        raise DapError(f"{name!r} is not a device; give cpu, cuda, a GPU's number as in cuda:1, or mps")
    return name


def choose_device(name: str | None = None) -> str:
    """The device named, if torch can run on it here; without a name, a CUDA GPU where there is one."""
    import torch

    if name == "cpu" or (name is None and not torch.cuda.is_available()):
        return "cpu"
    name = device_name(name or "cuda")
    found = ["cpu", *(f"cuda:{number}" for number in range(torch.cuda.device_count()))]
    if torch.backends.mps.is_available():
        found.append("mps")
    if ("cuda:0" if name == "cuda" else name) not in found:
        raise DapError(f"torch finds no device {name} on this machine; choose from {', '.join(found)}")
    try:
        # torch lists a GPU that it has no kernels for, warns at length, and fails at the first sum.
        with enough_memory(), warnings.catch_warnings(action="ignore"):
            torch.ones(2, device=name).sum().item()
    except RuntimeError as error:
        reason = str(error).partition("\n")[0]
        raise DapError(
            f"torch {torch.__version__} cannot run on {name} ({reason}); "
            "install a build of torch that supports this GPU, or give ⟦device=cpu⟧"
        ) from error
    return name


def fast_precision(device: str) -> str:
    """bfloat16 only where it beats float32. Never float16, in which T5 overflows."""
    import torch

    has = torch.cpu.get_capabilities()
    if device == "cpu":
        # Some virtual machines hide a Xeon's AMX, and its AVX-512 alone multiplies bfloat16 more slowly than float32.
        faster = has.get("amx_bf16", False) or (has.get("avx512_bf16", False) and "Intel" not in has["cpu_name"])
    elif device == "mps":
        faster = "M1" not in has["cpu_name"]  # which only emulates it
    else:
        with torch.cuda.device(device):
            faster = torch.cuda.is_bf16_supported(including_emulation=False)
    return "bfloat16" if faster else "float32"


@contextmanager
def repeatable(device: str) -> Iterator[None]:
    """Within the block a seed fixes what training gives. By default a CUDA GPU adds gradients in any order."""
    import torch
    from torch.nn.attention import SDPBackend, sdpa_kernel

    if not device.startswith("cuda") or torch.are_deterministic_algorithms_enabled():
        yield
        return
    # A model with an operation that cannot be repeated still trains. In this mode fused attention is such a one.
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        with sdpa_kernel(SDPBackend.MATH):
            yield
    finally:
        torch.use_deterministic_algorithms(False)


def _lacks_memory(error: Exception) -> bool:
    """torch reports a failed CPU allocation as a plain RuntimeError."""
    return isinstance(error, MemoryError) or any(sign in str(error).lower() for sign in _SIGNS_OF_NO_MEMORY)


@contextmanager
def enough_memory() -> Iterator[None]:
    """Turns a lack of memory into one line."""
    try:
        yield
    except (MemoryError, RuntimeError, OSError) as error:
        if not _lacks_memory(error):
            raise
        if re.search("cuda|mps|buffer size", str(error).lower()):
            raise DapError("the GPU is out of memory; free it, or choose a smaller model or ⟦device=cpu⟧") from error
        raise DapError("out of memory; free some and run the same command again, which keeps what is done") from error


def shrinking(work: Callable[[int], T], size: int) -> tuple[T, int]:
    """`work(size)`, with the size halved for as long as memory runs out. Returns the size that fitted as well."""
    with enough_memory():
        while True:
            try:
                return work(size), size
            except (MemoryError, RuntimeError) as error:
                if size == 1 or not _lacks_memory(error):
                    raise
            size //= 2  # past the handler, whose traceback holds the failed attempt's tensors
