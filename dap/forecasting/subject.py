"""The model or engine that a forecast is for, and the predictor that suits it."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from dap.errors import DapError
from dap.observations.bank.records import Setup
from dap.predictors import storage
from dap.predictors.predictor import Predictor
from dap.systems import DEFAULT_MODEL, default_recipe, known_model, model_name
from dap.systems.device import device_name
from dap.systems.recipe import checked_prompt
from dap.text.languages import Pair


@dataclass(frozen=True)
class Subject:
    predictor: Predictor  # its setup names the model or engine
    weights: str | None  # where the model is loaded from; None for an engine
    device: str | None = None

    @classmethod
    def of(
        cls,
        pair: Pair,
        model: str | None = None,
        folder: Path | None = None,
        engine: str | None = None,
        prompt: str | None = None,
        device: str | None = None,
    ) -> "Subject":
        """`folder` holds a predictor of the user's own."""
        given = storage.load(folder) if folder else None
        if engine is not None:
            if unused := [
                flag for flag, value in {"model": model, "prompt": prompt, "device": device}.items() if value
            ]:
                raise DapError(
                    f"--{unused[0]} is for a model that DaP runs, and --engine for one that it cannot; give one"
                )
            if not (engine := " ".join(engine.split())):
                raise DapError("--engine needs a name, like --engine acme")
            if given and given.method.reads_model:
                raise DapError(f"the predictor {folder} has to run its model; leave out --engine or --predictor")
            return cls(_carried(given, engine, pair, ""), None)

        weights, prompt = model_name(model) if model else None, checked_prompt(prompt) if prompt else None
        offers = [given] if given else storage.shipped(pair)
        names = [each.setup.model for each in offers]
        name = weights and (weights if weights in names else known_model(weights, names) or weights)
        suiting = [
            each
            for each in sorted(offers, key=lambda each: each.setup.model != DEFAULT_MODEL)
            if each.setup.pair.base == pair.base
            and name in (None, each.setup.model)
            and prompt in (None, each.setup.recipe.prompt)
        ]
        if suiting:
            predictor = suiting[0]
        elif given and not given.method.portable:
            held, wanted = f"{given.setup.model} {given.setup.pair}", f"{name} {pair}" if name else str(pair)
            raise DapError(
                f"the predictor {folder} holds for {held}, not {wanted}{' with that prompt' * bool(prompt)}; "
                "correct --pair, --model or --predictor"
            )
        else:
            predictor = _carried(given, name or DEFAULT_MODEL, pair, prompt or "")
        return cls(predictor, weights or predictor.setup.model, device and device_name(device))

    @property
    def is_engine(self) -> bool:
        return self.weights is None

    @property
    def runs_here(self) -> bool:
        """Whether DaP can fine-tune it."""
        return not self.is_engine and self.predictor.setup.recipe.method != "external"

    @cached_property
    def setup(self) -> Setup:
        """What to run. A portable predictor knows no recipe of this model, so finding one reads the model's files."""
        assert self.weights is not None
        setup = replace(self.predictor.setup, model=self.weights)
        if self.predictor.calibrated:
            return setup
        return replace(setup, recipe=replace(default_recipe(self.weights), prompt=setup.recipe.prompt))


def _carried(portable: Predictor | None, name: str, pair: Pair, prompt: str) -> Predictor:
    predictor = portable or storage.portable()
    return replace(predictor, setup=Setup(name, pair, replace(predictor.setup.recipe, prompt=prompt)))
