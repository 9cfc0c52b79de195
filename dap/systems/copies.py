"""Moved to `hub`."""

from dap.systems.hub import known_model

__all__ = ["known_model"]
