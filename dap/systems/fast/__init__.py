"""Faster ways to do the same arithmetic on a CPU."""
