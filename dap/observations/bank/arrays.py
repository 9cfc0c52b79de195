"""Features as compact NumPy archives, with an array for each name."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np

from dap.observations.bank.records import Pilot
from dap_features.corpus import CORPUS
from dap_features.difficulty import DIFFICULTY
from dap_features.profile import SegmentFeatures, TextFeatures
from dap_features.surface import SURFACE

Arrays = Mapping[str, Any]
_FORMAT_1_GROUPS = {"difficulty": DIFFICULTY, "surface": SURFACE, "corpus": CORPUS}


def _migrated(arrays: Arrays) -> dict[str, Any]:
    """A file of format 1 has each group as one array, with its features along the last axis."""
    named = dict(arrays)
    for group in _FORMAT_1_GROUPS.keys() & named.keys():
        named |= zip(_FORMAT_1_GROUPS[group], np.moveaxis(named.pop(group), -1, 0), strict=True)
    return named


def pack(arrays: Arrays) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


def from_segments(features: SegmentFeatures) -> Arrays:
    """Encoder states go as int8, with a scale for each segment."""
    scale = np.maximum(np.abs(features.encoder).max(1, keepdims=True), 1e-12) / 127
    encoder = (features.encoder / scale).round().astype(np.int8)
    return {**features.named, "encoder": encoder, "scale": scale}


def to_segments(arrays: Arrays) -> SegmentFeatures:
    named = _migrated(arrays)
    named["encoder"] = named["encoder"] * named.pop("scale")
    return SegmentFeatures.from_named(named)


def from_pilot(pilot: Pilot) -> Arrays:
    return {**from_segments(pilot.features), "chrf": pilot.chrf.astype(np.float32), "recurring_misses": pilot.misses}


def to_pilot(arrays: Arrays) -> Pilot:
    named = dict(arrays)
    chrf, misses = named.pop("chrf"), named.pop("recurring_misses", np.zeros(0))
    return Pilot(to_segments(named), chrf, misses)


def from_text(features: TextFeatures) -> Arrays:
    return features.named


def to_text(arrays: Arrays) -> TextFeatures:
    """Banks of formats 1 and 2 also hold each segment's word coverage, which nothing reads."""
    return TextFeatures.from_named({name: each for name, each in _migrated(arrays).items() if each.ndim == 1})
