"""`dap baseline train`"""

import argparse

from dap.cli.baseline.options import add_training_options, parallel, settings, tell, training_pairs
from dap.errors import DapError
from dap.research.pretraining.splits import Splits
from dap.systems.allocator import keep_freed_memory
from dap.text.languages import Pair


def configure(parser: argparse.ArgumentParser) -> None:
    add_training_options(parser)
    add = parser.add_argument
    add("--dev", nargs="+", metavar="FILE", help="pairs that decide when to stop (default: a twentieth of --train)")
    add("--dev-target", metavar="FILE", help="translations aligned with --dev by line")
    add("--test", nargs="+", metavar="FILE", help="pairs to score after each epoch (default: those of --dev)")
    add("--test-target", metavar="FILE", help="translations aligned with --test by line")


def run(args: argparse.Namespace) -> None:
    design, schedule = settings(args)
    if (args.dev_target and not args.dev) or (args.test_target and not args.test):
        raise DapError("--dev-target and --test-target need their source text; give --dev or --test too")
    development, test = (
        parallel(args, files, targets) if files else []
        for files, targets in ((args.dev, args.dev_target), (args.test, args.test_target))
    )
    splits = Splits.of(training_pairs(args), development, test, args.seed)
    from dap.research.pretraining import history, pictures
    from dap.research.pretraining.training import train

    keep_freed_memory()
    epochs = train(args.out, Pair.parse(args.pair), splits, design, schedule, tell)
    scored = f"{len(splits.scored):,} {'test' if test else 'development'} pairs"
    pictures.draw_epochs({scored: epochs}, args.out / "history.png")
    kept = history.best(epochs)
    print(f"{args.out} holds epoch {kept.number}, trained on {len(splits.train):,} pairs. On {scored}: {kept.quality}.")
