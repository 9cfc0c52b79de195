"""The text of a pilot: reading it, checking it, and what it shows."""
