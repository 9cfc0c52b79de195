"""Forecast the largest anchor of each curve of matches without its domain, and write results/folds/matches.csv.

The larger model is left out whole. An anchor at 300, scored on one half of the test set, stands for a rehearsal, and
the other half is then the truth. Each half takes its turn, as a seed.
"""

from collections.abc import Iterator
from dataclasses import replace

import banks
import numpy as np

from dap.forecasting.predictor import PORTABLE, train
from dap.observations.bank.records import MeasuredCurve
from dap.process import tune_process
from dap.research.evaluation.experiments import Given
from dap.research.evaluation.held_out import HeldOut
from dap.research.evaluation.running import Forecasts
from dap.research.evaluation.splitters import Fold, independent
from dap.research.evaluation.tables import write_curves

LEFT_OUT = dict(zip(banks.MATCHED, ("The domain", "The domain and the 1.7B model"), strict=True))
TEXT, REHEARSED, CONTROL = "text", "rehearsal", "control"


def forecasts(domain: MeasuredCurve, other_system: bool) -> Iterator[tuple[str, HeldOut]]:
    training = independent(banks.domains(*banks.FINE_TUNED, *banks.MATCHED), domain, other_system)
    predictor, fold = train(PORTABLE, training), Fold(training, [domain], domain.sizes[-1:].tolist())
    mean = train("mean-curve", independent(banks.domains(banks.MATCHED[0]), domain)).point(domain.profile)
    yield TEXT, (held := HeldOut.of(fold, domain, Given().curve(predictor, domain), 0))
    yield f"{TEXT} mean-curve", HeldOut.of(fold, domain, mean, 0)
    assert domain.match_chrf is not None
    yield CONTROL, replace(held, predicted=np.r_[domain.curve[0], domain.match_chrf[1:].mean(1)])
    half = domain.chrf.shape[1] // 2
    for seed in (0, 1):
        turned = replace(domain, chrf=np.roll(domain.chrf, seed * half, 1))
        truth = replace(turned, chrf=turned.chrf[:, half:])
        yield REHEARSED, HeldOut.of(fold, truth, Given(rehearsed=half).curve(predictor, turned), seed)
        yield f"{REHEARSED} mean-curve", HeldOut.of(fold, truth, mean, seed)


def main() -> None:
    tune_process()
    found: Forecasts = {}
    for bank in banks.MATCHED:
        for domain in banks.domains(bank):
            for name, held in forecasts(domain, other_system=bank != banks.MATCHED[0]):
                found.setdefault((bank, name), []).append(held)
    write_curves(banks.RESULTS / "folds" / "matches.csv", found)


if __name__ == "__main__":
    main()
