"""Reading OPUS's Moses archives: a zip with one UTF-8 file per language, aligned line by line."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from itertools import zip_longest
from typing import IO

from dap.errors import DapError
from dap.text.corpora.opus import Bitext

_ADVICE = "run the command again, or give another --mirror"


def read_pairs(file: IO[bytes], bitext: Bitext) -> Iterator[tuple[str, str]]:
    """Source and target lines as they stand, streamed without unpacking the archive."""
    try:
        with zipfile.ZipFile(file) as archive:
            for name in (bitext.source_file, bitext.target_file):
                if name not in archive.namelist():
                    raise DapError(f"{bitext.url} does not hold {name}; {_ADVICE}")
            with _lines(archive, bitext.source_file) as sources, _lines(archive, bitext.target_file) as targets:
                for source, target in zip_longest(sources, targets):
                    if source is None or target is None:
                        raise DapError(f"the two languages in {bitext.url} have unequal numbers of lines; {_ADVICE}")
                    yield source, target
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise DapError(f"{bitext.url} is not a sound zip archive ({error}); {_ADVICE}") from error


def _lines(archive: zipfile.ZipFile, name: str) -> IO[str]:
    # Only a line feed ends a line: a stray carriage return would shift one language against the other.
    return io.TextIOWrapper(archive.open(name), encoding="utf-8-sig", errors="replace", newline="\n")
