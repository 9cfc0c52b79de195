"""Time `dap plan` for three domains and two languages, twice, and count how often it loads a model."""

import argparse
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from timing import DOMAINS, apart, clocked, lines_file, report, sources, timed

import dap
from dap.forecasting import features

SEGMENTS, TARGETS = 10_000, ["de", "fr"]


def first_run(plan: str) -> tuple[float, int]:
    with patch.object(features, "load_translator", wraps=features.load_translator) as load:
        return clocked(dap.plan, plan)[0], load.call_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz")
    corpora = parser.parse_args().corpora
    settings = ["budget = 20000", "source = 'en'", f"targets = {TARGETS}", "rates.word = 0.18"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DAP_CACHE"] = folder
        for domain in DOMAINS:
            lines_file(Path(folder, f"{domain}.txt"), sources(corpora, domain)[:SEGMENTS])
            settings.append(f"domains.{domain}.files = ['{domain}.txt']")
        plan = lines_file(Path(folder, "plan.toml"), settings)
        seconds, loads = apart(first_run, plan)
        second = timed("plan", plan).wall
    row: dict[str, object] = {"domains": len(DOMAINS), "pairs": len(TARGETS), "model_loads": loads, "seconds": seconds}
    report("plan", [row | {"second_run_seconds": second, "second_run_ratio": second / seconds}])


if __name__ == "__main__":
    main()
