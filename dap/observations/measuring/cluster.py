"""Spreading anchors over a Ray cluster, a task for each. Only the machine that asks for them needs to keep files."""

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
from dap.observations.measuring.anchor import Job, Outcome, measure_anchor
from dap.observations.measuring.runner import Listener, Loaded, Recorder, progress_bar, work
from dap.storage.writing import write_bytes
from dap.systems import hub, weights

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


def _resources(job: Job, nodes: Sequence[dict[str, float]]) -> dict[str, float]:
    """Ray would wait for ever for more than any node has, so the estimate of memory stops at that."""
    gpus = job.device != "cpu" and any(node.get("GPU") for node in nodes)
    parameters = weights.parameters(hub.fetch(job.setup.model))
    # Each has 4 bytes, and 4 in a copy arranged for decoding; training it adds a gradient and AdamW's two moments.
    needed = _BASE_BYTES + parameters * (20 if job.train and job.setup.recipe.method == "full" else 8)
    offers = [node.get("memory", 0) for node in nodes if node.get("GPU" if gpus else "CPU")]
    return {"num_cpus": 1, "num_gpus": int(gpus), "memory": int(min(needed, max(offers, default=math.inf)))}


def _exchange(path: Path, content: bytes | None = None) -> bytes:
    """Writes a checkpoint, or without content reads it. One that cannot be kept only costs time."""
    with suppress(DapError, OSError):
        if content is None:
            return path.read_bytes()
        write_bytes(path, content)
    return b""


def _measure(job: Job, checkpoint: Path, home: str) -> Outcome:
    """On a worker. The checkpoint is kept on the node `home`, so that a retry resumes wherever it runs."""
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    there: Any = NodeAffinitySchedulingStrategy(home, soft=False)
    exchange: Any = ray.remote(num_cpus=0, scheduling_strategy=there)(_exchange)
    with TemporaryDirectory() as folder:
        own = Path(folder, "checkpoint.safetensors")
        if job.train:
            own.write_bytes(ray.get(exchange.remote(checkpoint)))
        return measure_anchor(job, own, lambda: ray.get(exchange.remote(checkpoint, own.read_bytes())))


def measure_on_cluster(
    address: str, jobs: Sequence[Job], checkpoints: Sequence[Path] = ()
) -> Iterator[tuple[int, Outcome]]:
    """Each job's position and outcome, as it ends. Failures are raised once the other jobs are done.

    Without `checkpoints`, a path for each job, they last only as long as this call.
    """
    if numbered := [job.device for job in jobs if ":" in (job.device or "")]:
        raise DapError(f"Ray hands each run a GPU itself; give ⟦device=cuda⟧, not {numbered[0]}")
    failures = []
    with TemporaryDirectory() as folder, _connected(address) as ray:
        paths = [path.resolve() for path in checkpoints] or [Path(folder, str(at)) for at in range(len(jobs))]
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        task, home = ray.remote(max_retries=RETRIES)(_measure), ray.get_runtime_context().get_node_id()
        pending = {
            task.options(**_resources(job, nodes)).remote(job, path, home): at
            for at, (job, path) in enumerate(zip(jobs, paths, strict=True))
        }
        while pending:
            [finished], _ = ray.wait(list(pending))
            at = pending.pop(finished)
            try:
                outcome = ray.get(finished)
            except ray.exceptions.RayError as error:
                failures.append(f"{jobs[at].run} failed: {hub.first_line(getattr(error, 'cause', None) or error)}")
            else:
                yield at, outcome
    if failures:
        raise DapError(f"{failures[0]}; {len(failures)} runs are left, and the same command will try them again")


def run_on_cluster(address: str, steps: Sequence[Loaded], listener: Listener, device: str | None = None) -> None:
    left = list({(step.bank.path, run): (step, run) for step in steps for run in step.left()}.values())
    jobs, checkpoints = [step.job(run, device) for step, run in left], [step.checkpoint(run) for step, run in left]
    recorder = Recorder(listener, device if device == "cpu" else None)  # this machine may lack the workers' GPUs
    with progress_bar(steps) as progress:
        for at, outcome in measure_on_cluster(address, jobs, checkpoints):
            recorder.record(left[at][0], outcome)
            progress.update(work([outcome.anchor.run]))
    for step in steps:
        recorder.record(step, None)
