"""Choosing the processor and the precision that it is fast at, and making do with its memory."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from dap.errors import DapError

T = TypeVar("T")
_SIGNS_OF_NO_MEMORY = ("out of memory", "allocate memory", "bad_alloc", "cublas_status_alloc_failed")


def device_name(name: str) -> str:
    """The name, if it has the form of a device's. As the type of a flag, it refuses a slip before any work."""
    if not re.fullmatch(r"cpu|cuda(:(0|[1-9][0-9]*))?", name):
        raise DapError(f"{name!r} is not a device; give cpu, cuda, or a GPU's number as in cuda:1")
    return name


def choose_device(name: str | None = None) -> str:
    """The device named, if this machine has it; without a name, a GPU where there is one."""
    import torch

    if name is None:
        return "cuda" if torch.cuda.is_available() else "cpu"
    if device_name(name) != "cpu" and int(name.partition(":")[2] or 0) >= (found := torch.cuda.device_count()):
        choices = ", ".join(["cpu", *(f"cuda:{number}" for number in range(found))])
        raise DapError(f"torch finds no device {name} on this machine; choose from {choices}")
    return name


def fast_precision(device: str) -> str:
    """bfloat16 only where it beats float32. Never float16, in which T5 overflows."""
    import torch

    if device != "cpu":
        with torch.cuda.device(device):
            faster = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        # Some virtual machines hide a Xeon's AMX, and its AVX-512 alone multiplies bfloat16 more slowly than float32.
        has = torch.cpu.get_capabilities()
        faster = has.get("amx_bf16", False) or (has.get("avx512_bf16", False) and "Intel" not in has["cpu_name"])
    return "bfloat16" if faster else "float32"


def _lacks_memory(error: Exception) -> bool:
    """torch reports a failed CPU allocation as a plain RuntimeError."""
    return isinstance(error, MemoryError) or any(sign in str(error).lower() for sign in _SIGNS_OF_NO_MEMORY)


@contextmanager
def enough_memory() -> Iterator[None]:
    """Turns a lack of memory into one line."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if not _lacks_memory(error):
            raise
        if "cuda" in str(error).lower():
            raise DapError("the GPU is out of memory; free it, or choose a smaller model or --device cpu") from error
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
