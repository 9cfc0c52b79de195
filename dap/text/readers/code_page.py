"""Catching Cyrillic, Polish or Chinese text that passed for Windows-1252, as almost any bytes do."""

from dap.errors import DapError
from dap.text.languages import base_language
from dap.text.readers.decoding import ADVICE
from dap.text.readers.document import Document


def check_code_page(document: Document, language: str) -> None:
    """Refuse a file that was read as Windows-1252 if that lacks the letters of its language."""
    if not document.code_page_assumed:
        return
    from babel import Locale, localedata

    if localedata.exists(code := base_language(language)):
        locale = Locale(code)
        names = "".join([*locale.months["format"]["wide"].values(), *locale.days["format"]["wide"].values()])
        if any(letter.isalpha() and not letter.encode("cp1252", "ignore") for letter in names):
            raise DapError(f"{document.name} is not UTF-8, and {locale.english_name} is not Windows-1252; {ADVICE}")
