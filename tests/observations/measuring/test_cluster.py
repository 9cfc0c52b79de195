import os
import socket
import threading
import time
from pathlib import Path

import pytest
import torch

from dap.errors import DapError
from dap.observations.bank.records import Run, Setup
from dap.observations.bank.store import Bank
from dap.observations.measuring.anchor import Job
from dap.progress import Task
from dap.systems.recipe import Recipe
from dap.text.languages import Pair
from dap.trials import cluster

os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # read on import, on Linux too: keeps Ray on the loopback
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
from ray.cluster_utils import Cluster

NODE = {"node_ip_address": "127.0.0.1", "object_store_memory": 10**8}
QUICK = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 300, "health_check_failure_threshold": 3}


@pytest.fixture(scope="module")
def two_nodes():
    """The cluster and its workers. Its head, which the tests connect from, runs no anchor."""
    head = {"num_cpus": 0, "include_dashboard": False, "_system_config": QUICK, **NODE}
    with pytest.MonkeyPatch.context() as patch:
        # Even with the dashboard and usage statistics off, this server would ask clouds' metadata addresses.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        running = Cluster(True, head_node_args=head)
    try:
        yield running, [running.add_node(num_cpus=1, num_gpus=0, **NODE) for _ in range(2)]
    finally:
        running.shutdown()


@pytest.fixture
def one_thread():
    """As a worker has. In bfloat16, another number of threads rounds differently enough to move a score."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


def scores(bank):
    return {anchor.run.sentences: anchor.chrf for anchor in Bank.open(Path(bank)).anchors()}


def test_a_cluster_that_loses_a_node_resumes_its_run_elsewhere_and_gives_the_same_bank(
    two_nodes, one_thread, flags, dap, monkeypatch, tmp_path
):
    running, workers = two_nodes
    real, stuck, resumed = cluster._run, tmp_path / "stuck", tmp_path / "resumed"

    def measure(job, checkpoint, home):
        """On a worker: the largest run hangs after its third step, until its node is lost."""
        import ray

        from dap.adaptation import training

        save, largest = training.save_checkpoint, len(job.lesson.pairs) == 48

        def save_or_hang(path, optimiser, step, seconds):
            if stuck.exists() and not resumed.exists():
                resumed.write_text(f"{step} {path != checkpoint} {ray.get_runtime_context().get_assigned_resources()}")
                training.CHECKPOINT_SECONDS = 300
            elif step == 4:
                stuck.write_text(ray.get_runtime_context().get_node_id())
                threading.Event().wait()
            save(path, optimiser, step, seconds)

        training.CHECKPOINT_SECONDS, training.save_checkpoint = (0, save_or_hang) if largest else (300, save)
        return real(job, checkpoint, home)

    def lose_the_node():
        while not (stuck.exists() and stuck.read_text()):
            time.sleep(0.05)
        running.remove_node(next(node for node in workers if node.node_id == stuck.read_text()), allow_graceful=False)

    monkeypatch.setattr(cluster, "_run", measure)
    threading.Thread(target=lose_the_node, daemon=True).start()
    command = f"measure {flags} --domain toy --sizes 0,24,48 --bank"
    ran = dap(f"{command} spread --ray {running.address}")
    assert ran.status == 0, ran.err
    assert resumed.read_text().startswith("4 True") and "memory" in resumed.read_text()
    assert not list(Path("spread/.work").glob("*.checkpoint"))
    dap(f"{command} alone")
    assert scores("spread") == pytest.approx(scores("alone"), abs=1e-3)


def test_an_error_without_a_message_is_named_after_the_other_jobs_end(two_nodes, tiny_baseline, monkeypatch):
    def measure(job, checkpoint, home):
        if job.lesson.seed == 0:
            raise KeyError
        return job.lesson.seed

    monkeypatch.setattr(cluster, "_run", measure)
    jobs = [Job(Setup(tiny_baseline, Pair("en", "de"), Recipe()), Run("toy", 0, seed), [], []).trial for seed in (0, 7)]
    found = []
    with pytest.raises(DapError, match="toy at 0 failed: KeyError; 1 runs are left"):
        found.extend(cluster.run_on_cluster(two_nodes[0].address, jobs, [None, None], Task("Measuring", 2)))
    assert found == [(1, 7)]


def test_a_task_asks_for_memory_by_the_models_size_but_for_no_more_than_a_node_has(monkeypatch, tmp_path):
    monkeypatch.setattr(cluster.weights, "parameters", lambda folder: 10**9)
    nodes = [{"memory": 99e9}, {"CPU": 2, "memory": 16e9}]

    def asked(method):
        job = Job(Setup(str(tmp_path), Pair("en", "de"), Recipe(method)), Run("toy", 1), [("a", "b")], [])
        return cluster._resources(job.trial, nodes)["memory"]

    assert 4e9 < asked("lora") < asked("full") == 16e9


def test_an_address_where_nothing_listens_is_refused(flags, dap):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        ran = dap(f"measure {flags} --domain toy --sizes 0 --bank bank --ray 127.0.0.1:{silent.getsockname()[1]}")
    assert ran.status == 2
    assert "cannot reach a Ray cluster" in ran.err


def test_no_cluster_is_started_for_the_user(flags, dap, monkeypatch):
    monkeypatch.setattr("ray.init", lambda **_: pytest.fail("Ray was started"))
    ran = dap(f"measure {flags} --domain toy --sizes 0 --bank bank --ray local")
    assert ran.status == 2
    assert "joins a running cluster" in ran.err
