"""The string files of software."""
