"""Replay the recommendation on curves that its forecast has not seen, and write results/decisions/dap.csv.

It also writes the cases: the main bank's domains, every bank's domains with their system left out, and published runs
that gained nothing or lost. `replay` does the accounts.
"""

from collections.abc import Iterator, Mapping
from dataclasses import astuple, fields, replace
from functools import cache

import banks
import replay
from replay import RATE, Advice, Case

from dap.decision.payback import Savings, Stakes
from dap.decision.prices import Quote, Terms, affordable
from dap.decision.rule import SEGMENT_SPREAD, Choices
from dap.forecasting.predictor import DEFAULT, PORTABLE, Predictor, train
from dap.model.curve import Curve
from dap.model.posterior import CurveModel, is_stalled
from dap.observations import rows
from dap.research.evaluation.splitters import independent
from dap.storage.writing import write_csv
from dap.systems.device import keep_freed_memory
from dap_features.corpus import CORPUS

FLAT_CASES, FLAT_WORDS = 16, 20  # published runs come without their text


def _points(scores: Mapping[int, float]) -> str:
    return " ".join(f"{size}={score:.3f}" for size, score in scores.items())


def cases() -> Iterator[Case]:
    for group, bank in (("domain", banks.MAIN), *(("system", each) for each in banks.FINE_TUNED)):
        for each in banks.domains(bank):
            words = each.profile.text.corpus_at(each.sizes[-1:])[0, CORPUS.index("mean_tokens")]
            spread = (each.chrf[each.sizes == 300] - each.chrf[0]).std(ddof=1)
            points = _points(dict(zip(each.sizes, each.curve, strict=True)))
            yield Case(group, bank, each.name, round(float(words), 2), round(float(spread), 1), points)
    flat = [(task, scores) for task, scores in rows.by_task(rows.published()).items() if is_stalled(scores)]
    for task, scores in flat[:: len(flat) // FLAT_CASES][:FLAT_CASES]:
        yield Case("flat", task.system, f"{task.pair} {task.domain}", FLAT_WORDS, SEGMENT_SPREAD, _points(scores))


@cache
def _without_system(system: str) -> Predictor:
    whole = train(PORTABLE, banks.domains(*banks.FINE_TUNED))
    return replace(whole, model=CurveModel([row for row in whole.model.observations if row.task.system != system]))


def _held_out(case: Case) -> tuple[Predictor, rows.Task]:
    if case.group == "flat":
        return _without_system(case.bank), rows.Task("", case.domain.split()[0])
    [domain] = (each for each in banks.domains(case.bank) if each.name == case.domain)
    if case.group == "domain":
        predictor = train(DEFAULT, independent(banks.domains(case.bank), domain))
    else:
        predictor = train(PORTABLE, independent(banks.domains(*banks.FINE_TUNED), domain, other_system=True))
    return predictor, predictor.task(domain.setup, domain.profile)


def advice(case: Case) -> Advice:
    predictor, task = _held_out(case)

    @cache
    def forecast(seen: tuple[tuple[int, float], ...], tested: int) -> Curve:
        return predictor.curve(task, rows.of_scores(task, dict(seen), case.error(tested)) if seen else ())

    def advise(have: int, seen: Mapping[int, float], tested: int, left: float, worth: float) -> tuple[int, bool]:
        curve = forecast(tuple(seen.items()), tested if seen else 0).after(have)
        segments, to_test = len(case.scores) - 1 - have, 0 if seen else tested
        quote = Quote.typical(Terms(RATE, test_sentences=to_test), segments, to_test, case.words)
        savings = Savings(curve, curve, Stakes(max_cost_per_point=worth), editing_cost=0)
        chosen = Choices(quote, savings, tested - to_test).recommend(affordable(left, RATE))
        return chosen.sentences, chosen.action == "pilot"

    return advise


def main() -> None:
    keep_freed_memory()
    write_csv(replay.FOLDER / "cases.csv", [[each.name for each in fields(Case)], *map(astuple, cases())])
    (replay.FOLDER / "dap.csv").unlink(missing_ok=True)
    replay.write_losses("dap", advice)


if __name__ == "__main__":
    main()
