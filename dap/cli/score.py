"""`dap score`"""

import argparse

import dap
from dap.cli.arguments import whole_number
from dap.cli.purchase import add_outlay_options, keywords, show
from dap.cli.reading import add_reading_options


def add_scored_files(parser: argparse.ArgumentParser, several: bool = False) -> None:
    add = parser.add_argument
    about = "the system's translations: one a line, or a bilingual file"
    if several:
        add("hypotheses", metavar="HYPOTHESES", nargs="+", help=f"{about}. Several files give one table")
    else:
        add("hypotheses", metavar="HYPOTHESES", help=about)
    add("references", metavar="REFERENCES", help="the human translations: on the same lines, or a bilingual file")
    add("--pair", help="like en-zh; it chooses BLEU's tokenizer, and the languages of a bilingual file")
    add("--json", action="store_true", help="print JSON")
    add_reading_options(parser)


def _size_or_folder(text: str) -> int | str:
    return whole_number(text) if text.replace(",", "").replace(".", "").isdigit() else text


def configure(parser: argparse.ArgumentParser) -> None:
    add_scored_files(parser, several=True)
    add = parser.add_argument_group("proving a gain").add_argument
    add("--baseline", metavar="FILE", help="the translations from before adapting")
    add(
        "--post-edited",
        action=argparse.BooleanOptionalAction,
        help="whether the references are post-edits of a system's output (default: as the file or the outputs show)",
    )
    add("--baseline-references", metavar="FILE", help="post-edits of --baseline, where REFERENCES are of HYPOTHESES")
    add("--report", metavar="FILE", help="write the comparison as one .html page")
    add("--metric", help="of the gain: chrf (default), bleu, or with --scores a name and scale like comet:0-1")
    add("--scores", metavar="FILE", help="another metric's score for each segment: comet-score's, or one a line")
    add("--baseline-scores", metavar="FILE", help="those of --baseline, unless --scores holds both")
    add(
        "--trained-on",
        type=_size_or_folder,
        metavar="N|FOLDER",
        help="the pairs adapted on, for --observed: a number, or the folder that 'dap adapt' wrote "
        "(default: the one that holds these files)",
    )
    add("--engine", metavar="NAME", help="the system's name, for the page and the JSON")
    add("--seed", type=whole_number, default=0, metavar="N", help="of the bootstrap (default: 0)")
    add_outlay_options(parser)


def run(args: argparse.Namespace) -> None:
    args.hypotheses = {name: name for name in args.hypotheses}
    show(dap.score(**keywords(args)), args.json)
