"""The system that a forecast is for, the way that it is adapted, and the predictor that serves it."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from dap.adaptation.folder import AdaptedFolder
from dap.errors import DapError
from dap.forecasting import storage
from dap.forecasting.methods import predictor_for
from dap.forecasting.predictor import DEFAULT, Predictor, task_of
from dap.observations.bank.records import Setup
from dap.observations.rows import ENGINE, FINETUNE, MATCHES, UNKNOWN, WAYS
from dap.storage.settings import Rule
from dap.systems import DEFAULT_MODEL, System, default_recipe, known_model, model_name, takes_prompt
from dap.systems.base import MAX_REQUESTS
from dap.systems.device import device_name
from dap.systems.own import OwnSystem
from dap.systems.recipe import Recipe, checked_prompt
from dap.systems.vendors import Product, product_named
from dap.text.languages import Pair

ALL = "all"


@dataclass(frozen=True)
class Baseline:
    """Where the user named no system, `setup` and `system` are those of the probe, if there is one."""

    name: str
    pair: Pair  # the user's, with any regions
    setup: Setup  # as the banks know it
    predictor: Predictor
    system: System | None  # None where DaP can run nothing
    is_engine: bool = False  # DaP cannot look inside it; so is the user's own system
    product: Product | None = None  # of a vendor, with its limits
    # The folder of `dap adapt` that was named as the model. If it is on its base's curve, all else here is of the base.
    parent: AdaptedFolder | None = None

    @property
    def way(self) -> str:
        return task_of(self.setup).way

    @property
    def is_named(self) -> bool:
        return self.is_engine or self.name != UNKNOWN

    def is_called(self, name: str | None) -> bool:
        """Whether a record of a system by this name may be of this one."""
        names = {Path(each).name.casefold() for each in (self.name, self.system.model if self.system else "")}
        return not (name and self.is_named) or Path(name).name.casefold() in names

    @property
    def calibrated(self) -> bool:
        """Whether a bank holds runs of this very system, pair and recipe."""
        return self.is_named and self.predictor.model.knows(task_of(self.setup))

    @property
    def is_local(self) -> bool:
        return self.system is not None and not self.is_engine

    @property
    def can_rehearse(self) -> bool:
        if self.system and self.system.own:
            return self.system.own.can_adapt
        if self.is_engine:
            return self.system is not None and self.way == MATCHES
        return self.is_local and self.setup.recipe.method != "external"

    @cached_property
    def recipe(self) -> Recipe:
        """What to run. For a model without a bank, finding that reads the model's files."""
        own = self.setup.recipe
        if self.system and self.system.own:
            return own
        if self.is_engine and self.way == FINETUNE:
            return Recipe(MATCHES, prompt=own.prompt)  # an endpoint translates a pilot in one way only
        if self.system is None or self.way == MATCHES or self.setup in self.predictor.setups:
            return own
        return replace(default_recipe(self.system.model), prompt=own.prompt)

    @property
    def adaptation(self) -> str:
        """In words."""
        return str(self.setup.recipe) if self.calibrated or self.way == MATCHES else "fine-tuning"


