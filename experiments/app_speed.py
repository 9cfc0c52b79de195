"""The app's three speeds, on real text: its first page, a moved slider, and its answers during a rehearsal.

    python experiments/app_speed.py CORPORA

CORPORA is as in docs/speed.md. It runs `dap serve` with t5-small, and writes results/benchmarks/app.csv.
"""

import argparse
import lzma
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil
from playwright.sync_api import sync_playwright

from dap.storage.writing import write_csv

RESULT = Path(__file__).parents[1] / "results/benchmarks/app.csv"
SEGMENTS = 10_000
SAMPLE = 300  # pairs
STARTS = 5
MOVES = 40
PLAN = """budget = 10000
source = "en"
targets = ["de"]
model = "google-t5/t5-small"
words_per_year = 1000000
fixed_cost = 300

[rates]
word = 0.18

[domains.text]
files = ["text.txt"]
pilot = "sample.tsv"
"""
FOUR_LINES = """budget = 10000
source = "en"
targets = ["de", "fr"]
engine = "acme"
words_per_year = 1000000
fixed_cost = 300
rates.word = 0.18
domains.first.files = ["text.txt"]
domains.second.files = ["more.txt"]
"""
# Each move is to a new value, so that no answer is a stored one.
_MOVES = {
    "budget": lambda move: 2000 + 137 * move,
    "rates/word": lambda move: f"{0.1 + move / 500:.4f}",
    "words_per_year": lambda move: 200_000 + 53_000 * move,
    "target": lambda move: f"+{2 + move / 10:g}",
}
_UNTIL_THE_PAGE_FOLLOWS = """(step) => new Promise((done) => {
  const slider = document.getElementById("slider-field-words_per_year");
  const began = performance.now();
  new MutationObserver((_, own) => { own.disconnect(); done((performance.now() - began) / 1000); })
    .observe(document.getElementById("advice"), { subtree: true, childList: true, characterData: true });
  slider.value = step;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
})"""
Timing = tuple[float, float]  # seconds by the clock, and of the app's processor time


class App:
    def __init__(self, process: psutil.Process, link: str) -> None:
        self.process = process
        self.link = link

    def fetch(self, path: str, **form: object) -> str:
        """A form is followed by its screen, as in a browser."""
        with build_opener(ProxyHandler({})).open(self.link + path, urlencode(form).encode() or None) as response:
            return response.read().decode()

    def cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def timed(self, work: Callable[[], object]) -> Timing:
        spent = self.cpu()
        began = time.perf_counter()
        work()
        return time.perf_counter() - began, self.cpu() - spent

    def settled(self) -> str:
        while "data-busy" in (page := self.fetch("answer")):
            time.sleep(0.4)
        return page

    def move(self, name: str, move: int) -> Timing:
        def work() -> None:
            page = self.fetch("settings?screen=answer&form=figures", **{name: _MOVES[name](move)})
            assert 'class="headline"' in page
            assert "notice error" not in page.partition('id="content"')[2]

        return self.timed(work)

    def moves(self) -> list[Timing]:
        return [self.move(name, move) for move, name in enumerate(islice(cycle(_MOVES), MOVES))]


@contextmanager
def served(folder: Path) -> Iterator[App]:
    command = [sys.executable, "-m", "dap", "serve", str(folder), "--no-browser"]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "DAP_CACHE": str(folder / ".cache")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        assert process.stdout is not None
        try:
            yield App(psutil.Process(process.pid), process.stdout.readline().strip())
        finally:
            process.kill()


def first_page(folder: Path) -> Timing:
    began = time.perf_counter()
    with served(folder) as app:
        assert "<h1>" in app.fetch("")
        return time.perf_counter() - began, app.cpu()


def in_chromium(app: App) -> Iterator[Timing]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(app.link)
        page.wait_for_selector(".main-svg")
        for step in range(8, 28):
            page.wait_for_timeout(500)
            spent = app.cpu()
            yield page.evaluate(_UNTIL_THE_PAGE_FOLLOWS, step), app.cpu() - spent


def rehearsing(app: App) -> dict[str, list[Timing]]:
    """A page and a move each second, until half a minute of training has passed. Then it is cancelled."""
    page = app.fetch("do?action=rehearse&screen=evidence&form=rehearse", go="")
    [job] = re.findall(r'name="cancel" value="(\w+)"', page)
    pages = []
    moves = []
    for move, name in enumerate(islice(cycle(_MOVES), MOVES), MOVES):
        time.sleep(0.75)
        pages.append(app.timed(lambda: app.fetch("evidence")))
        moves.append(app.move(name, move))
    assert job in app.fetch("evidence"), "the rehearsal ended before the measuring did"
    cancelled = app.timed(lambda: (app.fetch("job", cancel=job), app.settled()))
    return {"a page during a rehearsal": pages, "a slider during a rehearsal": moves, "cancelling it": [cancelled]}


def write_project(folder: Path, corpus: Path) -> None:
    with lzma.open(corpus, "rt", encoding="utf-8") as lines:
        pairs = list(
            {source: target for source, target, *_ in (line.rstrip("\n").split("\t") for line in lines)}.items()
        )
    assert len(pairs) >= 2 * SEGMENTS, f"{corpus} is too short"
    (folder / "text.txt").write_text("".join(f"{source}\n" for source, _ in pairs[:SEGMENTS]), "utf-8")
    (folder / "more.txt").write_text("".join(f"{source}\n" for source, _ in pairs[-SEGMENTS:]), "utf-8")
    (folder / "sample.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in pairs[:SAMPLE]), "utf-8")
    (folder / "plan.toml").write_text(PLAN)


def row(case: str, timings: list[Timing]) -> list[object]:
    """During a rehearsal, the processor time would be mostly the rehearsal's."""
    clock = [seconds for seconds, _ in timings]
    slow = quantiles(clock, n=20, method="inclusive")[-1] if len(clock) > 1 else clock[0]
    cpu = "" if "rehearsal" in case or "cancel" in case else round(median(spent for _, spent in timings), 3)
    return [case, len(clock), round(median(clock), 3), round(slow, 3), round(max(clock), 3), cpu]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--domain", default="subtitles")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        found = {"first page of a new folder": [first_page(folder) for _ in range(STARTS)]}
        write_project(folder, args.corpora / "en-de" / f"{args.domain}.train.tsv.xz")
        found["first page of a project"] = [first_page(folder) for _ in range(STARTS)]
        with served(folder) as app:
            app.settled()
            found["a slider in Chromium"] = list(in_chromium(app))
            found["a slider"] = app.moves()
            found |= rehearsing(app)
            (folder / "plan.toml").write_text(FOUR_LINES)
            app.settled()
            found["a slider for two such domains in two languages"] = app.moves()
    load = round(psutil.getloadavg()[0] / (os.cpu_count() or 1), 1)
    rows: list[list[object]] = [
        ["case", "runs", "median_s", "p95_s", "most_s", "median_cpu_s", "domain", "load_per_core"]
    ]
    rows += [[*row(case, timings), args.domain, load] for case, timings in found.items()]
    write_csv(RESULT, rows)
    print(RESULT.read_text())


if __name__ == "__main__":
    main()
