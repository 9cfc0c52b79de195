"""Moved to `device`."""

from dap.systems.device import keep_freed_memory

__all__ = ["keep_freed_memory"]
