"""A domain on disk: its training pairs, its test pairs, and a record of where they came from."""

import json
import lzma
from dataclasses import asdict, dataclass
from pathlib import Path

from dap.errors import DapError
from dap.storage.writing import write_bytes, write_json
from dap.text.corpora.opus import CITATION
from dap.text.corpora.splitting import Pairs, TrainAndTest


@dataclass(frozen=True)
class Origin:
    """One archive that a domain was drawn from."""

    corpus: str
    release: str
    credit: str
    terms: str
    url: str
    sha256: str


@dataclass(frozen=True)
class FetchedFiles:
    folder: Path
    domain: str

    @property
    def train(self) -> Path:
        return self.folder / f"{self.domain}.train.tsv.xz"

    @property
    def test(self) -> Path:
        return self.folder / f"{self.domain}.test.tsv.xz"

    @property
    def provenance(self) -> Path:
        return self.folder / f"{self.domain}.provenance.json"

    def finished(self) -> bool:
        """Whether both halves exist. One alone is refused: a new other half could overlap it."""
        for present, absent in ((self.train, self.test), (self.test, self.train)):
            if present.exists() and not absent.exists():
                raise DapError(f"{present} exists without {absent.name}; move it away or change ⟦out⟧")
        return self.train.exists()

    def recorded_seed(self) -> int | None:
        try:
            return int(json.loads(self.provenance.read_bytes())["seed"])
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def write(self, split: TrainAndTest, seed: int, origins: list[Origin]) -> None:
        """Write all three files, or none."""
        # Compressing is the slow part, so it is done before the first file appears.
        train, test = _compress(split.train), _compress(split.test)
        if self.finished():
            raise DapError(f"{self.train} appeared during the download and was left alone; move it to fetch it anew")
        record = {
            "domain": self.domain,
            "seed": seed,
            "train_pairs": len(split.train),
            "test_pairs": len(split.test),
            "cite": CITATION,
            "origins": [asdict(origin) for origin in origins],
        }
        try:
            write_json(self.provenance, record)
            write_bytes(self.train, train)
            write_bytes(self.test, test)
        except BaseException:
            for path in (self.test, self.train, self.provenance):
                path.unlink(missing_ok=True)
            raise


def _compress(pairs: Pairs) -> bytes:
    return lzma.compress("".join(f"{source}\t{target}\n" for source, target in pairs).encode())
