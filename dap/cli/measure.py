"""`dap measure`"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from dap.cli.arguments import sizes, warn, whole_number
from dap.cli.domain import add_domain_options, domain_files, require
from dap.cli.model import add_endpoint_options, add_examples_option, add_model_options, add_system_options
from dap.cli.reading import reading_options
from dap.cli.results import tell
from dap.errors import DapError
from dap.observations.bank.records import Anchor, Setup
from dap.observations.bank.store import Bank
from dap.observations.measuring import runner
from dap.observations.measuring.config import read_config
from dap.observations.measuring.estimate import seconds_left
from dap.observations.measuring.plan import Files, Step, bank_for, grid
from dap.selection import RANDOM, STRATEGIES
from dap.storage.settings import read_toml
from dap.systems import DEFAULT_MODEL, System
from dap.systems.endpoint import Endpoint
from dap.systems.own import OwnSystem
from dap.systems.recipe import MATCHES, Recipe
from dap.text.languages import Pair

_SET_BY_CONFIG = ["bank", "pair", "sizes", "model", "recipe", "seed", "sample", "general_test", "domain", "family"]
_SET_BY_CONFIG += ["train", "test", "train_target", "test_target", "scored", "prompt", "strategy", "adapt", "examples"]
_SET_BY_CONFIG += ["url", "engine", "system", "system_name"]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bank", type=Path, help="the folder to store anchors in")
    parser.add_argument("--pair", help="source and target language, like en-de")
    parser.add_argument("--sizes", type=sizes, metavar="N,N", help="numbers of training pairs, like 0,300,1000")
    parser.add_argument("--model", help=f"a Hugging Face name or a folder (default {DEFAULT_MODEL})")
    parser.add_argument("--recipe", type=Path, metavar="FILE", help="TOML with settings that replace the defaults")
    add_model_options(parser)
    parser.add_argument("--engine", metavar="NAME", help="the model's name at --url")
    add_endpoint_options(parser)
    add_system_options(parser)
    parser.add_argument("--adapt", choices=("finetune", MATCHES), help="(default: matches with --url, else finetune)")
    add_examples_option(parser)
    parser.add_argument("--seed", type=whole_number, help="of batch order and dropout (default 0)")
    parser.add_argument("--sample", type=whole_number, help="0 takes the first pairs (default); others shuffle them")
    parser.add_argument("--strategy", choices=STRATEGIES, help="how the pairs are picked (default random)")
    parser.add_argument("--general-test", type=Path, metavar="FILE", help="general pairs to score each anchor on too")
    add_domain_options(parser)
    parser.add_argument("--config", type=Path, metavar="FILE", help="TOML with a whole grid of runs")
    parser.add_argument("--corpora", type=Path, metavar="FOLDER", help="where the config's text is")
    parser.add_argument("--dry-run", action="store_true", help="list the runs left, with a time estimate")
    parser.add_argument("--ray", metavar="ADDRESS", help="spread the anchors over this Ray cluster")


def _recipe_settings(args: argparse.Namespace) -> dict[str, Any]:
    settings = read_toml(args.recipe) if args.recipe else {}
    if args.adapt and "method" in settings and (args.adapt == MATCHES) != (settings["method"] == MATCHES):
        raise DapError(f"{args.recipe} has the method {settings['method']}, which is not --adapt {args.adapt}")
    if args.url and (args.adapt == "finetune" or settings.get("method", MATCHES) != MATCHES):
        raise DapError("DaP cannot fine-tune a model behind --url; give --adapt matches")
    if args.adapt == MATCHES or args.url:
        settings["method"] = MATCHES
    if args.examples and settings.get("method") != MATCHES:
        raise DapError("--examples goes with --adapt matches; add that, or leave it out")
    return settings | {name: getattr(args, name) for name in ("prompt", "examples") if getattr(args, name)}


def _endpoint(args: argparse.Namespace) -> System | None:
    if not (args.url or args.engine):
        return None
    require(args, "url", "engine")
    if given := [name for name in ("model", "device", "ray") if getattr(args, name)]:
        raise DapError(f"--{given[0]} is for a local model, and does not go with --url")
    return System(args.engine, args.url, max_requests=args.max_requests)


def _own_system(args: argparse.Namespace) -> System | None:
    if not (args.system or args.system_name):
        return None
    require(args, "system")
    for name in ("model", "engine", "url", "device", "ray", "recipe", "prompt", "adapt", "examples", "labse"):
        if getattr(args, name):
            raise DapError(f"--{name} does not go with --system, which translates and adapts in its own way")
    own = OwnSystem.of(args.system, args.system_name)
    if any(args.sizes):
        own.check_adapts()
    return System(own.name, own=own)


def _steps(args: argparse.Namespace) -> list[Step]:
    if args.config:
        if given := [name for name in _SET_BY_CONFIG if getattr(args, name) is not None]:
            raise DapError(f"--{given[0].replace('_', '-')} does not go with --config; set it in the file")
        steps = read_config(args.config, args.corpora, reading_options(args, None))
        switched: dict[str, Any] = {name: True for name in ("labse", "text_only") if getattr(args, name)}
        return [replace(step, files=replace(step.files, **switched)) for step in steps]
    require(args, "train", "test", "domain", "pair", "sizes", "bank")
    pair = Pair.parse(args.pair)
    files = domain_files(args, pair)
    if system := _own_system(args):
        bank = Bank(args.bank, Setup(system.model, pair, Recipe("external")))
    elif system := _endpoint(args):
        bank = Bank(args.bank, Setup(system.model, pair, Recipe(MATCHES).changed(_recipe_settings(args))))
    else:
        bank = bank_for(args.bank, args.model, pair, _recipe_settings(args))
    runs = grid(args.domain, args.sizes, [args.seed or 0], [args.sample or 0], args.strategy or RANDOM)
    return [Step(bank, files, runs, Files((args.general_test,)) if args.general_test else None, system=system)]


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def print_anchor(anchor: Anchor) -> None:
    general = "" if anchor.general_chrf is None else f", {anchor.general_chrf:.2f} on general text"
    cut = f"; {anchor.cut_train} training and {anchor.cut_test} test segments cut at the length limit"
    if anchor.device == Endpoint.device:
        cut = f"; {anchor.cut_test} test segments without a translation are left out"
    cut = cut if anchor.cut_train or anchor.cut_test else ""
    took = f" ({duration(anchor.seconds)})" if anchor.seconds else ""
    tell(f"{anchor.run}: mean sentence chrF {anchor.chrf:.2f}{general}{took}{cut}")


def _print_runs_left(steps: Sequence[runner.Loaded]) -> None:
    left = seconds_left(steps)
    for step, each, seconds in left:
        print(f"{step.bank.path.name}: {each}" + (f", about {duration(seconds)}" if seconds else ""))
    if all(times := [seconds or 0 for *_, seconds in left]):
        total = duration(sum(times))
        print(f"{len(left)} runs left, about {total} in one process at each bank's pace so far, features aside.")
    else:
        print(f"{len(left)} runs left. For an estimate of time, first measure a small size above 0 in each bank.")


def run(args: argparse.Namespace) -> None:
    steps = runner.load(_steps(args), warn)
    if any(step.bank.setup.recipe.method == "external" and not step.system for step in steps):
        raise DapError("DaP cannot run another toolkit's recipe; add its translations with 'dap bank import'")
    runner.announce_requests(steps)
    if args.dry_run:
        _print_runs_left(steps)
        return
    if done := sum(len(step.runs) - len(step.left()) for step in steps):
        print(f"Skipping {done} runs that are measured already.", flush=True)
    listener = runner.Listener(print_anchor, warn)
    if args.ray:
        runner.run_on_cluster(args.ray, steps, listener, args.device)
    else:
        runner.run_here(steps, listener, args.device)
