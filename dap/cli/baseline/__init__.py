"""`dap baseline`: a module for each action, with `configure(parser)` and `run(args)`."""

import argparse

from dap.cli.baseline import crossval, rerank, score, train, translate

_ACTIONS = {
    "train": (train, "train a translation model from scratch on parallel text"),
    "translate": (translate, "translate a file with such a model"),
    "score": (score, "compute BLEU, chrF and RIBES"),
    "crossval": (crossval, "train and score in k folds"),
    "rerank": (rerank, "choose from another system's n-best lists"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, (module, summary) in _ACTIONS.items():
        module.configure(actions.add_parser(name, help=summary, description=summary, allow_abbrev=False))


def run(args: argparse.Namespace) -> None:
    _ACTIONS[args.action][0].run(args)
