"""Keeps a plan's books and orders by hand, so that no test of them depends on a forecast."""

from pathlib import Path

import vendor

from dap.purchase import jobs
from dap.purchase.books import read_books
from dap.purchase.settings import read_settings
from dap.selection import random
from dap.selection.candidates import Orders, candidates_of
from dap.selection.partition import Partition
from dap.storage.writing import write_together


class Buyer:
    """A word costs 1."""

    def __init__(self, folder, plan="plan.toml"):
        self.folder, self.plan = Path(folder), Path(folder, plan)
        self.out, self.returned = self.folder / "out", self.folder / "returned"

    def write(self, name, lines):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(lines), encoding="utf-8")

    def configure(self, top="", source="en", targets=("de",), **domains):
        """Each domain is given as the lines of its table."""
        tables = "".join(f"[domains.{name}]\n{table}\n" for name, table in domains.items())
        head = f'budget = 100000\nsource = "{source}"\ntargets = {list(targets)}\n{top}\n[rates]\nword = 1\n'
        self.plan.write_text(head + tables, encoding="utf-8")

    def books(self):
        return read_books(read_settings(self.plan))

    def spent(self):
        return self.books().spent / 10**6

    def still_out(self):
        return {out.order.name: len(out.batch) + len(out.test) for out in self.books().outstanding}

    def on_sale(self):
        return [each for own in self.books().accounts for each in own.text.untranslated if each not in own.barred]

    def order(self, size, tested=0, suffix="xlf"):
        """So many more for each domain and language. Returns the files for the translators."""
        books, wanted = self.books(), []
        for account in books.accounts:
            sale = candidates_of(Partition(account.text), random.order, None, Orders(account.barred))
            if sale.pool:
                test = [] if account.tested else sale.test[:tested]
                wanted.append(
                    jobs.TranslationJob(account, books.settings.languages[0].rates, {}, sale.pool[:size], test)
                )
        files, orders = jobs.new_jobs(wanted, books.settings, self.out, suffix)
        write_together(files | orders)
        return [path for path in files if not path.name.endswith(".analysis.csv")]

    def give_back(self, file, **how):
        vendor.give_back(file, self.returned, **how)
