"""Texts that the cache may keep, because only someone who has the text that they were made from can read them."""

import hashlib
import json
from collections.abc import Sequence

import numpy as np

_SALT = 16  # bytes, so that no two entries share a stream


def _mixed(content: bytes, salt: bytes, secret: Sequence[str]) -> np.ndarray:
    stream = hashlib.shake_256(salt + json.dumps(list(secret)).encode()).digest(len(content))
    return np.frombuffer(content, np.uint8) ^ np.frombuffer(stream, np.uint8)


def sealed(texts: Sequence[str | None], secret: Sequence[str]) -> np.ndarray:
    salt = np.random.default_rng().bytes(_SALT)
    return np.r_[np.frombuffer(salt, np.uint8), _mixed(json.dumps(list(texts)).encode(), salt, secret)]


def unsealed(content: np.ndarray, secret: Sequence[str]) -> list[str | None]:
    return json.loads(_mixed(content[_SALT:].tobytes(), content[:_SALT].tobytes(), secret).tobytes())
