"""Replay the advice on curves that its forecast has not seen, and write results/tables/advice.md.

The cases are the main bank's domains, every bank's domains with their system left out, and published runs that gained
nothing or lost. Their gains were measured on the documents that were trained on, so the forecasts are of those too.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import product

import banks
import markdown
import numpy as np
import replay
from replay import RATE, Case
from replay_schedules import FIXED_COSTS, VOLUMES, YEARS, Team

from dap.decision.prices import Quote, money_left
from dap.decision.question import EVEN, LIKELY, Goal, first_with_chance, size_for
from dap.decision.rule import SEGMENT_SPREAD, Choices
from dap.decision.savings import Savings, assumed_of
from dap.decision.schedule import Schedules
from dap.forecasting.predictor import DEFAULT, PORTABLE, Predictor, train
from dap.model.curve import Curve
from dap.model.posterior import CurveModel, is_stalled
from dap.observations import rows
from dap.process import tune_process
from dap.progress import tracked
from dap.project import Prices, Stakes
from dap.research.evaluation.splitters import independent
from dap_features.corpus import CORPUS

FLAT_CASES = 16
FLAT_STUDIES = "proxylm"
FLAT_WORDS = 20  # of a segment, as published runs come without their text
PURCHASES = {"Spend it all": np.inf, "Buy 10,000": 10_000, "Buy 1,000": 1000, "Buy nothing": 0}
SCHEDULES = ("DaP", "Every month", "Once, after a year", "Buy, and adapt once")
GAINS = (1, 2, 3, 5, 8, 12)  # targets, in chrF
LONG = 10_000  # segments: a curve that was measured so far


def _points(scores: Mapping[int, float]) -> str:
    return " ".join(f"{size}={score:.3f}" for size, score in scores.items())


def cases() -> Iterator[Case]:
    for group, bank in (("domain", banks.MAIN), *(("system", each) for each in banks.FINE_TUNED)):
        for each in banks.domains(bank):
            words = each.profile.text.corpus_at(each.sizes[-1:])[0, CORPUS.index("mean_tokens")]
            spread = (each.chrf[each.sizes == 300] - each.chrf[0]).std(ddof=1)
            points = _points(dict(zip(each.sizes, each.curve, strict=True)))
            yield Case(group, bank, each.name, round(float(words), 2), round(float(spread), 1), points)
    published = rows.by_task(rows.published()).items()
    flat = [(task, scores) for task, scores in published if task.study.startswith(FLAT_STUDIES) and is_stalled(scores)]
    for task, scores in flat[:: len(flat) // FLAT_CASES][:FLAT_CASES]:
        yield Case("flat", task.system, f"{task.pair} {task.domain}", FLAT_WORDS, SEGMENT_SPREAD, _points(scores))


@cache
def _without_system(system: str) -> Predictor:
    whole = train(PORTABLE, banks.domains(*banks.FINE_TUNED))
    return replace(whole, model=CurveModel([row for row in whole.model.observations if row.task.system != system]))


def _held_out(case: Case) -> tuple[Predictor, rows.Task]:
    if case.group == "flat":
        return _without_system(case.bank), rows.Task(f"{rows.ENGINE}new", case.domain.split()[0])
    [domain] = (each for each in banks.domains(case.bank) if each.name == case.domain)
    if case.group == "domain":
        predictor = train(DEFAULT, independent(banks.domains(case.bank), domain))
    else:
        predictor = train(PORTABLE, independent(banks.domains(*banks.FINE_TUNED), domain, other_system=True))
    return predictor, predictor.task(domain.setup, domain.profile)


def _choices(case: Case, curve: Curve, stakes: Stakes, to_test: int = 0, tested: int = 0, pace: float = 0) -> Choices:
    """Nothing is offered past the largest size that the case was measured at."""
    largest = len(case.scores) - 1
    prices = Prices(rate=RATE, test_sentences=to_test)
    quote = Quote.typical(prices, largest - curve.have, to_test, case.words)
    savings = Savings(curve, curve, stakes, assumed_of(prices, stakes))
    return Choices(quote, Schedules(savings, pace, most=largest, have=curve.have), tested)


def _fixed_size(size: float, budget: float, worth: float) -> float:
    return size


def _purchase_losses(case: Case, predictor: Predictor, task: rows.Task) -> np.ndarray:
    """[rules, accounts]"""

    @cache
    def forecast(seen: tuple[tuple[int, float], ...], tested: int) -> Curve:
        return predictor.curve(task, rows.of_scores(task, dict(seen), case.error(tested)) if seen else ())

    def advise(have: int, seen: Mapping[int, float], tested: int, left: float, worth: float) -> tuple[int, bool]:
        curve = forecast(tuple(seen.items()), tested if seen else 0).after(have)
        to_test = 0 if seen else tested
        choices = _choices(case, curve, Stakes(max_cost_per_point=worth), to_test, tested - to_test)
        advice = choices.advise(money_left(left))
        return advice.sentences, advice.action == "pilot"

    fixed = (replay.loss(case, partial(_fixed_size, size)) for size in PURCHASES.values())
    return np.array([replay.loss(case, partial(replay.follow, case, advise)), *fixed])


def _nets(team: Team, curve: Curve) -> list[float]:
    """Of `SCHEDULES`, and then the best. DaP's first schedule is followed to the end, whatever its steps measure."""
    stakes = Stakes(words_per_year=team.yearly, years=YEARS, fixed_cost=team.fixed_cost)
    own = _choices(team.case, curve, stakes, tested=replay.TEST_SEGMENTS, pace=1 / team.case.words).advise()
    bought = _choices(team.case, curve, stakes, tested=replay.TEST_SEGMENTS).advise().planned
    return [
        team.at_sizes(own.schedule, own.sentences),
        team.in_months(range(1, 12 * YEARS)),
        team.in_months([12]),
        team.at_sizes([bought], bought) if bought else 0,
        team.best,
    ]


