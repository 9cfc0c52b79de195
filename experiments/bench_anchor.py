"""Time fine-tuning and scoring an anchor beside the recipe as a plain loop in stock transformers.

The plain script is called as `SCRIPT CORPORA DOMAIN N...`. For each size it prints a JSON line with `n`, `chrf`,
`train_pairs_per_s` and `decode_per_s`. Neither side's time holds the loading of the model.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import banks
from timing import DOMAINS, pairs, report

from dap.bank.records import Run
from dap.measuring.anchor import Job, measure_anchor
from dap.measuring.domain import SCORED

SIZES = (0, 300)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("script", type=Path)
    args, setup = parser.parse_args(), banks.bank(banks.MAIN).setup
    rows = []
    for domain in DOMAINS:
        command = [sys.executable, str(args.script), str(args.corpora), domain, *map(str, SIZES)]
        printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        train, test = pairs(args.corpora, domain), pairs(args.corpora, domain, "test")[:SCORED]
        for plain in map(json.loads, printed.splitlines()):
            size = plain["n"]
            seconds = SCORED / plain["decode_per_s"] + (
                size and setup.recipe.epochs * size / plain["train_pairs_per_s"]
            )
            own = measure_anchor(Job(setup, Run(domain, size), train[:size], test)).anchor
            row = {"domain": domain, "sentences": size, "plain_chrf": plain["chrf"], "dap_chrf": own.chrf}
            row |= {"plain_seconds": seconds, "dap_seconds": own.seconds, "speed_ratio": seconds / own.seconds}
            rows.append(row | {"precision": own.precision})
    report("against-plain", rows)


if __name__ == "__main__":
    main()
