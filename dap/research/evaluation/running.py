"""Forecasting the held-out domains of an experiment, through the code that a real forecast uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from dap.forecasting.predictor import Predictor, train
from dap.observations.bank.records import Setup
from dap.progress import tracked
from dap.research.evaluation.experiments import Experiment, Given
from dap.research.evaluation.held_out import HeldOut
from dap.research.evaluation.splitters import Domains, Fold
from dap.research.methods import METHODS

Forecasts = dict[tuple[str, str], list[HeldOut]]  # by pair and predictor


@dataclass
class Evaluator:
    domains: Domains
    seeds: Sequence[int] = (0,)
    ranges: bool = False  # of the published methods too
    _trained: dict[object, Predictor] = field(default_factory=dict)

    def _predictor(self, method: str, training: Domains, seed: int) -> Predictor:
        """Experiments with the same fold share the one model's fits. A published method is too large to keep."""
        key = method, seed, *((each.setup, each.name, *each.sizes) for each in training)
        predictor = self._trained.get(key) or train(method, training, seed)
        if not predictor.features:
            self._trained[key] = predictor
        return predictor

    def _label(self, setup: Setup) -> str:
        """The pair. A later bank with the same one adds its model."""
        first = next(each.setup for each in self.domains if each.setup.pair == setup.pair)
        return str(setup.pair) if setup == first else f"{setup.pair} {setup.model.split('/')[-1]}"

    def _forecast(self, experiment: Experiment, fold: Fold, name: str, seed: int) -> Iterator[HeldOut]:
        method, given = experiment.row(name)
        lone = method in METHODS and METHODS[method].learns_from_lone_anchor
        training = [each for each in fold.training if len(each.sizes) > 1 or lone]
        ranges = self.ranges and name not in experiment.rivals
        if {each.name for each in training} & {each.name for each in fold.held_out}:
            given = Given()  # the evidence has joined the training data
            ranges = False
        predictor = self._predictor(method, training, seed)
        for domain in fold.held_out:
            truth = replace(domain, chrf=domain.chrf[:, experiment.given.rehearsed :])
            yield HeldOut.of(fold, truth, given.curve(predictor, domain, ranges), seed)

    def run(self, experiment: Experiment, methods: Sequence[str] | None = None) -> Iterator[Forecasts]:
        """A predictor's forecasts at a time."""
        folds = experiment.split(self.domains)
        for name in dict.fromkeys([*(experiment.methods if methods is None else methods), *experiment.rivals]):
            found: Forecasts = {}
            seeds = self.seeds if name in METHODS and METHODS[name].random else self.seeds[:1]
            for seed, fold in tracked([(seed, fold) for seed in seeds for fold in folds], f"Fitting {name}"):
                held_out = self._forecast(experiment, fold, name, seed)
                found.setdefault((self._label(fold.held_out[0].setup), name), []).extend(held_out)
            yield {key: sorted(each, key=lambda held: (held.seed, held.domain)) for key, each in found.items()}
