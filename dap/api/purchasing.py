"""`dap.plan` and `dap.sample`."""

from functools import partial
from typing import Any

from dap.api.arguments import File, Files
from dap.api.fronts import Answered, check_shown, inputs_of, shown_files, takes
from dap.draw import Draw
from dap.errors import as_flag, spelled, spelling
from dap.project import Line, Project
from dap.project.commands import PLAN, SAMPLE, Planning, Sampling
from dap.project.plan_file import as_keys, read_plan
from dap.report import order


class Purchase(Answered):
    """One budget, staged across domains and languages."""

    _FIELDS = "of_plan"


class Sample:
    """The segments to translate, as `batch`, and those of the test set, as `test`."""

    def __init__(self, draw: Draw) -> None:
        self._draw = draw
        self.batch: list[str] = draw.batch
        self.test: list[str] = draw.test
        self.warnings: list[str] = list(map(spelled, draw.warnings))

    def to_dict(self) -> dict[str, Any]:
        """What `dap sample` prints as JSON."""
        with spelling(as_flag):
            return order.fields(self._draw)

    def to_text(self) -> str:
        """What `dap sample` prints."""
        with spelling(as_flag):
            return order.text(self._draw)


@takes(PLAN)
def plan(file: File = "plan.toml", **settings: Any) -> Purchase:
    """Plan the whole purchase that a plan file describes.

    With `out`, write the next batches there and record them. With `reissue`, write there what is still out.
    """
    from dap.path import ordering

    wanted = Planning.of(Planning.picked(settings) | {"file": file})
    with as_keys():
        project = read_plan(wanted.file, Line.picked(settings))
        check_shown(wanted, inputs_of(project))
        answer = ordering.plan(project, wanted.out, wanted.reissue, wanted.batch_format, partial(shown_files, wanted))
    return Purchase(answer, project)


@takes(SAMPLE)
def sample(files: Files | None = None, pair: str | None = None, **settings: Any) -> Sample:
    """Draw `sentences` new segments to translate, and a test set. With `out`, they are written there and ordered."""
    from dap.path import sampling

    wanted = Sampling.of(Sampling.picked(settings))
    others = {name: value for name, value in settings.items() if name not in Sampling.model_fields}
    project = Project.of_lines({"files": files, "pair": pair, **others})
    return Sample(sampling.sample(project, wanted.sentences, wanted.out, wanted.force))
