"""`dap serve`"""

import argparse
from pathlib import Path

from dap.errors import DapError


def configure(parser: argparse.ArgumentParser) -> None:
    about = "The project's folder, which is made if it is new. The default is the working folder."
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help=about)
    parser.add_argument("--port", type=int, default=0, metavar="N", help="The port. The default is any free one.")
    parser.add_argument("--no-browser", action="store_true", help="Print the link without opening it.")


def run(args: argparse.Namespace) -> None:
    if not 0 <= args.port <= 65535:
        raise DapError(f"⟦port⟧ is {args.port}; give one from 1 to 65535")
    from dap.app.server import serve

    serve(args.folder, args.port, opens_browser=not args.no_browser)
