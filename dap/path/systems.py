"""From a line's settings to the systems that they name, each with its ways of adapting."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from dap.forecasting.baseline import Baseline, SystemOptions
from dap.forecasting.features import FeatureExtractor
from dap.project import Line, SystemSettings
from dap.systems.loaded import model_files
from dap.systems.own import OwnSystem


class Systems:
    """Lines that name the same system share it, so that a model is loaded once, and a user's file is run once."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._known: dict[str, list[tuple[Baseline, FeatureExtractor]]] = {}

    def of(self, line: Line) -> list[tuple[Baseline, FeatureExtractor]]:
        settings = line.given(SystemSettings)
        settings.pop("least_pairs", None)
        key = repr([line.pair, *settings.items()])
        settings.pop("engine", None)
        if key not in self._known:
            settings["model"] = self._stack.enter_context(model_files(line.model))
            if line.system is not None:
                settings["system"] = OwnSystem.of(line.system, line.system_name)
            options = [SystemOptions(**settings, engine=engine) for engine in line.engine] or [
                SystemOptions(**settings)
            ]
            baselines = [baseline for each in options for baseline in each.baselines(line.pair)]
            self._known[key] = [(baseline, FeatureExtractor(baseline)) for baseline in baselines]
        return self._known[key]


@contextmanager
def opened_systems() -> Iterator[Systems]:
    with ExitStack() as stack:
        yield Systems(stack)
