"""BLEU against epochs, and the attention over one sentence."""

import io
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from dap.research.pretraining.history import Epoch
from dap.storage.writing import write_bytes

# An SVG leaves its text to the viewer's fonts, which know more scripts. A token is no formula.
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "dap", "text.parse_math": False}


def _save(figure: Figure, path: Path) -> bool:
    """Whether every character could be drawn."""
    content, kind = io.BytesIO(), path.suffix[1:].lower()
    with warnings.catch_warnings(record=True, action="always") as caught:
        figure.savefig(content, format=kind, metadata={"Date": None} if kind == "svg" else None)
    write_bytes(path, content.getvalue())
    return kind == "svg" or not any("Glyph" in str(warning.message) for warning in caught)


def draw_epochs(histories: Mapping[str, Sequence[Epoch]], path: Path) -> None:
    figure = Figure(figsize=(6, 4), layout="constrained")
    panel = figure.add_subplot(xlabel="Epoch", ylabel="BLEU")
    for name, history in histories.items():
        panel.plot([each.number for each in history], [each.quality.bleu for each in history], ".-", label=name)
    panel.locator_params("x", integer=True)
    panel.legend(frameon=False)
    _save(figure, path)


def draw_attention(source: Sequence[str], target: Sequence[str], weights: np.ndarray, path: Path) -> bool:
    """Returns whether every character could be drawn."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(3 + 0.25 * len(source), 2.5 + 0.25 * len(target)), layout="constrained")
        panel = figure.add_subplot(xlabel="Source", ylabel="Translation")
        figure.colorbar(panel.imshow(weights, cmap="Blues", vmin=0, vmax=1), label="Attention", shrink=0.6)
        panel.set_xticks(range(len(source)), source, rotation=90)
        panel.set_yticks(range(len(target)), target)
        return _save(figure, path)
