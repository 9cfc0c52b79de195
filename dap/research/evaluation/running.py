"""Forecasting the held-out domains of an experiment, through the code that a real forecast uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tqdm import tqdm

from dap.observations.bank.records import Setup
from dap.predictors.methods import METHODS
from dap.predictors.predictor import Predictor, fit, train
from dap.research.evaluation.experiments import Experiment
from dap.research.evaluation.held_out import HeldOut
from dap.research.evaluation.splitters import Domains, Fold

Forecasts = dict[tuple[str, str], list[HeldOut]]  # by pair and predictor


@dataclass
class Evaluator:
    domains: Domains
    seeds: Sequence[int] = (0,)
    ranges: bool = False  # also where no evidence needs them
    _trained: dict[object, Predictor] = field(default_factory=dict)

    def _predictor(self, method: str, training: Domains, seed: int, ranges: bool) -> Predictor:
        """Ranges come from folds within the fold. That is slow, so experiments with the same fold share them."""
        if not ranges:
            return fit(method, training, seed)
        key = method, seed, *((each.setup, each.name, *each.sizes) for each in training)
        if key not in self._trained:
            self._trained[key] = train(method, training, seed)
        return self._trained[key]

    def _label(self, setup: Setup) -> str:
        """The pair. A later bank with the same one adds its model."""
        first = next(each.setup for each in self.domains if each.setup.pair == setup.pair)
        return str(setup.pair) + f" {setup.model.split('/')[-1]}" * (setup != first)

    def _forecast(self, experiment: Experiment, fold: Fold, name: str, seed: int) -> Iterator[HeldOut]:
        method, given = experiment.row(name)
        training = [each for each in fold.training if len(each.sizes) > 1 or METHODS[method].learns_from_lone_anchor]
        if {each.name for each in training} & {each.name for each in fold.held_out}:
            given, ranges = None, False  # the evidence has joined the training data
        else:
            ranges = name not in experiment.rivals and (self.ranges or given is not None)
        predictor = self._predictor(method, training, seed, ranges)
        for domain in fold.held_out:
            curve = predictor.curve(domain.profile)
            for each in given(domain) if given else ():
                curve = each.update(curve, predictor, domain.profile)
            yield HeldOut.of(fold, replace(domain, chrf=domain.chrf[:, experiment.first_scored :]), curve, seed)

    def run(self, experiment: Experiment, methods: Sequence[str] | None = None) -> Iterator[Forecasts]:
        """A predictor's forecasts at a time."""
        folds = experiment.split(self.domains)
        for name in dict.fromkeys([*(experiment.methods if methods is None else methods), *experiment.rivals]):
            found: Forecasts = {}
            seeds = self.seeds if METHODS[experiment.row(name)[0]].random else self.seeds[:1]
            for seed, fold in tqdm([(seed, fold) for seed in seeds for fold in folds], name, leave=False, disable=None):
                held_out = self._forecast(experiment, fold, name, seed)
                found.setdefault((self._label(fold.held_out[0].setup), name), []).extend(held_out)
            yield {key: sorted(each, key=lambda held: (held.seed, held.domain)) for key, each in found.items()}
