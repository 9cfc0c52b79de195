"""`dap baseline score`"""

import argparse
import json

from dap.cli.score import aligned, configure
from dap.pretraining.quality import Quality

__all__ = ["configure", "run"]


def run(args: argparse.Namespace) -> None:
    pairs, skipped = aligned(args)
    quality = Quality.of(*zip(*pairs, strict=True))
    if args.json:
        print(json.dumps({"format": 1, "segments": len(pairs), "skipped": skipped, **vars(quality)}, indent=2))
    else:
        print(
            f"{quality}, over {len(pairs):,} segments."
            + f" Left out for a blank reference: {skipped:,}." * (skipped > 0)
        )
