"""Settings for speed that hold for a whole process. The Python interface leaves them alone."""

import ctypes
import os
import platform
from pathlib import Path

_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_LARGE_BUFFER = 2**25  # bytes


def tune_process() -> None:
    """Call it before torch is imported, which reads the variables.

    glibc is to keep small buffers, which the kernel would clear again at every step. If it kept the large ones too,
    a long fine-tuning would fragment its heap by gigabytes. Those come in huge pages instead.
    """
    if "OMP_WAIT_POLICY" not in os.environ:  # by default torch's threads spin so long that a busy machine crawls
        os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "16")  # oneDNN keeps a kernel for each batch size, and decoding never reuses one
    if Path("/sys/kernel/mm/transparent_hugepage").is_dir():
        os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BUFFER)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
