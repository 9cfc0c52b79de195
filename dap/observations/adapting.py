"""Reading the pairs that `dap adapt` trains and tests on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from dap.errors import DapError
from dap.selection.owned import FEWEST_HELD_OUT, OwnedPairs, divide
from dap.selection.partition import Partition
from dap.text.in_memory import Segment, text_of
from dap.text.readers import ReadOptions, Text, check_language, read_text


def read_tests(tests: Sequence[Path | Iterable[Segment]], options: ReadOptions) -> list[Text]:
    own = replace(options, format=None, sheet=None)
    return [read_text([test], own) if isinstance(test, Path) else text_of(test, "the test set") for test in tests]


def owned_pairs(text: Text, given: Sequence[Text], options: ReadOptions, seed: int) -> tuple[OwnedPairs, list[str]]:
    """With the warnings of reading them. The test pairs are those of all the `given` test sets, if there are any."""
    assert options.pair is not None
    warnings = []
    for each in (text, *given):
        if not each.translated:
            raise DapError(
                f"{each.name} holds no finished translations; give a bilingual file, and check ⟦pair⟧ and "
                f"⟦target_column⟧. {' '.join(each.warnings[:1])}"
            )
        check_language(list(each.translated), options.pair.source, f"the source text of {each.name}")
        check_language(list(each.translated.values()), options.pair.target, f"the translated text of {each.name}")
        warnings += each.warnings
    partition = Partition.of(text, seed)
    pairs = divide(partition, test=[pair for each in given for pair in each.translated.items()])
    fewest = min([len(pairs.test), *(len(each.translated) for each in given)])
    if fewest < (2 if given or partition.test else FEWEST_HELD_OUT):
        raise DapError(
            f"too few translations to test on ({fewest}); give {4 * FEWEST_HELD_OUT} or more distinct pairs, "
            "or a test set with ⟦test⟧"
        )
    if not pairs.training:
        raise DapError(f"{text.name} holds only the test set and near copies of it; give translations to train on")
    if not given and len(pairs.test) < len(partition.test):
        warnings.append(f"Only {len(pairs.test):,} of the test set's {len(partition.test):,} segments are translated.")
    return pairs, warnings
