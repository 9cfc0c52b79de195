"""Whatever happens to a purchase, no sentence is sold twice, and `spent` is the sum of the orders."""

import shutil
import tempfile

import toy_text
import vendor
from buyer import Buyer
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

SENTENCES = toy_text.sources(600)


def shout(source, _):
    source.text = source.text.upper()


def draft(_, target):
    target.set("state", "needs-review-translation")


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.buyer, self.renames = Buyer(tempfile.mkdtemp()), 0
        self.names, self.target, self.split = {"farm": "farm", "town": "town"}, "de", "none"
        self.sentences = {"farm": SENTENCES[:48], "town": SENTENCES[40:88]}  # they share eight
        self.unused, self.per_line = SENTENCES[88:], 1
        self.sold, self.batches = [], []

    def save(self):
        for folder, own in self.sentences.items():
            lines = [" ".join(own[at : at + self.per_line]) for at in range(0, len(own), self.per_line)]
            self.buyer.write(f"{folder}/text.txt", lines)
        tables = {name: f'files = "{folder}"\nsplit = "{self.split}"' for folder, name in self.names.items()}
        self.buyer.configure(targets=[self.target], **tables)

    @initialize(per_line=st.sampled_from([1, 2]))
    def start(self, per_line):
        self.per_line = per_line
        self.save()
        self.order(5)

    @rule(size=st.integers(1, 12))
    def order(self, size):
        files = self.buyer.order(size, tested=2)
        self.batches += files
        self.sold += [sentence for source in vendor.sources(*files) for sentence in vendor.sentences(source)]

    @rule(
        which=st.integers(0, 20),
        most=st.none() | st.integers(1, 4),
        edit=st.sampled_from([None, shout, draft, vendor.segment]),
        name=st.sampled_from([None, "done.xlf"]),
    )
    def give_back(self, which, most, edit, name):
        self.buyer.give_back(self.batches[which % len(self.batches)], most=most, edit=edit, name=name)

    @rule()
    def reissue(self):
        files = self.buyer.reissue()
        self.batches += files

    @rule(folder=st.sampled_from(["farm", "town"]), dropped=st.integers(0, 3), added=st.integers(0, 9))
    def edit_text(self, folder, dropped, added):
        self.sentences[folder] = self.unused[:added] + self.sentences[folder][dropped:]
        self.unused = self.unused[added:]
        self.save()

    @rule(per_line=st.integers(1, 3), split=st.sampled_from(["none", "sentences"]))
    def cut_anew(self, per_line, split):
        self.per_line, self.split = per_line, split
        self.save()

    @rule(what=st.sampled_from(["plan", "domain", "language"]))
    def rename(self, what):
        self.renames += 1
        if what == "plan":
            self.buyer.plan = self.buyer.plan.rename(self.buyer.folder / f"plan-{self.renames}.toml")
        elif what == "domain":
            self.names["farm"] = f"barn{self.renames}"
        else:
            self.target = "de-DE" if self.target == "de" else "de"
        self.save()

    @precondition(lambda self: "town" in self.names)
    @rule()
    def drop_a_domain(self):
        del self.names["town"]
        self.save()

    @rule()
    def sync(self):
        order = min(self.buyer.folder.glob("*.orders/*.json"))
        shutil.copy(order, order.with_stem(f"{order.stem} (1)"))

    @invariant()
    def the_books_are_exact(self):
        books = self.buyer.books()
        offered = [each for own in books.accounts for each in own.text.untranslated if each not in own.barred]
        assert len(set(self.sold)) == len(self.sold)
        assert set(self.sold).isdisjoint(sentence for each in offered for sentence in vendor.sentences(each))
        assert books.totals().spent == sum(len(sentence.split()) for sentence in self.sold)
        assert all(vendor.translate(a) == b for own in books.accounts for a, b in own.returned.items())

    def teardown(self):
        shutil.rmtree(self.buyer.folder)


TestHistory = History.TestCase
TestHistory.settings = settings(derandomize=True, database=None, deadline=None, max_examples=20, stateful_step_count=12)
