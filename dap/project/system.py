"""The settings that say what translates, and how it is adapted."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator

from dap.project.fields import Settings, setting
from dap.project.values import Count, is_path, several


def _names(engines: tuple[str, ...]) -> tuple[str, ...]:
    names = tuple(" ".join(name.split()) for name in engines)
    if not all(names):
        raise ValueError("an engine needs a name, like acme")
    if len({name.casefold() for name in names}) < len(names):
        raise ValueError("an engine is named twice; give each once")
    return names


Engines = Annotated[tuple[str, ...], BeforeValidator(several), AfterValidator(_names)]
Model = Annotated[Any, BeforeValidator(lambda given: os.fspath(given) if is_path(given) else given)]


class SystemSettings(Settings):
    """Your system"""

    model: Model = setting(
        "The model to adapt: a Hugging Face name, or a folder such as one that 'dap adapt' wrote.", shown="MODEL"
    )
    engine: Engines = setting(
        "A vendor's engine, or the model behind an endpoint. Give several to choose among them.", (), "NAME"
    )
    url: str | None = setting("The engine's OpenAI-compatible endpoint. Its key is in DAP_API_KEY.", shown="URL")
    system: Any = setting(
        "Your own system: an object with a method translate, and perhaps adapt.", shown="FILE.py:NAME", key=False
    )
    system_name: str | None = setting(
        "The name under which its translations are stored. The default is its file's digest.", shown="NAME", key=False
    )
    adapt: Literal["finetune", "matches", "all"] | None = setting(
        "The way of adapting; all compares those that the system allows. The default is the system's usual one."
    )
    least_pairs: Count | None = setting("The fewest pairs that an unknown engine will train on.", shown="N")
    examples: Count | None = setting("How many matches a prompt shows. The default is 3.", shown="N")
    prompt: str | None = setting(
        "The instruction for a language model, like 'Translate into {target}: {text}'.", shown="TEXT"
    )
    max_requests: Count = setting("The most requests that one command may send to an endpoint.", 2000, "N")
    device: str | None = setting(
        "Where a model runs: cpu, cuda, cuda:N or mps. The default is a CUDA GPU if there is one.",
        shown="NAME",
        key=False,
    )
    predictor: Path | None = setting("A predictor that 'dap train' wrote, in place of the shipped one.", shown="FOLDER")
    method: Literal["dap"] | None = setting("Forecast with the published method, and show the default beside it.")

    @property
    def names_a_system(self) -> bool:
        return bool(self.engine) or any(
            each is not None for each in (self.model, self.system, self.predictor, self.method)
        )
