"""Which files are opened, and which of them are source text."""
