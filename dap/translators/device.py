"""Choosing the processor and the precision that it is fast at."""

import torch


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def fast_precision(device: str) -> str:
    """bfloat16 only where it beats float32. Never float16, in which T5 overflows."""
    if device == "cuda":
        faster = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        # Some virtual machines hide a Xeon's AMX, and its AVX-512 alone multiplies bfloat16 more slowly than float32.
        has = torch.cpu.get_capabilities()
        faster = has.get("amx_bf16", False) or (has.get("avx512_bf16", False) and "Intel" not in has["cpu_name"])
    return "bfloat16" if faster else "float32"
