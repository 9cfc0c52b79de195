"""What the figures in results/figures/ share."""

import io

import numpy as np
from banks import RESULTS
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dap.report.plot import SizeAxis
from dap.storage.writing import write_bytes


def size_axis(panel: Axes, largest: int) -> SizeAxis:
    axis = SizeAxis(int(largest))
    panel.set_xticks(axis.place(np.array(axis.ticks)), map(str, axis.ticks), fontsize=7)
    panel.set_xlim(-0.04, 1.04)
    return axis


def colours(count: int) -> np.ndarray:
    """Past 40 they repeat."""
    palettes = ["tab10"] if count <= 10 else ["tab20", "tab20b"]
    distinct = np.concatenate([colormaps[name](range(colormaps[name].N)) for name in palettes])
    return distinct[np.arange(count) % len(distinct)]


def save(figure: Figure, name: str) -> None:
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=90, metadata={"Software": None})
    write_bytes(RESULTS / "figures" / f"{name}.png", content.getvalue())
