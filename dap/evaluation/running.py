"""Forecasting the held-out domains of an experiment, through the code that a real forecast uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tqdm import tqdm

from dap.evaluation.experiments import Experiment, Given
from dap.evaluation.held_out import HeldOut
from dap.evaluation.splitters import Domains, Fold
from dap.predictors.methods import METHODS
from dap.predictors.predictor import Predictor, fit, train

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

    def _forecast(self, fold: Fold, method: str, seed: int, given: Given | None, rival: bool) -> Iterator[HeldOut]:
        training = [each for each in fold.training if len(each.sizes) > 1 or METHODS[method].learns_from_lone_anchor]
        if {each.name for each in training} & {each.name for each in fold.held_out}:
            given, ranges = None, False  # the evidence has joined the training data
        else:
            ranges = not rival and (self.ranges or given is not None)
        predictor = self._predictor(method, training, seed, ranges)
        for domain in fold.held_out:
            curve = predictor.curve(domain.profile)
            if given:
                curve = given(domain).update(curve, predictor, domain.profile)
            yield HeldOut.of(fold, domain, curve, seed)

    def run(self, experiment: Experiment, methods: Sequence[str] | None = None) -> Iterator[Forecasts]:
        """A predictor's forecasts at a time."""
        folds = experiment.split(self.domains)
        asked = {
            method: (method, experiment.evidence) for method in (experiment.methods if methods is None else methods)
        }
        for name, (method, given) in {**asked, **experiment.rivals}.items():
            found: Forecasts = {}
            seeds = self.seeds if METHODS[method].random else self.seeds[:1]
            for seed, fold in tqdm([(seed, fold) for seed in seeds for fold in folds], name, leave=False, disable=None):
                held_out = self._forecast(fold, method, seed, given, name in experiment.rivals)
                found.setdefault((str(fold.held_out[0].setup.pair), name), []).extend(held_out)
            yield {key: sorted(each, key=lambda held: (held.seed, held.domain)) for key, each in found.items()}
