"""`dap baseline`: its actions, and `score`, which is `dap score` with RIBES."""

import argparse
import json
from pathlib import Path

from dap.cli.arguments import warn
from dap.cli.baseline.training import configure_crossval, configure_train, run_crossval, run_train
from dap.cli.baseline.translating import configure_rerank, configure_translate, run_rerank, run_translate
from dap.cli.reading import add_reading_options, reading_options
from dap.observations.outputs import References
from dap.research.pretraining.quality import Quality
from dap.text.languages import Pair


def _configure_score(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("hypotheses", metavar="HYPOTHESES", help="the system's translations: one a line, or a bilingual file")
    add("references", metavar="REFERENCES", help="the human translations: on the same lines, or a bilingual file")
    add("--pair", help="like en-zh; it chooses BLEU's tokenizer, and the languages of a bilingual file")
    add("--json", action="store_true", help="print JSON")
    add_reading_options(parser)


def _run_score(args: argparse.Namespace) -> None:
    pair = Pair.parse(args.pair) if args.pair else None
    references, language = References(Path(args.references), reading_options(args, pair)), pair.target if pair else None
    texts = references.output(Path(args.hypotheses)).texts
    quality, skipped = Quality.of(texts, references.texts, language), references.skipped
    warn(references.warnings + references.tokenizer_warnings(language))
    if args.json:
        print(json.dumps({"format": 1, "segments": len(texts), "skipped": skipped, **vars(quality)}, indent=2))
    else:
        left_out = f" Left out for a blank reference: {skipped:,}." if skipped else ""
        print(f"{quality}, over {len(texts):,} segments.{left_out}")


_ACTIONS = {
    "train": (configure_train, run_train, "train a translation model from scratch on parallel text"),
    "translate": (configure_translate, run_translate, "translate a file with such a model"),
    "score": (_configure_score, _run_score, "compute BLEU, chrF and RIBES"),
    "crossval": (configure_crossval, run_crossval, "train and score in k folds"),
    "rerank": (configure_rerank, run_rerank, "choose from another system's n-best lists"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, (add_flags, _, summary) in _ACTIONS.items():
        add_flags(actions.add_parser(name, help=summary, description=summary, allow_abbrev=False))


def run(args: argparse.Namespace) -> None:
    _ACTIONS[args.action][1](args)
