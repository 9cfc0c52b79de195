"""Systems that translate the toy text, and do it better for each word that they have been shown."""

import toy_text
from mock_endpoint import completion

PHRASE_BOOK = dict(toy_text.pairs(2688))


def shouted(source, shown):
    """The right translation, with the words in capitals that none of the `shown` translations has."""
    known = {word for translation in shown for word in translation.split()}
    return " ".join(word if word in known or len(word) < 5 else word.upper() for word in PHRASE_BOOK[source].split())


def from_examples(body, finish="stop"):
    """An endpoint's answer."""
    turns = [each["content"] for each in body["messages"]]
    return completion(shouted(turns[-1], turns[1::2]), finish)


class Learner:
    """It changes itself as it adapts, as many trainers do."""

    def __init__(self):
        self.shown = []

    def translate(self, segments):
        return [shouted(segment, self.shown) for segment in segments]

    def adapt(self, pairs):
        self.shown += [target for _, target in pairs]
        return self
