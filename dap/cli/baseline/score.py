"""`dap baseline score`"""

import argparse
import json

from dap.cli.score import aligned, configure, target_language
from dap.research.pretraining.quality import Quality

__all__ = ["configure", "run"]


def run(args: argparse.Namespace) -> None:
    pairs, skipped = aligned(args)
    texts, references = zip(*pairs, strict=True)
    quality = Quality.of(texts, references, target_language(args))
    if args.json:
        print(json.dumps({"format": 1, "segments": len(pairs), "skipped": skipped, **vars(quality)}, indent=2))
    else:
        print(
            f"{quality}, over {len(pairs):,} segments."
            + f" Left out for a blank reference: {skipped:,}." * (skipped > 0)
        )
