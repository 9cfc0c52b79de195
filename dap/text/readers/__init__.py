"""A file in, segments out. Nothing here loads a model."""

from dap.text.language_check import check_language
from dap.text.readers.document import Unit
from dap.text.readers.files.own_files import is_report
from dap.text.readers.options import ReadOptions
from dap.text.readers.pairs import Parallel, read_lines, read_pairs
from dap.text.readers.text import Text, read_text

__all__ = [
    "Parallel",
    "ReadOptions",
    "Text",
    "Unit",
    "check_language",
    "is_report",
    "read_lines",
    "read_pairs",
    "read_text",
]
