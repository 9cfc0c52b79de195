"""`dap score`"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dap.cli.arguments import warn
from dap.cli.reading import add_reading_options, reading_options
from dap.errors import DapError
from dap.text.languages import Pair
from dap.text.readers import ReadOptions, read_lines
from dap.text.readers.document import Unit
from dap.text.readers.formats import format_by_name
from dap.text.readers.walk import Walk
from dap.text.scoring import score

_EAST_ASIAN = re.compile("[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]")  # kana, Han and Hangul


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("hypotheses", metavar="HYPOTHESES", help="the system's translations: one a line, or a bilingual file")
    add("references", metavar="REFERENCES", help="the human translations: on the same lines, or a bilingual file")
    add("--pair", help="like en-zh; it chooses BLEU's tokenizer, and the languages of a bilingual file")
    add("--json", action="store_true", help="print JSON")
    add_reading_options(parser)


def target_language(args: argparse.Namespace) -> str | None:
    return Pair.parse(args.pair).target if args.pair else None


def _read(path: str, options: ReadOptions) -> list[Unit]:
    """A file of lines gives translations without sources."""
    if not Path(path).is_dir() and (options.format or format_by_name(path) or "text") == "text":
        return [Unit("", line, "") for line in read_lines(path, ReadOptions(encoding=options.encoding))]
    walk = Walk([path], options)
    units = [unit for unit, _ in walk]
    warn(walk.warnings)
    if not any(unit.target for unit in units):
        raise DapError(f"{path} holds no translations; fill them in, or check --pair and --target-column")
    return units


def _by_source(hypotheses: Sequence[Unit], references: Sequence[Unit], name: str) -> list[str]:
    """The translations of a repeated source are taken in turn, and the last serves for any further repeat."""
    offered: dict[str, list[str]] = defaultdict(list)
    for unit in hypotheses:
        offered[unit.source].append(unit.target)
    if missing := [unit.source for unit in references if unit.target and unit.source not in offered]:
        raise DapError(
            f"{name} lacks {len(missing):,} of the references' sources, such as {missing[0][:60]!r}; "
            "give the translations of the same text"
        )
    queues = (offered.get(unit.source, [""]) for unit in references)
    return [queue.pop(0) if len(queue) > 1 else queue[0] for queue in queues]


def _without_blank_end(units: list[Unit]) -> list[Unit]:
    return units[: max((at for at, unit in enumerate(units, 1) if unit.source or unit.target), default=0)]


def aligned(args: argparse.Namespace) -> tuple[list[tuple[str, str]], int]:
    """Each hypothesis with its reference, and the number left out for a blank or unfinished reference."""
    options = reading_options(args, Pair.parse(args.pair) if args.pair else None)
    hypotheses = _read(args.hypotheses, replace(options, format=None))  # --format is that of the references
    lines = _read(args.references, options)
    references = [unit._replace(target="") if unit.fuzzy else unit for unit in _without_blank_end(lines)]
    if not any(unit.target for unit in references):
        raise DapError(f"{args.references} holds no finished translation; give the human ones, one a line")
    if hypotheses[0].source and references[0].source:
        texts = _by_source(hypotheses, references, args.hypotheses)
    elif len(references) <= len(hypotheses) and len(_without_blank_end(hypotheses)) <= len(lines):
        texts = [unit.target for unit in hypotheses]
        references += lines[len(references) : len(_without_blank_end(hypotheses))]
    else:
        raise DapError(
            f"{args.hypotheses} has {len(hypotheses):,} lines and {args.references} has {len(references):,}; "
            "give files that are aligned line by line"
        )
    pairs = [(text, unit.target) for text, unit in zip(texts, references, strict=False) if unit.target]
    if not args.pair and sum(bool(_EAST_ASIAN.search(wanted)) for _, wanted in pairs) > len(pairs) / 2:
        warn(["BLEU splits Chinese, Japanese and Korean rightly only if --pair names the language."])
    return pairs, len(references) - len(pairs)


def run(args: argparse.Namespace) -> None:
    pairs, skipped = aligned(args)
    texts, references = zip(*pairs, strict=True)
    scores = score(texts, references, target_language(args))
    if args.json:
        figures = {"chrf": scores.chrf, "corpus_chrf": scores.corpus_chrf, "bleu": scores.bleu}
        counts = {"format": 1, "segments": len(pairs), "skipped": skipped}
        signatures = {"chrf_signature": scores.chrf_signature, "bleu_signature": scores.bleu_signature}
        print(json.dumps(counts | {name: round(value, 4) for name, value in figures.items()} | signatures, indent=2))
        return
    print(f"Mean sentence chrF {scores.chrf:.2f} over {len(pairs):,} segments; this is the score for --observed.")
    print(f"Corpus chrF {scores.corpus_chrf:.2f}, BLEU {scores.bleu:.2f}.")
    print(f"Signatures: chrF {scores.chrf_signature}, BLEU {scores.bleu_signature}")
    if scores.bleu_tokenizer == "char":
        print("BLEU counts characters, as DaP does not use MeCab; it cannot be compared with scores that do.")
    if skipped:
        print(f"Lines left out for a blank or unfinished reference: {skipped:,}.")
