"""Spreading trials over a Ray cluster, a task for each. Only the machine that asks for them needs to keep files."""

import logging
import math
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from dap.errors import DapError
from dap.process import tune_process
from dap.progress import Task
from dap.storage.writing import write_bytes
from dap.systems import Checkpoint, hub, weights
from dap.trials.trial import Result, Trial, run_trial

RETRIES = 3
_BASE_BYTES = 1.5e9  # the libraries, and a batch's activations


def _knock(address: str) -> None:
    """Ray itself would retry a wrong address for many minutes. 'auto' names no port."""
    parts = urlsplit(address if "://" in address else f"//{address}")
    if parts.port:
        socket.create_connection((parts.hostname, parts.port), timeout=10).close()


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    if address == "local":  # Ray would start a cluster, whose head asks cloud providers' metadata servers where it is
        raise DapError("⟦ray⟧ joins a running cluster; give its address, or leave ⟦ray⟧ out to run on this machine")
    try:
        import ray
    except ImportError as error:
        raise DapError("⟦ray⟧ needs Ray; install DaP with its extra, as in pip install '.[ray]'") from error
    try:
        _knock(address)
        ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise DapError(f"cannot reach a Ray cluster at {address} ({error}); check it with 'ray status'") from error
    try:
        yield ray
    finally:
        ray.shutdown()


def _resources(trial: Trial, nodes: Sequence[dict[str, float]]) -> dict[str, float]:
    """Ray would wait for ever for more than any node has, so the estimate of memory stops at that."""
    gpus = trial.lesson.system.device != "cpu" and any(node.get("GPU") for node in nodes)
    parameters = weights.parameters(hub.fetch(trial.lesson.system.model))
    # Each has 4 bytes, and 4 in a copy arranged for decoding; training it adds a gradient and AdamW's two moments.
    needed = _BASE_BYTES + parameters * (20 if trial.trains and trial.lesson.recipe.method == "full" else 8)
    offers = [node.get("memory", 0) for node in nodes if node.get("GPU" if gpus else "CPU")]
    return {"num_cpus": 1, "num_gpus": int(gpus), "memory": int(min(needed, max(offers, default=math.inf)))}


def _exchange(path: Path, content: bytes | None = None) -> bytes:
    """Writes a checkpoint, or without content reads it. One that cannot be kept only costs time."""
    with suppress(DapError, OSError):
        if content is None:
            return path.read_bytes()
        write_bytes(path, content)
    return b""


def _run(trial: Trial, checkpoint: Path | None, home: str) -> Result:
    """On a worker. The checkpoint is kept on the node `home`, so that a retry resumes wherever it runs."""
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    tune_process()
    if checkpoint is None:
        return run_trial(trial)
    there: Any = NodeAffinitySchedulingStrategy(home, soft=False)
    exchange: Any = ray.remote(num_cpus=0, scheduling_strategy=there)(_exchange)
    with TemporaryDirectory() as folder:
        own = Path(folder, "checkpoint.safetensors")
        own.write_bytes(ray.get(exchange.remote(checkpoint)))
        return run_trial(trial, Checkpoint(own, lambda: ray.get(exchange.remote(checkpoint, own.read_bytes()))))


def run_on_cluster(
    address: str, trials: Sequence[Trial], checkpoints: Sequence[Checkpoint | None], task: Task
) -> Iterator[tuple[int, Result]]:
    """Each trial's position and result, as it ends. Failures are raised once the other trials are done."""
    for trial in trials:
        if ":" in (device := trial.lesson.system.device or ""):
            raise DapError(f"Ray hands each run a GPU itself; give ⟦device=cuda⟧, not {device}")
    failures = []
    with _connected(address) as ray:
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        remote = ray.remote(max_retries=RETRIES)(_run)
        home = ray.get_runtime_context().get_node_id()
        pending = {
            remote.options(**_resources(trial, nodes)).remote(trial, saved and saved.path.resolve(), home): at
            for at, (trial, saved) in enumerate(zip(trials, checkpoints, strict=True))
        }
        while pending:
            [finished], _ = ray.wait(list(pending))
            at = pending.pop(finished)
            try:
                result = ray.get(finished)
            except ray.exceptions.RayError as error:
                failures.append(f"{trials[at].name} failed: {hub.first_line(getattr(error, 'cause', None) or error)}")
            else:
                yield at, result
            task.advance(trials[at].effort)
    if failures:
        raise DapError(f"{failures[0]}; {len(failures)} runs are left, and the same command will try them again")
