"""Training from scratch, with early stopping. A step's randomness follows from the seed, so a run resumes exactly."""

import dataclasses
import hashlib
import math
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock, Timeout

from dap.adaptation.training import CHECKPOINT_SECONDS, Encoded, mixed_seed, resume, save_checkpoint
from dap.errors import DapError
from dap.progress import tracked
from dap.research.pretraining import history as histories
from dap.research.pretraining.history import Epoch
from dap.research.pretraining.quality import Quality
from dap.research.pretraining.splits import Splits
from dap.systems.device import repeatable
from dap.systems.recipe import Recipe
from dap.systems.scratch import MANIFEST, storage
from dap.systems.scratch.design import Design, Schedule
from dap.systems.scratch.translator import ScratchTranslator
from dap.systems.scratch.vocabulary import Vocabulary, prepared
from dap.text.languages import Pair

_WARM_UP, _FULL_RATE = 100, 2000  # steps; past the second, the learning rate falls as one over their square root
_SORTED_BATCHES = 50  # so many are sorted by length together, which spares padding and keeps epochs unlike


def _batches(pairs: Encoded, size: int, seed: Sequence[int]) -> list[Encoded]:
    generator, batches = np.random.default_rng(seed), []
    order = generator.permutation(len(pairs))
    for start in range(0, len(pairs), size * _SORTED_BATCHES):
        alike = sorted((pairs[i] for i in order[start : start + size * _SORTED_BATCHES]), key=lambda pair: len(pair[1]))
        batches += [alike[at : at + size] for at in range(0, len(alike), size)]
    return [batches[i] for i in generator.permutation(len(batches))]


def _tokens(pairs: Encoded) -> int:
    return sum(len(target) - 1 for _, target in pairs)


def _start(folder: Path, pair: Pair, splits: Splits, design: Design, schedule: Schedule) -> Vocabulary:
    """A run may resume with more epochs or patience, and with nothing else changed."""
    training = {name: value for name, value in vars(schedule).items() if name not in ("epochs", "patience")}
    training["text"] = hashlib.sha256(repr([list(part) for part in vars(splits).values()]).encode()).hexdigest()
    if not (folder / MANIFEST).exists():
        storage.write_start(folder, pair, Vocabulary.learn(splits.train, design), training)
    with storage.reading(folder):
        manifest = storage.read_manifest(folder)
        stored = {"pair": manifest["pair"], **manifest["design"], **manifest["training"]}
    wanted = {"pair": str(pair), **dataclasses.asdict(design), **training}
    if changed := [name.replace("_", " ") for name in wanted if wanted[name] != stored.get(name)]:
        raise DapError(f"{folder} holds a model that differs in its {', '.join(changed)}; choose another ⟦out⟧")
    return storage.read_vocabulary(folder)


class _Run:
    def __init__(
        self, folder: Path, vocabulary: Vocabulary, splits: Splits, schedule: Schedule, device: str | None
    ) -> None:
        self.folder, self.splits, self.schedule = folder, splits, schedule
        torch.manual_seed(schedule.seed)
        self.translator = translator = ScratchTranslator(vocabulary, schedule.dropout, device)
        self.train, self.cut = translator.encoded(splits.train, translator.max_tokens)
        self.development = translator.encoded(splits.development, translator.max_tokens)[0]
        self.weights = [weight for weight in translator.model.parameters() if weight.requires_grad]
        self.optimiser = torch.optim.Adam(self.weights, betas=(0.9, 0.98), fused=True)
        self.checkpoint, self.steps = folder / ".work" / "checkpoint.safetensors", -(-len(self.train) // schedule.batch)
        self.step = resume(self.checkpoint, self.optimiser)[0]
        if schedule.embeddings and not self.step:
            from dap.research.pretraining.embeddings import start_from

            start_from(schedule.embeddings, vocabulary, translator.model.get_input_embeddings().weight)

    def _losses(self, batch: Encoded) -> Iterator[torch.Tensor]:
        sources, targets = zip(*batch, strict=True)
        return self.translator.network.losses(sources, targets, mixed_seed(self.schedule.seed, self.step))

    def finish_epoch(self, number: int) -> None:
        batches, saved = _batches(self.train, self.schedule.batch, (self.schedule.seed, number)), time.monotonic()
        done = self.step - (number - 1) * self.steps
        self.translator.model.train()
        for batch in tracked(batches[done:], f"Epoch {number}"):
            self.step += 1
            for loss in self._losses(batch):
                if not loss.isfinite():
                    raise DapError("the training loss is not a number; train again with a lower ⟦learning_rate⟧")
                (loss / _tokens(batch)).backward()
            torch.nn.utils.clip_grad_norm_(self.weights, 1.0)
            share = min(self.step / _WARM_UP, 1, math.sqrt(_FULL_RATE / self.step))
            self.optimiser.param_groups[0]["lr"] = self.schedule.learning_rate * share
            self.optimiser.step()
            self.optimiser.zero_grad()
            if self.step % self.steps == 0 or time.monotonic() - saved >= CHECKPOINT_SECONDS:
                save_checkpoint(self.checkpoint, self.optimiser, self.step, 0.0)
                saved = time.monotonic()

    @torch.no_grad()
    def assess(self, number: int) -> Epoch:
        """References are folded and cleaned as the training text was."""
        translator = self.translator
        translator.model.eval()
        loss = sum(float(each) for batch in _batches(self.development, 64, (0,)) for each in self._losses(batch))
        sources, references = zip(*self.splits.scored, strict=True)
        translations = translator.translate(sources, Recipe(max_tokens=translator.max_tokens))[0]
        design = translator.vocabulary.design
        # Other units than pieces need text that is split into words already, and BLEU counts those.
        language = storage.read_pair(self.folder).target if design.units == "pieces" else None
        quality = Quality.of(translations, [prepared(each, design) for each in references], language)
        return Epoch(number, round(loss / _tokens(self.development), 5), quality)


def _finished(history: Sequence[Epoch], schedule: Schedule) -> bool:
    last = len(history) - 1
    return bool(history) and (last >= schedule.epochs or last - histories.best(history).number >= schedule.patience)


def train(
    folder: Path,
    pair: Pair,
    splits: Splits,
    design: Design,
    schedule: Schedule,
    tell: Callable[[str], None],
    device: str | None = None,
) -> list[Epoch]:
    """Leaves in `folder` the weights of the epoch with the lowest development loss."""
    if folder.is_file() or not ((folder / MANIFEST).exists() or all(map(storage.is_own, folder.glob("*")))):
        raise DapError(f"{folder} exists and is not a model that 'dap baseline train' wrote; choose a new folder")
    try:
        with FileLock(folder / ".work" / "lock", timeout=0):
            vocabulary, history = _start(folder, pair, splits, design, schedule), histories.read(folder)
            if _finished(history, schedule):
                return history
            run = _Run(folder, vocabulary, splits, schedule, device)
            if run.step < (len(history) - 1) * run.steps:
                raise DapError(f"{folder} has lost its checkpoint, so it cannot train further; choose another ⟦out⟧")
            if run.cut:
                tell(f"{run.cut:,} training pairs are cut at {design.max_tokens} tokens a side.")
            while not _finished(history, schedule):
                if history:
                    with repeatable(run.translator.device):
                        run.finish_epoch(len(history))
                history.append(run.assess(len(history)))
                if histories.best(history) is history[-1]:
                    storage.write_weights(folder, run.translator.model)
                histories.write(folder, history)
                tell(str(history[-1]))
            return history
    except Timeout as error:
        raise DapError(f"another process is training {folder}; wait for it, or choose another ⟦out⟧") from error
