"""Keeps a plan's books and orders by hand, so that no test of them depends on a forecast."""

from pathlib import Path

import vendor

from dap.books import jobs
from dap.books.books import read_books
from dap.books.rates import Rates
from dap.project.plan_file import read_plan
from dap.selection import random
from dap.selection.candidates import Holdings, candidates_of
from dap.selection.partition import Partition
from dap.storage.writing import write_together
from dap.text.matching import Memory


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
        return read_books(read_plan(self.plan))

    def spent(self):
        return self.books().totals().spent

    def warnings(self):
        return list(self.books().totals().warnings)

    def still_out(self):
        return {out.order.name: len(out.batch) + len(out.test) for out in self.books().outstanding}

    def on_sale(self):
        return [each for own in self.books().accounts for each in own.text.untranslated if each not in own.barred]

    def order(self, size, tested=0, suffix="xlf"):
        """So many more for each domain and language. Returns the files for the translators."""
        books = self.books()
        batches = {}
        for account in books.accounts:
            sale = candidates_of(Partition(account.text), random.order, Holdings(account.barred))
            if sale.pool:
                rates = Rates(account.line)
                job = rates.job(sale.pool[:size], [] if account.has_test else sale.test[:tested], Memory([]))
                order = jobs.new_order(books, account, job, self.out)
                batches |= jobs.order_files(order, self.out / f"{order.name}.{suffix}", account)
                write_together(
                    {order.file: order.content(), self.out / f"{order.name}.analysis.csv": jobs.analysis(job)}
                )
        write_together(batches)
        return list(batches)

    def reissue(self):
        files, _ = jobs.reissued(self.books(), self.out, "xlf")
        write_together(files)
        return [file for file in files if file.suffix == ".xlf"]

    def give_back(self, file, **how):
        vendor.give_back(file, self.returned, **how)
