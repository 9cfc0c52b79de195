"""Text that was read in a wrong encoding."""

import re

# What UTF-8's bytes after the first look like in Windows-1252 or Latin-1. Sound text has the signs after a letter too.
_ODD = "\x80-\x9f¡-ª¬¯-³µ¶¸-º¼-¿€‚ƒˆ‰ŠŒŽ˜šœžŸ†‡"
_LATER = f"[{_ODD}«»\xad®´·‘’“”„…•–—™‹›]"
_MOJIBAKE = re.compile(
    "(?=[Â-ï\ufffd├√])(?:\ufffd|ï¿½|ï»¿|â[€\x80]|â„¢|â‚¬"
    f"|[ÃÂ][{_ODD}]|(?<![A-Z])[ÃÂ]{_LATER}|(?<=[a-z])Ã |(?<=[a-z] )Ã (?=[a-z])"
    f"|(?<=[a-z])[ÄÅÈ]{_LATER}|(?:[Î-Ñ×-Û]{_LATER}){{2}}|(?:[à-ï]{_LATER}{{2}}){{2}}"
    "|(?<=[a-z])[├√][^\0-\x7f─])"  # the first byte of an accented letter, as a console or an old Mac shows it
)
_SIGN_OF_MOJIBAKE = re.compile("[ÃÂÎÐÑ\ufffd\x80-\x9f¡-ª¬¯±µ¶¸¹¼-¿€‚ƒˆ‰Œ˜™†‡├√]")  # far quicker to look for


def is_mojibake(text: str) -> bool:
    return not text.isascii() and bool(_SIGN_OF_MOJIBAKE.search(text) and _MOJIBAKE.search(text))
