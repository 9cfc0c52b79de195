"""`dap bank`"""

import argparse
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from statistics import mean

from dap.cli.arguments import warn, whole_number
from dap.cli.domain import add_domain_options, domain_files
from dap.cli.measure import duration, print_anchor
from dap.cli.model import add_device_option
from dap.cli.reading import reading_options
from dap.errors import DapError
from dap.observations.bank import arrays
from dap.observations.bank.merge import merge
from dap.observations.bank.records import Anchor, Corpus
from dap.observations.bank.store import Bank
from dap.observations.measuring.config import read_config
from dap.observations.measuring.features import load_baseline, write_features, write_text_features
from dap.observations.measuring.importing import import_anchors
from dap.observations.measuring.plan import DomainFiles, Files, bank_for
from dap.observations.measuring.runner import Listener
from dap.progress import tracked
from dap.report.tables import table
from dap.selection import RANDOM
from dap.systems.recipe import MATCHES
from dap.text.languages import Pair


def _sized_file(text: str) -> tuple[int, Path]:
    size, _, name = text.partition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"{text!r} lacks its size; write it like 1000=translations.txt")
    return whole_number(size), Path(name)


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    show = actions.add_parser("show", help="print what a bank holds")
    show.add_argument("bank", type=Path)

    join = actions.add_parser("merge", help="join banks of one model, pair and recipe")
    join.add_argument("banks", type=Path, nargs="+", metavar="BANK")
    join.add_argument("--out", type=Path, required=True, help="a new bank, or one to add to")

    refresh = actions.add_parser("refresh", help="compute the features again, from the corpora")
    refresh.add_argument("bank", type=Path)
    refresh.add_argument("--corpora", type=Path, metavar="FOLDER", help="holds PAIR/DOMAIN.{train,test}.tsv.xz")
    refresh.add_argument("--config", type=Path, metavar="FILE", help="the config that the bank was measured from")
    add_device_option(refresh)
    add_domain_options(refresh)

    add = actions.add_parser("import", help="score another toolkit's translations and add them as anchors")
    add.add_argument("bank", type=Path)
    add.add_argument(
        "--translations", type=_sized_file, nargs="+", required=True, metavar="N=FILE", help="of --test, by size"
    )
    add.add_argument("--pair", required=True, help="source and target language, like en-de")
    add.add_argument("--model", required=True, help="the baseline as a Hugging Face name or folder, for the features")
    add_domain_options(add)


def _scores(anchors: list[Anchor], corpora: list[Corpus], column: str) -> str:
    sizes = sorted({anchor.run.sentences for anchor in anchors})
    rows = [["domain", "family", "pairs", *(f"{size:,}" for size in sizes)]]
    for corpus in corpora:
        own = [each for each in anchors if each.run.domain == corpus.domain and getattr(each, column) is not None]
        runs = ([getattr(each, column) for each in own if each.run.sentences == size] for size in sizes)
        cells = [f"{mean(v):.1f}" + (f" ({len(v)} runs)" if v[1:] else "") if v else "-" for v in runs]
        rows.append([corpus.domain, corpus.family, f"{corpus.train_pairs:,}", *cells])
    return table(rows, left=2)


def _show(args: argparse.Namespace) -> None:
    bank = Bank.open(args.bank)
    anchors, corpora = bank.anchors(), bank.corpora()
    print(f"{bank.setup.model}, {bank.setup.pair}: {bank.setup.recipe}")
    print(f"{len(anchors)} anchors in {len(corpora)} domains, {duration(sum(a.seconds for a in anchors))} of runs")
    for strategy in sorted({anchor.run.strategy for anchor in anchors}, key=lambda name: (name != RANDOM, name)):
        picked = [anchor for anchor in anchors if anchor.run.strategy == strategy]
        by = "by training size" + ("" if strategy == RANDOM else f", of pairs chosen by {strategy}")
        for title, column in (("the domain's test pairs", "chrf"), ("general text", "general_chrf")):
            if any(getattr(anchor, column) is not None for anchor in picked):
                print(f"\nMean sentence chrF on {title}, {by}:\n{_scores(picked, corpora, column)}")
    lacking = [c.domain for c in corpora if not (bank.has_features(c.domain) or bank.is_text_only(c.domain))]
    warn(f"{domain} lacks features; run 'dap bank refresh'." for domain in lacking)


def _merge(args: argparse.Namespace) -> None:
    added, present = merge([Bank.open(path) for path in args.banks], args.out)
    print(f"Added {added} anchors to {args.out}; {present} were there already and keep their first result.")


def _files_to_refresh(args: argparse.Namespace, bank: Bank) -> list[DomainFiles]:
    pair, names = bank.setup.pair, [corpus.domain for corpus in bank.corpora()]
    bank.check_domains([args.domain] if args.domain else [])
    if args.train or args.test:
        return [domain_files(args, pair)]
    names = [args.domain] if args.domain else names
    if args.config:
        steps = read_config(args.config, args.corpora, reading_options(args, None))
        planned = {step.files.name: step.files for step in steps if step.bank.setup == bank.setup}
        if missing := [name for name in names if name not in planned]:
            raise DapError(f"{args.config} has no step for {missing[0]} in this bank; give its --train and --test")
        return [planned[name] for name in names]
    if not args.corpora:
        raise DapError("say where the text is, with --corpora, --config, or --domain with --train and --test")
    folder = args.corpora / str(pair) if (args.corpora / str(pair)).is_dir() else args.corpora
    parts = {name: [Files((folder / f"{name}.{part}.tsv.xz",)) for part in ("train", "test")] for name in names}
    return [DomainFiles(name, train, test, reading_options(args, pair)) for name, (train, test) in parts.items()]


def _has_labse(bank: Bank, domain: str) -> bool:
    """A refresh keeps every feature that the domain has."""
    with suppress(DapError):
        return "labse" in bank.features(domain, "segments", arrays.to_segments).named
    return False


def _refresh(args: argparse.Namespace) -> None:
    bank = Bank.open(args.bank)
    domains = [(files.read(bank)[0], files) for files in _files_to_refresh(args, bank)]
    baseline = cache(partial(load_baseline, bank, args.device))
    for domain, files in tracked(domains, "Refreshing"):
        if bank.setup.recipe.method == MATCHES or (
            (args.text_only or files.text_only) and bank.is_text_only(domain.name)
        ):
            write_text_features(bank, domain, None)
        elif args.text_only:
            write_text_features(bank, domain, baseline())
        else:
            warn(write_features(bank, domain, baseline(), files.labse or args.labse or _has_labse(bank, domain.name)))
        bank.put_corpus(domain.corpus, domain.check_continues)
    print(f"Refreshed the features of {len(domains)} domains in {bank.path}.")


def _import(args: argparse.Namespace) -> None:
    pair, translations = Pair.parse(args.pair), dict(args.translations)
    if len(translations) < len(args.translations):
        raise DapError("--translations names a size twice; give one file for each size")
    files = domain_files(args, pair)
    bank = bank_for(args.bank, args.model, pair, {"method": "external"})
    import_anchors(bank, files, translations, Listener(print_anchor, warn))


def run(args: argparse.Namespace) -> None:
    {"show": _show, "merge": _merge, "refresh": _refresh, "import": _import}[args.action](args)
