"""`dap cache`"""

import argparse

from dap.storage import cache
from dap.systems import paid


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("show", "clear"), default="show", help="(default: show)")


def run(args: argparse.Namespace) -> None:
    entries = cache.entries()
    size = f"{len(entries):,} entries, {sum(entry.stat().st_size for entry in entries) / 1e6:.1f} MB"
    if args.action == "clear":
        for entry in entries:
            entry.unlink(missing_ok=True)
    print(f"Removed {size}, from {cache.folder()}." if args.action == "clear" else f"{cache.folder()}: {size}.")
    if paid.folder().is_dir():
        print(f"Replies that you paid for are in {paid.folder()}, and are never cleared.")
