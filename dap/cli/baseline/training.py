"""`dap baseline train` and `crossval`, and the flags that they share."""

import argparse
from dataclasses import astuple
from pathlib import Path

import numpy as np

from dap.cli.arguments import warn, whole_number
from dap.cli.reading import add_reading_options, reading_options
from dap.cli.results import tell
from dap.errors import DapError
from dap.report.tables import table
from dap.research.pretraining.splits import Splits, folds
from dap.storage.writing import write_csv
from dap.systems.device import DEVICE_HELP, device_name
from dap.systems.scratch.design import ARCHITECTURES, ATTENTIONS, UNITS, Design, Schedule
from dap.text.languages import Pair
from dap.text.readers import check_language, read_pairs

_TRANSFORMER_LAYERS, _TRANSFORMER_RATE = 2, 1e-3


def _add_training_options(parser: argparse.ArgumentParser) -> None:
    add, design, schedule = parser.add_argument, Design(), Schedule()
    add("--train", nargs="+", required=True, metavar="FILE", help="parallel text, in any format that DaP reads")
    add("--train-target", metavar="FILE", help="translations aligned with --train by line")
    add("--pair", required=True, help="source and target language, like ko-en")
    add("--out", type=Path, required=True, metavar="FOLDER", help="a new folder, or that of a run to resume")
    add = parser.add_argument_group("the model").add_argument
    add("--architecture", choices=ARCHITECTURES, help="default: transformer; gru with --attention; lstm with --copy")
    add("--attention", choices=ATTENTIONS, help="of a gru or an lstm; all but bahdanau are Luong's (default: general)")
    add("--units", choices=UNITS, default=design.units, help="characters reads words and writes characters")
    add("--copy", action="store_true", help="add a pointer-generator, for closely related languages")
    add("--reward", action="store_true", help="--copy, with a reward for tokens that only targets have")
    add("--fold-case", action="store_true", help="read and write lower case")
    add("--clean", action="store_true", help="drop punctuation and symbols")
    add("--width", type=whole_number, default=design.width, metavar="N", help="default: %(default)s")
    add("--layers", type=whole_number, metavar="N", help="a side (default: 2 for a transformer, or 1)")
    add("--vocabulary", type=whole_number, default=design.vocabulary, metavar="N", help="default: %(default)s")
    add("--embeddings", metavar="MODEL", help="a BERT model to start the embeddings from")
    add = parser.add_argument_group("training").add_argument
    add("--epochs", type=whole_number, default=schedule.epochs, metavar="N", help="at most (default: %(default)s)")
    add(
        "--patience", type=whole_number, default=schedule.patience, metavar="N", help="stop after N epochs without gain"
    )
    add("--batch", type=whole_number, default=schedule.batch, metavar="N", help="pairs (default: %(default)s)")
    add("--learning-rate", type=float, metavar="RATE", help="default: 0.001 for a transformer, or 0.002")
    add("--dropout", type=float, default=schedule.dropout, metavar="RATE", help="default: %(default)s")
    add("--seed", type=whole_number, default=0, metavar="N", help="default: 0")
    add("--device", type=device_name, help=DEVICE_HELP)
    add_reading_options(parser)


def _settings(args: argparse.Namespace) -> tuple[Design, Schedule]:
    copy = args.copy or args.reward
    architecture = args.architecture or ("lstm" if copy else "gru" if args.attention else "transformer")
    transformer = architecture == "transformer"
    if transformer and args.attention:
        raise DapError("--attention is for --architecture gru or lstm; a transformer has its own")
    defaults = {"attention": Design.attention, "layers": _TRANSFORMER_LAYERS if transformer else Design.layers}
    given = defaults | {
        "learning_rate": _TRANSFORMER_RATE if transformer else Schedule.learning_rate,
        "embeddings": None,
    }
    given |= {name: value for name, value in vars(args).items() if value is not None}
    given |= {"architecture": architecture, "copy": copy}
    design = Design(**{name: given[name] for name in vars(Design())})  # type: ignore[arg-type]
    schedule = Schedule(**{name: given[name] for name in vars(Schedule())})  # type: ignore[arg-type]
    design.check()
    schedule.check()
    return design, schedule