@dataclass(frozen=True)
class SystemOptions:
    """As the flags and a plan's keys give them."""

    model: str | None = None
    engine: str | None = None
    url: str | None = None
    prompt: str | None = None
    device: str | None = None
    predictor: Path | None = None
    adapt: str | None = None
    examples: int | None = None
    max_requests: int = MAX_REQUESTS
    method: str | None = None  # a published method that DaP ships trained
    system: object = None  # the user's own, as `OwnSystem.of` takes it. It runs code, so it is never a plan's key
    system_name: str | None = None

    def __post_init__(self) -> None:
        Rule(str, choices=(*WAYS, ALL)).check(self.adapt or ALL, "⟦adapt⟧")
        Rule(int, 1).check(self.max_requests, "⟦max_requests⟧")
        if self.method not in (None, DEFAULT):
            self._refuse("method", "comes with its own predictor", "predictor")
            inside = "reads the inner states of a ⟦model⟧ that DaP runs, and 'dap train' fits it to any such"
            self._refuse("method", inside, "engine", "system")
        if self.system is not None:
            others = ("model", "engine", "url", "prompt", "device", "examples")
            self._refuse("system", "translates and adapts in its own way", *others)
            if self.adapt == MATCHES:
                raise DapError("a ⟦system⟧ of your own adapts by its method adapt; leave ⟦adapt⟧ out")
        elif self.system_name is not None:
            raise DapError("⟦system_name⟧ names a ⟦system⟧ of your own; give that too")
        if self.url and self.engine is None:
            raise DapError("⟦url⟧ needs the name of its model; give that as ⟦engine⟧")
        if self.engine is None:
            return
        if not self.engine.strip():
            raise DapError("⟦engine⟧ needs a name, like ⟦engine=acme⟧")
        unused = {"model": self.model, "device": self.device, "prompt": not self.url and self.prompt}
        if flag := next((flag for flag, value in unused.items() if value), None):
            raise DapError(f"⟦{flag}⟧ is for a model that DaP runs, and ⟦engine⟧ for one that it cannot; give one")

    def _refuse(self, setting: str, reason: str, *others: str) -> None:
        for other in others:
            if getattr(self, other) is not None:
                raise DapError(f"⟦{setting}⟧ {reason}; leave out that or ⟦{other}⟧")

    @cached_property
    def _own(self) -> OwnSystem | None:
        """Made once, as that runs the user's file."""
        return None if self.system is None else OwnSystem.of(self.system, self.system_name)

    @cached_property
    def _product(self) -> Product | None:
        return product_named(self.engine) if self.engine and not self.url else None

    def _ways(self, given: Predictor | None) -> list[str]:
        if self.system is not None:
            return [FINETUNE]
        if product := self._product:
            offered = list(product.ways if self.adapt == ALL else product.ways[:1]) or [FINETUNE]
            if self.adapt is None or self.adapt == ALL:
                return offered
            product.check_way(self.adapt)
            return [self.adapt]
        if self.adapt == ALL and self.url:
            return [MATCHES]
        if self.adapt == ALL:
            return [FINETUNE] if self.model and not takes_prompt(model_name(self.model)) else [MATCHES, FINETUNE]
        usual = task_of(given.setups[0]).way if given else FINETUNE
        return [self.adapt or (MATCHES if self.url else usual)]

    def baselines(self, pair: Pair) -> list[Baseline]:
        """One for each way of adapting."""
        parent = AdaptedFolder.at(Path(self.model)) if self.model else None
        if parent:
            return [replace(each, parent=parent) for each in self._going_on(parent, pair)._baselines(pair)]
        return self._baselines(pair)

    def _going_on(self, parent: AdaptedFolder, pair: Pair) -> "SystemOptions":
        """The options that the folder was adapted with, where these give no others."""
        if parent.pair.base != pair.base:
            raise DapError(f"{parent.path} was adapted for {parent.pair}, not {pair}; check ⟦pair⟧ and ⟦model⟧")
        if parent.recipe.method == "external":
            raise DapError(f"{parent.path} is of a system of your own; give ⟦system⟧, and ⟦observed={parent.result}⟧")
        options = replace(self, prompt=self.prompt or parent.recipe.prompt or None)
        if parent.recipe.method == MATCHES and self.adapt in (None, MATCHES):
            options = replace(options, adapt=MATCHES, examples=self.examples or parent.recipe.examples)
        if parent.url:
            return replace(options, model=None, engine=parent.base, url=parent.url)
        return replace(options, model=parent.base) if parent.is_on_its_bases_curve else options

    def _baselines(self, pair: Pair) -> list[Baseline]:
        given = storage.load(self.predictor) if self.predictor else None
        if self.method and self.method != DEFAULT:
            given = predictor_for(self.method, self.model, pair)
        ways = self._ways(given)
        if self.examples is not None and MATCHES not in ways:
            raise DapError("⟦examples⟧ counts the matches in a prompt; give ⟦adapt=matches⟧, or leave it out")
        return [self._baseline(pair, way, given) for way in ways]

    def _engine(self, pair: Pair, recipe: Recipe, predictor: Predictor) -> Baseline:
        if predictor.method:
            setting = "⟦engine⟧" if self.engine else "⟦system⟧"
            raise DapError(f"the predictor {self.predictor} has to run its model; leave out {setting} or ⟦predictor⟧")
        own = self._own
        name = own.name if own else " ".join((self.engine or "").split())
        system = System(name, self.url, recipe.prompt, max_requests=self.max_requests, own=own)
        setup = Setup(ENGINE + name, pair, recipe)
        return Baseline(name, pair, setup, predictor, None if system.is_local else system, True, self._product)

    def _baseline(self, pair: Pair, way: str, given: Predictor | None) -> Baseline:
        predictor = given or storage.shipped()
        recipe = Recipe(prompt=checked_prompt(self.prompt) if self.prompt else "")
        if way == MATCHES:
            recipe = recipe.changed(
                {"method": MATCHES} | ({} if self.examples is None else {"examples": self.examples})
            )
        if self.engine is not None or self.system is not None:
            return self._engine(pair, recipe, predictor)

        named = model_name(self.model) if self.model else given.setups[0].model if given else None
        weights = named or DEFAULT_MODEL
        names = [each.model for each in predictor.setups]
        name = weights if weights in names else known_model(weights, names) or weights
        banked = [
            each
            for each in predictor.setups
            if (each.model, each.pair.base, task_of(each).way) == (name, pair.base, way)
            and self.prompt in (None, each.recipe.prompt)
            and self.examples in (None, each.recipe.examples)
        ]
        if predictor.method and banked[:1] != predictor.setups[:1]:
            own = predictor.setups[0]
            raise DapError(
                f"the predictor {self.predictor or self.method} holds for {own.model} {own.pair} with {own.recipe} "
                "alone; correct ⟦pair⟧, ⟦model⟧, ⟦adapt⟧, ⟦prompt⟧ or ⟦predictor⟧"
            )
        if not (named or banked):
            if self.prompt:
                raise DapError("⟦prompt⟧ is for an instruction-tuned model; name it with ⟦model⟧")
            return Baseline(UNKNOWN, pair, Setup(UNKNOWN, pair, recipe), predictor, None)
        setup = banked[0] if banked else Setup(name, pair, recipe)
        system = System(weights, None, setup.recipe.prompt, self.device and device_name(self.device))
        return Baseline(name if named else UNKNOWN, pair, setup, predictor, system)
