"""Moved to `bench`."""

from bench import apart, clocked, command, lines_file, pairs, timed

__all__ = ["apart", "clocked", "command", "lines_file", "pairs", "timed"]
