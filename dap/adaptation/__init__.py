"""A system and translated pairs in, a better system out: a file for each way."""
