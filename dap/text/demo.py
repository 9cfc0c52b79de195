"""A text to try DaP on, which every installation has: the documentation that ships with Python."""

import importlib
import inspect
import re
from collections.abc import Iterator
from pydoc_data.topics import topics

_MODULES = """argparse asyncio builtins codecs collections configparser csv dataclasses datetime decimal difflib doctest
email.message enum fractions ftplib functools gzip http.client imaplib inspect io ipaddress itertools json logging
logging.handlers mailbox math optparse os pathlib pickle pickletools queue random re shutil smtplib socket statistics
subprocess sys tarfile tempfile textwrap threading traceback typing unittest urllib.parse urllib.request
xml.etree.ElementTree xmlrpc.client zipfile""".split()  # noqa: SIM905


def _docstrings() -> Iterator[str]:
    for module in map(importlib.import_module, _MODULES):
        members = [each for name, each in vars(module).items() if callable(each) and not name.startswith("_")]
        methods = [each for member in members if inspect.isclass(member) for each in vars(member).values()]
        documented = (each.__doc__ for each in (module, *members, *filter(callable, methods)))
        yield from (inspect.cleandoc(text) for text in documented if isinstance(text, str))


def sentences() -> list[str]:
    """The distinct sentences of its prose, without code or tables."""
    paragraphs = (each for text in (*topics.values(), *_docstrings()) for each in text.split("\n\n"))
    prose = (" ".join(each.split()) for each in paragraphs if each[:1].isupper())
    split = (sentence for paragraph in prose for sentence in re.split(r"(?<=[a-z)\"][.?]) (?=[A-Z])", paragraph))
    return list(dict.fromkeys(sentence for sentence in split if sentence.endswith(".") and len(sentence) < 250))
