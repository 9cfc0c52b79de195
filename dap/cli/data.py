"""`dap data fetch`: download, clean and split the five published domains."""

import argparse
import re
from pathlib import Path
from urllib.parse import urlsplit

from dap.cli.arguments import warn, whole_number
from dap.errors import DapError
from dap.text.corpora.fetch import NoText, fetch
from dap.text.corpora.files import FetchedFiles
from dap.text.corpora.opus import DOMAINS, OPUS
from dap.text.languages import Pair


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    summary = "download domains from OPUS, clean them, and split them into train and test"
    action = actions.add_parser("fetch", help=summary, description=summary, allow_abbrev=False)
    names = ", ".join(DOMAINS)
    action.add_argument("domains", nargs="*", type=_domain, metavar="DOMAIN", help=f"any of {names} (default: all)")
    action.add_argument("--pair", default="en-de", help="source and target language (default: %(default)s)")
    action.add_argument("--out", type=Path, default="corpora", help="files go to OUT/PAIR/ (default: %(default)s)")
    action.add_argument("--seed", type=whole_number, default=0, help="seed of the sample and the split (default: 0)")
    action.add_argument(
        "--mirror", type=_address, default=OPUS, metavar="URL", help="a server laid out like %(default)s (the default)"
    )


def run(args: argparse.Namespace) -> None:
    pair = Pair.parse(args.pair)
    wanted = [FetchedFiles(args.out / str(pair), domain) for domain in dict.fromkeys(args.domains or DOMAINS)]
    # Looked at first, so that a file in the way is reported before any long download.
    finished = [files for files in wanted if files.finished()]
    lacking = []
    for files in wanted:
        if files in finished:
            print(f"{files.domain}: already in {files.folder}", flush=True)
            if (seed := files.recorded_seed()) not in (None, args.seed):
                warn([f"{files.domain} was split with seed {seed}; for seed {args.seed}, give another ⟦out⟧"])
            continue
        try:
            fetched = fetch(files, pair, args.mirror, args.seed)
        except NoText as error:
            lacking.append(str(error))
            continue
        if fetched.absent_corpora:
            warn([f"{files.domain} is made without {', '.join(fetched.absent_corpora)}: no archive for {pair}"])
        counts = f"{fetched.train_pairs:,} training and {fetched.test_pairs:,} test pairs"
        print(f"{files.domain}: {counts} in {files.folder}", flush=True)
    if lacking:
        advice = "check ⟦pair⟧ and ⟦mirror⟧" if pair == pair.base else "try ⟦pair⟧ without regions"
        raise DapError(f"{args.mirror} has no {pair} text for {', '.join(lacking)}; {advice}, or name other domains")


def _domain(text: str) -> str:
    if text not in DOMAINS:
        raise argparse.ArgumentTypeError(f"{text!r} is not a domain; choose from {', '.join(DOMAINS)}")
    return text


def _address(text: str) -> str:
    try:
        parts = urlsplit(text)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or not text.isascii() or re.search(r"[\s@?#]", text):
        raise argparse.ArgumentTypeError("write the address like https://host/folder, without a login or a query")
    return text
