"""Adapting a system and scoring it, written once. Measuring, rehearsing and proving are all trials."""
