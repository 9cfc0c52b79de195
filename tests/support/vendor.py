"""Stands in for the translators of the toy text."""

from pathlib import Path

import toy_text
from lxml import etree

GERMAN = dict(toy_text.pairs(2688))


def sources(*files):
    return [each.text for file in files for each in etree.parse(file).iter("{*}source")]


def give_back(file, folder="returned", most=None):
    """Translate a batch, or its first segments, into another folder."""
    tree = etree.parse(file)
    for target in list(tree.iter("{*}target"))[:most]:
        target.text = GERMAN[target.getprevious().text]
    Path(folder).mkdir(exist_ok=True)
    tree.write(Path(folder, Path(file).name), encoding="utf-8")
