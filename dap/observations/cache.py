"""What models gave for a text, cached by the models' revisions, so that another question about it loads none."""

from collections.abc import Sequence

from dap.storage import cache
from dap.storage.cache import Arrays, entries, folder
from dap.systems.hub import revision
from dap_features.profile import VERSION

__all__ = ["entries", "folder", "get", "put"]


def _key(models: Sequence[str], content: Sequence[str]) -> str | None:
    """None where a model's revision is not known."""
    revisions = [revision(model) for model in models]
    if None in revisions:
        return None
    return cache.digest((VERSION, list(models), revisions), [str(part) for part in content])


def get(models: Sequence[str], content: Sequence[str]) -> Arrays | None:
    key = _key(models, content)
    return cache.get(key) if key else None


def put(models: Sequence[str], content: Sequence[str], features: Arrays) -> None:
    if key := _key(models, content):
        cache.put(key, features)
