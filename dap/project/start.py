"""`dap plan --init`: a commented plan file to start from."""

import json
import re
from collections.abc import Sequence
from importlib.resources import files
from itertools import chain, count
from pathlib import Path

from dap.errors import DapError
from dap.storage.destinations import check_destination, relative_name
from dap.storage.writing import write_bytes

_VOLUME = "# words_per_year = 500000     # that are post-edited, which settles what is worth buying"


def write_start(plan: Path, folders: Sequence[Path]) -> None:
    """Each folder or file is a domain."""
    check_destination(
        "name for the plan", plan, (".toml",), objection=lambda old: "exists" if old.stat().st_size else None
    )
    text, names = files(__package__).joinpath("start.toml").read_text("utf-8").format(name=plan.name), set()
    for folder in dict.fromkeys(folders):
        if not folder.exists():
            raise DapError(f"{folder} does not exist; give ⟦init⟧ a folder or a file for each domain")
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", folder.resolve().stem).strip("-")[:60] or "domain"
        name = next(each for each in chain([stem], (f"{stem}-{n}" for n in count(2))) if each.lower() not in names)
        names.add(name.lower())
        relative = json.dumps(relative_name(folder, plan.parent), ensure_ascii=False)
        text += f"\n[domains.{name}]\nfiles = [{relative}]\n{_VOLUME}\n"
    write_bytes(plan, text.encode(errors="replace"))
