"""Stands in for the translators of the toy text."""

import re
from pathlib import Path

import toy_text
from lxml import etree

GERMAN = dict(toy_text.pairs(2688))


def sources(*files):
    return [each.text for file in files for each in etree.parse(file).iter("{*}source")]


def sentences(segment):
    return re.split(r"(?<=\.) ", segment)


def translate(segment):
    return " ".join(GERMAN[sentence] for sentence in sentences(segment))


def give_back(file, folder="returned", most=None, name=None, edit=None, translation=translate):
    """Translate a batch, or its first segments, into another folder. `edit` then sees each source and target."""
    tree = etree.parse(file)
    for target in list(tree.iter("{*}target"))[:most]:
        target.text = translation(target.getprevious().text)
        if edit:
            edit(target.getprevious(), target)
    Path(folder).mkdir(exist_ok=True)
    tree.write(Path(folder, name or Path(file).name), encoding="utf-8")


def give_all_back(batches, folder, marked):
    """As the files that they were or, without DaP's marks, as one memory."""
    files = sorted(Path(batches).glob("*.xlf"))
    if marked:
        for file in files:
            give_back(file, folder)
    else:
        toy_text.write_pairs(Path(folder, "tm.tsv"), [(each, GERMAN[each]) for each in sources(*files)])


def segment(source, target):
    """As a CAT tool splits a unit into sentences."""
    split = etree.Element(source.tag.replace("source", "seg-source"))
    source.addnext(split)
    for parent, text in ((split, source.text), (target, target.text)):
        parent.text = None
        for number, sentence in enumerate(sentences(text)):
            mark = etree.SubElement(parent, source.tag.replace("source", "mrk"), mtype="seg", mid=str(number))
            mark.text, mark.tail = sentence, " "
