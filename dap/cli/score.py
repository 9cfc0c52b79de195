"""`dap score`"""

import argparse
import json

from dap.errors import DapError
from dap.text.readers import ReadOptions, read_lines
from dap.text.scoring import score


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("hypotheses", metavar="HYPOTHESES", help="the system's translations, one a line")
    parser.add_argument("references", metavar="REFERENCES", help="the human translations, on the same lines")
    parser.add_argument("--encoding", metavar="NAME", help="where it is not UTF-8, UTF-16 or Windows-1252")
    parser.add_argument("--json", action="store_true", help="print JSON")


def aligned(args: argparse.Namespace) -> tuple[list[tuple[str, str]], int]:
    """Each hypothesis with its reference, and the number left out for a blank reference."""
    options = ReadOptions(encoding=args.encoding)
    hypotheses, references = (read_lines(path, options) for path in (args.hypotheses, args.references))
    if len(hypotheses) != len(references):
        raise DapError(
            f"{args.hypotheses} has {len(hypotheses):,} lines and {args.references} has {len(references):,}; "
            "give files that are aligned line by line"
        )
    pairs = [pair for pair in zip(hypotheses, references, strict=True) if pair[1]]
    if not pairs:
        raise DapError(f"{args.references} holds no text; give the human translations, one a line")
    return pairs, len(references) - len(pairs)


def run(args: argparse.Namespace) -> None:
    pairs, skipped = aligned(args)
    scores = score(*zip(*pairs, strict=True))
    if args.json:
        figures = {"chrf": scores.chrf, "corpus_chrf": scores.corpus_chrf, "bleu": scores.bleu}
        counts = {"format": 1, "segments": len(pairs), "skipped": skipped}
        print(json.dumps(counts | {name: round(value, 4) for name, value in figures.items()}, indent=2))
        return
    print(f"Mean sentence chrF {scores.chrf:.2f} over {len(pairs):,} segments; this is the score for --observed.")
    print(f"Corpus chrF {scores.corpus_chrf:.2f}, BLEU {scores.bleu:.2f}.")
    if skipped:
        print(f"Lines left out for a blank reference: {skipped:,}.")
