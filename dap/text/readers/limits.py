"""How much DaP reads. docs/inputs.md states the same numbers."""

FILE_BYTES = 4 * 10**9
UNPACKED_BYTES = 2 * 10**9
IN_MEMORY_BYTES = 200 * 10**6  # for the formats that are parsed whole
REPEATED_BYTES = 500 * 10**6  # of a workbook, which stores equal cells once
NESTING = 100
ENTRIES_PER_FILE = 10_000_000
SEGMENT_CHARACTERS = 100_000
LINE_CHARACTERS = 1_000_000
PDF_PAGES = 20_000
