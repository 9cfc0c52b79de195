"""`dap baseline crossval`"""

import argparse
from dataclasses import astuple

import numpy as np

from dap.cli.arguments import whole_number
from dap.cli.baseline.options import add_training_options, settings, tell, training_pairs
from dap.errors import DapError
from dap.report.tables import table
from dap.research.pretraining.splits import folds
from dap.storage.writing import write_csv
from dap.systems.allocator import keep_freed_memory
from dap.text.languages import Pair


def configure(parser: argparse.ArgumentParser) -> None:
    add_training_options(parser)
    parser.add_argument("--folds", type=whole_number, default=5, metavar="K", help="default: %(default)s")


def run(args: argparse.Namespace) -> None:
    design, schedule = settings(args)
    if args.out.is_file() or (any(args.out.glob("[!.]*")) and not (args.out / "fold-1").is_dir()):
        raise DapError(f"{args.out} exists and holds no folds; choose a new folder")
    splits = folds(training_pairs(args), args.folds, args.seed)
    from dap.research.pretraining import history, pictures
    from dap.research.pretraining.training import train

    keep_freed_memory()
    epochs = {}
    for number, fold in enumerate(splits, 1):
        tell(f"Fold {number} of {len(splits)}")
        epochs[number] = train(args.out / f"fold-{number}", Pair.parse(args.pair), fold, design, schedule, tell)
    rows = ([number, each.number, *astuple(each.quality)] for number, own in epochs.items() for each in own)
    write_csv(args.out / "scores.csv", [["fold", "epoch", "bleu", "chrf", "ribes"], *rows])
    pictures.draw_epochs({f"fold {number}": own for number, own in epochs.items()}, args.out / "history.png")
    kept = {number: history.best(own) for number, own in epochs.items()}
    scores = np.array([astuple(each.quality) for each in kept.values()])
    labels = [*([str(number), str(each.number)] for number, each in kept.items()), ["mean", ""], ["deviation", ""]]
    figures = ([f"{b:.2f}", f"{c:.2f}", f"{r:.4f}"] for b, c, r in (*scores, scores.mean(0), scores.std(0, ddof=1)))
    lines = [label + row for label, row in zip(labels, figures, strict=True)]
    print(table([["fold", "epoch kept", "BLEU", "mean sentence chrF", "RIBES"], *lines], left=1))
