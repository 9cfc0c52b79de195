"""The settings that say which text to read, and how."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator

from dap.project.fields import Settings, setting
from dap.project.values import Files, Languages
from dap.text.languages import Pair

if TYPE_CHECKING:
    from dap.text.readers import ReadOptions

Column = Annotated[str, BeforeValidator(lambda given: str(given) if isinstance(given, int) else given)]


class Reading(Settings):
    """Reading files"""

    format: str | None = setting("The format, where a file's name misleads, such as csv, tmx or text.", shown="NAME")
    encoding: str | None = setting(
        "The encoding, where it is not UTF-8, UTF-16 or Windows-1252, such as cp1250.", shown="NAME"
    )
    source_column: Column | None = setting(
        "The column of a table that holds the source text: a name, or a number from 1.", shown="COLUMN"
    )
    target_column: Column | None = setting(
        "The column of a table that holds the translations: a name, or a number from 1.", shown="COLUMN"
    )
    sheet: str | None = setting("The one sheet of a workbook to read.", shown="NAME")
    split: Literal["sentences", "none"] | None = setting(
        "Whether to split text into sentences, or to keep lines and paragraphs whole. By default DaP splits "
        "documents, and plain text that holds paragraphs."
    )

    def read_options(self, pair: Pair | None) -> "ReadOptions":
        from dap.text.readers import ReadOptions

        return ReadOptions(pair, **self.given(Reading))


class Source(Settings):
    """The text"""

    files: Files = setting(
        "Files or folders of source text, or - for standard input. Memories and returned batches may be among them.",
        (),
        "FILE",
    )
    segments: Any = setting(
        "The text in place of files: strings, or pairs where they are translated.", key=False, flag=False
    )
    pair: Languages = setting("The source and the target language, like en-de.", key=False)
    targets: Path | None = setting(
        "The translations of the last file so far, aligned with it by line.", shown="FILE", key=False
    )
