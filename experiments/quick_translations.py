"""t5-small's translations for output_checks.py and pilot_checks.py, in minutes: greedy, in 8 bits, by CTranslate2.

python experiments/quick_translations.py CORPORA TRANSLATIONS

It writes DOMAIN.txt for the first 300 training pairs of each en-de domain, and goes on from what is there.
"""

import argparse
from pathlib import Path

import ctranslate2
from pilot_checks import SIZES, read
from tokenizers import Tokenizer

from dap.storage.writing import write_bytes
from dap.systems import DEFAULT_MODEL
from dap.text.segments import normalise

REQUEST = "translate English to German: "


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("translations", type=Path)
    args = parser.parse_args()
    folder = args.translations / "model"
    if not folder.exists():
        converter = ctranslate2.converters.TransformersConverter(DEFAULT_MODEL, copy_files=["tokenizer.json"])
        converter.convert(str(folder), quantization="int8")
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    model = ctranslate2.Translator(str(folder), intra_threads=1)
    for path in sorted(args.corpora.glob("en-de/*.train.tsv.xz")):
        kept = args.translations / f"{path.name.partition('.')[0]}.txt"
        if kept.exists():
            continue
        pieces = [tokenizer.encode(REQUEST + source).tokens for source, _ in read(path, max(SIZES))]
        found = model.translate_batch(pieces, beam_size=1, max_batch_size=64, max_decoding_length=128)
        texts = (
            tokenizer.decode([tokenizer.token_to_id(piece) or 0 for piece in each.hypotheses[0]]) for each in found
        )
        write_bytes(kept, "".join(f"{normalise(text)}\n" for text in texts).encode())


if __name__ == "__main__":
    main()