def _parallel(
    args: argparse.Namespace, files: list[str], targets: str | None, training: bool = False
) -> list[tuple[str, str]]:
    found = read_pairs(files, reading_options(args, Pair.parse(args.pair)), targets, training)
    warn(found.warnings)
    return found.pairs


def _training_pairs(args: argparse.Namespace) -> list[tuple[str, str]]:
    pairs = _parallel(args, args.train, args.train_target, training=True)
    check_language([source for source, _ in pairs], Pair.parse(args.pair).source, f"the source text of {args.train[0]}")
    return pairs


def configure_train(parser: argparse.ArgumentParser) -> None:
    _add_training_options(parser)
    add = parser.add_argument
    add("--dev", nargs="+", metavar="FILE", help="pairs that decide when to stop (default: a twentieth of --train)")
    add("--dev-target", metavar="FILE", help="translations aligned with --dev by line")
    add("--test", nargs="+", metavar="FILE", help="pairs to score after each epoch (default: those of --dev)")
    add("--test-target", metavar="FILE", help="translations aligned with --test by line")


def run_train(args: argparse.Namespace) -> None:
    design, schedule = _settings(args)
    if (args.dev_target and not args.dev) or (args.test_target and not args.test):
        raise DapError("--dev-target and --test-target need their source text; give --dev or --test too")
    development, test = (
        _parallel(args, files, targets) if files else []
        for files, targets in ((args.dev, args.dev_target), (args.test, args.test_target))
    )
    splits = Splits.of(_training_pairs(args), development, test, args.seed)
    from dap.research.pretraining import history, pictures
    from dap.research.pretraining.training import train

    epochs = train(args.out, Pair.parse(args.pair), splits, design, schedule, tell, args.device)
    scored = f"{len(splits.scored):,} {'test' if test else 'development'} pairs"
    pictures.draw_epochs({scored: epochs}, args.out / "history.png")
    kept = history.best(epochs)
    print(f"{args.out} holds epoch {kept.number}, trained on {len(splits.train):,} pairs. On {scored}: {kept.quality}.")


def configure_crossval(parser: argparse.ArgumentParser) -> None:
    _add_training_options(parser)
    parser.add_argument("--folds", type=whole_number, default=5, metavar="K", help="default: %(default)s")


def run_crossval(args: argparse.Namespace) -> None:
    design, schedule = _settings(args)
    if args.out.is_file() or (any(args.out.glob("[!.]*")) and not (args.out / "fold-1").is_dir()):
        raise DapError(f"{args.out} exists and holds no folds; choose a new folder")
    splits = folds(_training_pairs(args), args.folds, args.seed)
    from dap.research.pretraining import history, pictures
    from dap.research.pretraining.training import train

    epochs = {}
    for number, fold in enumerate(splits, 1):
        tell(f"Fold {number} of {len(splits)}")
        epochs[number] = train(
            args.out / f"fold-{number}", Pair.parse(args.pair), fold, design, schedule, tell, args.device
        )
    rows = ([number, each.number, *astuple(each.quality)] for number, own in epochs.items() for each in own)
    write_csv(args.out / "scores.csv", [["fold", "epoch", "bleu", "chrf", "ribes"], *rows])
    pictures.draw_epochs({f"fold {number}": own for number, own in epochs.items()}, args.out / "history.png")
    kept = {number: history.best(own) for number, own in epochs.items()}
    scores = np.array([astuple(each.quality) for each in kept.values()])
    labels = [*([str(number), str(each.number)] for number, each in kept.items()), ["mean", ""], ["deviation", ""]]
    figures = ([f"{b:.2f}", f"{c:.2f}", f"{r:.4f}"] for b, c, r in (*scores, scores.mean(0), scores.std(0, ddof=1)))
    lines = [label + row for label, row in zip(labels, figures, strict=True)]
    print(table([["fold", "epoch kept", "BLEU", "mean sentence chrF", "RIBES"], *lines], left=1))
