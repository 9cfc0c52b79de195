from pathlib import Path

import pytest
import toy_text


@pytest.fixture
def flags(dap, tiny_baseline, tiny_labse):
    """Of a small, quick run, but for its domain, sizes and bank."""
    pairs = toy_text.pairs(140)
    toy_text.write_pairs(Path("train.tsv"), pairs[:120])
    toy_text.write_pairs(Path("test.tsv"), pairs[118:])
    Path("recipe.toml").write_text("learning_rate = 0.01\nbatch = 8\nmax_tokens = 56\ndropout = 0\n")
    return f"--train train.tsv --test test.tsv --pair en-de --model {tiny_baseline} --recipe recipe.toml"
