"""The system that a forecast is for, the way that it is adapted, and the predictor that serves it."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from dap.errors import DapError
from dap.forecasting import storage
from dap.forecasting.predictor import Predictor, task_of
from dap.observations.bank.records import Setup
from dap.observations.rows import FINETUNE, MATCHES, WAYS
from dap.storage.settings import Rule
from dap.systems import DEFAULT_MODEL, System, default_recipe, known_model, model_name, takes_prompt
from dap.systems.base import MAX_REQUESTS
from dap.systems.device import device_name
from dap.systems.recipe import Recipe, checked_prompt
from dap.text.languages import Pair

ALL = "all"
UNKNOWN = "unknown"  # in place of a system's name


@dataclass(frozen=True)
class Baseline:
    """Where the user named no system, `setup` and `system` are those of the probe, if there is one."""

    name: str
    pair: Pair  # the user's, with any regions
    setup: Setup  # as the banks know it
    predictor: Predictor
    system: System | None  # None where DaP can run nothing
    is_engine: bool = False

    @property
    def way(self) -> str:
        return task_of(self.setup).way

    @property
    def is_named(self) -> bool:
        return self.is_engine or self.name != UNKNOWN

    @property
    def calibrated(self) -> bool:
        """Whether a bank holds runs of this very system, pair and recipe."""
        return self.is_named and self.predictor.model.knows(task_of(self.setup))

    @property
    def is_local(self) -> bool:
        return self.system is not None and not self.is_engine

    @property
    def can_rehearse(self) -> bool:
        if self.is_engine:
            return self.system is not None and self.way == MATCHES
        return self.is_local and self.setup.recipe.method != "external"

    @cached_property
    def recipe(self) -> Recipe:
        """What to run. For a model without a bank, finding that reads the model's files."""
        own = self.setup.recipe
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

    def __post_init__(self) -> None:
        Rule(str, choices=(*WAYS, ALL)).check(self.adapt or ALL, "⟦adapt⟧")
        Rule(int, 1).check(self.max_requests, "⟦max_requests⟧")
        if self.url and self.engine is None:
            raise DapError("⟦url⟧ needs the name of its model; give that as ⟦engine⟧")
        if self.engine is None:
            return
        if not self.engine.strip():
            raise DapError("⟦engine⟧ needs a name, like ⟦engine=acme⟧")
        unused = {"model": self.model, "device": self.device, "prompt": not self.url and self.prompt}
        if flag := next((flag for flag, value in unused.items() if value), None):
            raise DapError(f"⟦{flag}⟧ is for a model that DaP runs, and ⟦engine⟧ for one that it cannot; give one")

    def _ways(self, given: Predictor | None) -> list[str]:
        if self.adapt == ALL and self.url:
            return [MATCHES]
        if self.adapt == ALL:
            return [FINETUNE] if self.model and not takes_prompt(model_name(self.model)) else [MATCHES, FINETUNE]
        usual = task_of(given.setups[0]).way if given else FINETUNE
        return [self.adapt or (MATCHES if self.url else usual)]

    def baselines(self, pair: Pair) -> list[Baseline]:
        """One for each way of adapting."""
        given = storage.load(self.predictor) if self.predictor else None
        ways = self._ways(given)
        if self.examples is not None and MATCHES not in ways:
            raise DapError("⟦examples⟧ counts the matches in a prompt; give ⟦adapt=matches⟧, or leave it out")
        return [self._baseline(pair, way, given) for way in ways]

    def _baseline(self, pair: Pair, way: str, given: Predictor | None) -> Baseline:
        predictor, recipe = (
            given or storage.shipped(),
            Recipe(prompt=checked_prompt(self.prompt) if self.prompt else ""),
        )
        if way == MATCHES:
            recipe = recipe.changed(
                {"method": MATCHES} | ({} if self.examples is None else {"examples": self.examples})
            )
        if self.engine is not None:
            if predictor.method:
                raise DapError(
                    f"the predictor {self.predictor} has to run its model; leave out ⟦engine⟧ or ⟦predictor⟧"
                )
            name = " ".join(self.engine.split())
            system = System(name, self.url, recipe.prompt, max_requests=self.max_requests) if self.url else None
            return Baseline(name, pair, Setup(f"engine {name}", pair, recipe), predictor, system, is_engine=True)

        named = model_name(self.model) if self.model else given.setups[0].model if given else None
        weights, names = named or DEFAULT_MODEL, [each.model for each in predictor.setups]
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
                f"the predictor {self.predictor} holds for {own.model} {own.pair} with {own.recipe} alone; "
                "correct ⟦pair⟧, ⟦model⟧, ⟦prompt⟧ or ⟦predictor⟧"
            )
        if not (named or banked):
            if self.prompt:
                raise DapError("⟦prompt⟧ is for an instruction-tuned model; name it with ⟦model⟧")
            return Baseline(UNKNOWN, pair, Setup(UNKNOWN, pair, recipe), predictor, None)
        setup = banked[0] if banked else Setup(name, pair, recipe)
        system = System(weights, None, setup.recipe.prompt, self.device and device_name(self.device))
        return Baseline(name if named else UNKNOWN, pair, setup, predictor, system)
