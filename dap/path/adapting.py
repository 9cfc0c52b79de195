"""Adapting a line's system on what the books say that it owns, and recording that in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dap.adaptation.export import check_enough
from dap.adaptation.glossary import read_glossary
from dap.adaptation.saving import check_new_folder
from dap.books import jobs
from dap.books.books import read_books
from dap.deployment.adapting import Choices, Kept, TestSet, adapt_into
from dap.errors import DapError
from dap.forecasting.baseline import ALL, Baseline
from dap.observations.rows import MATCHES
from dap.path.outcome import Outcome, forecast_gain
from dap.path.stock import Stock, stock_of
from dap.path.systems import opened_systems
from dap.project import Line, Project
from dap.project.commands import Adapting
from dap.selection.owned import FEWEST_HELD_OUT, OwnedPairs, divide
from dap.storage.settings import read_toml
from dap.text.checks.post_edits import stated
from dap.text.in_memory import text_of
from dap.text.readers import Text, check_language, read_text


@dataclass(frozen=True)
class Adapted(Outcome):
    kept: Kept


def _check_translated(text: Text, line: Line) -> None:
    if not text.translated:
        raise DapError(
            f"{text.name} holds no finished translations; give a bilingual file, and check ⟦pair⟧ and "
            f"⟦target_column⟧. {' '.join(text.warnings[:1])}"
        )
    check_language(list(text.translated), line.pair.source, f"the source text of {text.name}")
    check_language(list(text.translated.values()), line.pair.target, f"the translated text of {text.name}")


def _named_test(given: Any, line: Line) -> Text:
    options = replace(line.read_options(line.pair), format=None, sheet=None)
    text = read_text([given], options) if isinstance(given, Path) else text_of(given, "the test set", options)
    _check_translated(text, line)
    if len(text.translated) < 2:
        raise DapError(f"{text.name} has one translation, too few to test on; give a hundred or more")
    return text


def _check_own_test(stock: Stock, pairs: OwnedPairs, warnings: list[str]) -> None:
    """Results can be compared only on one test set, so one that is lacking is never replaced."""
    account = stock.account
    assert account is not None
    cause = ""
    if faults := account.text.faults:
        cause = f". Broken translations were left out ({len(faults):,}): {faults[0].where} is {faults[0].fault}"
    fixed = account.test
    found = [source for source, _ in pairs.test if source in fixed]
    if account.lacks_test:
        orders = [each.order.name for each in account.orders if each.test]
        origin = f"of the order {orders[0]}" if orders else "that the books have fixed"
        raise DapError(
            f"only {len(found):,} of the {len(fixed):,} segments of the test set {origin} have a translation here; "
            f"add the file that holds them, or name another test set with ⟦test⟧{cause}"
        )
    if len(found) < len(fixed):
        warnings.append(f"Only {len(found):,} of the test set's {len(fixed):,} segments are translated.")
    if not fixed and len(pairs.test) < FEWEST_HELD_OUT:
        raise DapError(
            f"too few translations to test on ({len(pairs.test)}); give {4 * FEWEST_HELD_OUT} or more distinct pairs, "
            f"or a test set with ⟦test⟧{cause}"
        )


def _test_set(name: str, text: Text, sources: Sequence[str], line: Line, groups: Mapping[str, int] | None) -> TestSet:
    units = list(map(text.unit, sources))
    documents = [str(groups.get(unit.source, "")) if groups else unit.document for unit in units]
    return TestSet(name, [unit.with_variables for unit in units], documents, stated(line.post_edited, units))


def _divided(stock: Stock, named: Sequence[Text], warnings: list[str]) -> tuple[OwnedPairs, list[TestSet]]:
    text = stock.text
    assert text is not None
    assert stock.partition is not None
    pairs = divide(stock.partition, test=[pair for each in named for pair in each.translated.items()])
    tests = [_test_set(each.name, each, list(each.translated), stock.line, None) for each in named]
    if not named:
        _check_own_test(stock, pairs, warnings)
        sources = [source for source, _ in pairs.test]
        tests = [_test_set("the test set", text, sources, stock.line, pairs.aside.test if pairs.aside else None)]
    if not pairs.training:
        raise DapError(f"{text.name} holds only the test set and copies of it; give translations to train on")
    return pairs, tests


def _check_one_system(line: Line, has_page: bool) -> None:
    if not line.names_a_system:
        raise DapError(
            "give either ⟦model⟧ or your own ⟦system⟧, to adapt it, or ⟦engine⟧, to write its training files"
        )
    if len(line.engine) > 1:
        raise DapError(f"a folder is for one engine; give just one, like ⟦engine={line.engine[0]}⟧")
    if line.adapt == ALL:
        raise DapError("a folder holds one way of adapting; give ⟦adapt=finetune⟧ or ⟦adapt=matches⟧")
    if has_page and line.engine and not line.url:
        raise DapError("⟦report⟧ needs a system that DaP can run; for an engine, 'dap score' proves the gain")


def _choices(project: Project, line: Line, baseline: Baseline, recipe: Any) -> Choices:
    """A plan's glossary also serves its answers, so it is no mistake where no prompt shows it."""
    shows_terms = line.glossary and (not project.plan or (baseline.system and baseline.way == MATCHES))
    return Choices(
        seed=project.seed,
        recipe=read_toml(recipe) if isinstance(recipe, Path) else recipe or {},
        glossary=read_glossary(line.glossary, line.pair) if line.glossary and shows_terms else None,
        is_loaded=not isinstance(line.model, str | None),
        request=line.prompt or "",
        least_pairs=line.least_pairs,
    )


def adapt(project: Project, line: Line, wanted: Adapting, has_page: bool = False) -> Adapted:
    """`line` is one of the project's."""
    _check_one_system(line, has_page)
    check_new_folder(wanted.out)
    with opened_systems() as systems:
        is_export = line.engine and not line.url
        [(baseline, _)] = systems.of(line.changed(prompt=None) if is_export else line)
        choices = _choices(project, line, baseline, wanted.recipe)
        named = [_named_test(each, line) for each in wanted.test]
        books = read_books(project)
        stock = stock_of(books, line)
        assert stock.account is not None
        assert stock.text is not None
        assert stock.partition is not None
        warnings = [*books.totals().warnings, *stock.text.warnings, *stock.warnings]
        _check_translated(replace(stock.text, warnings=warnings), line)
        warnings += (said for each in named for said in each.warnings)
        warnings += choices.glossary.warnings if choices.glossary else []
        if is_export:  # first, as a test set would ask for fewer than the engine does
            check_enough(len(stock.text.translated), baseline.product, line.least_pairs)
        pairs, tests = _divided(stock, named, warnings)

        training = [stock.text.unit(source).with_variables for source, _ in pairs.training]
        facts = {"domain": line.name if project.plan else None, "test_copies": pairs.copies}
        facts["held_out"] = pairs.aside.by if pairs.aside else None
        kept = adapt_into(baseline, training, tests, wanted.out, choices, facts)
        results = {"chrf": kept.proofs[0][1].fields() | kept.record} if kept.proofs else {}
        tested = list(named[0].translated) if named else [source for source, _ in pairs.test]
        record = jobs.record_adaptation(books, stock.account, pairs.aside, tested, wanted.out, kept.record, results)

        expected = None
        if has_page:  # a memory counts by its relevance, as in a forecast
            partition = stock.partition
            size = round(len(training) * partition.relevant / max(len(partition.memory), 1))
            expected = forecast_gain(baseline, [*partition.domain, *tested], size, project.seed, warnings)
    return Adapted(expected, record.spent, None, warnings + kept.warnings, kept)
