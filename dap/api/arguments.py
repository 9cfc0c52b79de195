"""The kinds of argument that the Python interface shares."""

import os
from collections.abc import Iterable, Sequence

File = str | os.PathLike[str]
Files = File | Sequence[File]
Segments = Iterable[str | Sequence[str]]  # one that is translated already is a pair of source and translation
