"""Scores of translations: a file for each metric."""
