"""A small English and German phrase book, as much of it as a test needs."""

import itertools
import random

WHO = {"The farmer": "Der Bauer", "The teacher": "Die Lehrerin", "My brother": "Mein Bruder", "A child": "Ein Kind"}
WHO |= {"The doctor": "Der Arzt", "Our neighbour": "Unser Nachbar", "The woman": "Die Frau", "Nobody": "Niemand"}
DOES = {"sees": "sieht", "buys": "kauft", "paints": "malt", "finds": "findet", "wants": "will", "sells": "verkauft"}
DOES |= {"washes": "wäscht", "hides": "versteckt"}
WHAT = {"the house": "das Haus", "a green table": "einen grünen Tisch", "the old car": "das alte Auto"}
WHAT |= {"a book": "ein Buch", "the small window": "das kleine Fenster", "bread": "Brot", "two chairs": "zwei Stühle"}
WHEN = {"": "", " today": " heute", " in the morning": " am Morgen", " every week": " jede Woche"}
WHEN |= {" when it is raining": ", wenn es regnet", " with great care": " mit großer Sorgfalt"}


def pairs(count, seed=0):
    """Distinct pairs; there are 2,688."""
    chosen = random.Random(seed).sample(list(itertools.product(WHO, DOES, WHAT, WHEN)), count)
    return [(f"{a} {b} {c}{d}.", f"{WHO[a]} {DOES[b]} {WHAT[c]}{WHEN[d]}.") for a, b, c, d in chosen]


def sources(count, seed=0):
    return [source for source, _ in pairs(count, seed)]


def flawed(translations, share, seed=0):
    """As an engine would write them that misspells this share of the words, and at least one in each."""
    generator = random.Random(seed)
    written = []
    for words in map(str.split, translations):
        wrong = {at for at in range(len(words)) if generator.random() < share} or {generator.randrange(len(words))}
        written.append(" ".join(f"{word[0]}e{word[2:]}n" if at in wrong else word for at, word in enumerate(words)))
    return written


def write_pairs(path, rows):
    path.write_text("".join(f"{source}\t{target}\n" for source, target in rows), encoding="utf-8")
    return path