def _size(curve: Curve, goal: Goal, chance: float) -> int | None:
    """That of `size_for`, without the time that its range takes."""
    if chance == EVEN:
        return size_for(replace(curve, scores=curve.scores[:1]), goal).sentences
    return first_with_chance(curve, goal, chance)


def _reached(case: Case, curve: Curve, chance: float) -> list[bool]:
    """Whether each target was reached at the size for this chance, where that lies among the sizes measured."""
    smallest = int(case.points.split()[1].partition("=")[0])
    sizes = {gain: _size(curve, Goal(gain, relative=True), chance) or 0 for gain in GAINS}
    gains = case.scores - case.scores[0]
    return [bool(gains[size] >= gain) for gain, size in sizes.items() if smallest <= size < len(gains)]


def _parts(found: list[Case]) -> dict[str, np.ndarray]:
    groups = np.array([each.group for each in found])
    names = {"domain": "A new domain", "system": "A new system", "flat": "Flat or harmed"}
    return {"Every case": groups != ""} | {name: groups == group for group, name in names.items()}


def _purchases(found: list[Case], losses: np.ndarray) -> Iterator[str]:
    yield "## Purchases"
    yield "The mean loss, in money, against the best purchase in hindsight."
    for at, account in enumerate(("The adapted system is always deployed:", "The buyer keeps the better system:")):
        table = [["Curves", "Number", "DaP", *PURCHASES]]
        for name, own in _parts(found).items():
            table.append([name, str(own.sum()), *(f"{mean:,.0f}" for mean in losses[own, :, at].mean(0))])
        yield from (account, markdown.table(table))


def _schedules(found: list[Case], nets: np.ndarray, within: np.ndarray) -> Iterator[str]:
    """From [cases, fixed costs, volumes, rules and the best], and whether the forecast vouches for a case's sizes."""
    yield "## Schedules"
    yield (
        f"The mean net saving over {YEARS} years of the best schedule in hindsight, and how much of it each rule "
        f"loses, at {markdown.listed(VOLUMES)} words a year."
    )
    is_long = np.array([len(each.scores) > LONG for each in found])
    header = ["Fixed cost", "Number", "Best", *SCHEDULES]

    def row(name: str, own: np.ndarray, at: int, volumes: slice = slice(None)) -> list[str]:
        *means, best = nets[own, at, volumes].mean((0, 1))
        lost = (f"{best - mean:,.0f}" + (f" ({1 - mean / best:.1%})" if mean > 0 else "") for mean in means)
        return [name, f"{FIXED_COSTS[at]:,}", str(own.sum()), f"{best:,.0f}", *lost]

    parts = _parts(found) | {"Within the forecast's sizes": within, f"Those that reach {LONG:,}": within & is_long}
    del parts["Flat or harmed"]
    by_part = (row(name, own, at) for name, own in parts.items() for at in range(len(FIXED_COSTS)))
    yield markdown.table([["Curves", *header], *by_part])
    yield "Every case, by the words a year:"
    places = product(enumerate(VOLUMES), range(len(FIXED_COSTS)))
    by_volume = (row(f"{words:,}", parts["Every case"], at, slice(n, n + 1)) for (n, words), at in places)
    yield markdown.table([["Words a year", *header], *by_volume])


def _chances(found: list[Case], reached: list[list[list[bool]]]) -> Iterator[str]:
    yield "## The size for a target"
    yield (
        f"How often gains of {markdown.listed(GAINS)} points were reached at the size given for each chance, from the "
        "source text alone. A size counts where it lies between the case's smallest and largest measured ones."
    )
    table = [["Curves", "Even chance", "Targets", "Four in five", "Targets"]]
    for name, own in _parts(found).items():
        by_chance = [np.concatenate([reached[case][at] for case in np.flatnonzero(own)]) for at in (0, 1)]
        if name != "Flat or harmed":  # these have one size each
            table.append([name, *(cell for each in by_chance for cell in (f"{each.mean():.0%}", str(len(each))))])
    yield markdown.table(table)


def main() -> None:
    tune_process()
    found = list(cases())
    losses = []
    nets = []
    reached = []
    within = []
    for case in tracked(found, "Replaying the advice"):
        predictor, task = _held_out(case)
        curve = predictor.curve(task)
        within.append(case.group != "flat" and len(case.scores) - 1 <= curve.measured)
        losses.append(_purchase_losses(case, predictor, task))
        nets.append([[_nets(Team(case, words, cost), curve) for words in VOLUMES] for cost in FIXED_COSTS])
        reached.append([_reached(case, replace(curve, has_level=False), chance) for chance in (EVEN, LIKELY)])
    blocks = list(_schedules(found, np.array(nets), np.array(within)))
    blocks += [*_purchases(found, np.array(losses)), *_chances(found, reached)]
    markdown.write("advice", "The advice, replayed on left-out curves", blocks)


if __name__ == "__main__":
    main()
