"""The hub is a stand-in on the loopback, and the cache starts empty."""

import hashlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import huggingface_hub
import pytest
import simulated
import torch
import toy_text
from safetensors.torch import load_file, save_file
from transformers import AutoModelForSeq2SeqLM

from dap.adaptation.finetuning import fine_tune
from dap.errors import DapError
from dap.forecasting import storage
from dap.forecasting.predictor import train
from dap.progress import listening
from dap.systems import DEFAULT_MODEL, default_recipe, hub, known_model, labse, load_translator
from dap.systems.recipe import Recipe
from dap.text.languages import Pair

EN_DE, COMMIT = Pair("en", "de"), "c" * 40
FILE_URL = "/{repo_id}/resolve/{revision}/{filename}"


class Hub(BaseHTTPRequestHandler):
    """Serves its files as `org/open`, and lists them as `org/gated` and `org/barred`."""

    def do_GET(self):
        files, path = self.server.files, self.path.partition("?")[0]
        name, status, headers = path.partition("/resolve/")[2].partition("/")[2], 200, {"X-Repo-Commit": COMMIT}
        ids = {each: hashlib.sha1(content).hexdigest() for each, content in files.items()}
        if not re.search("org/(open|gated|barred)", path):
            status, headers["X-Error-Code"], body = 401, "RepoNotFound", b""
        elif "/tree/" in path:
            body = json.dumps(
                [{"type": "file", "path": n, "size": len(files[n]), "oid": ids[n]} for n in files]
            ).encode()
        elif path.startswith("/api/"):
            body = json.dumps({"id": "org/open", "sha": COMMIT, "siblings": [{"rfilename": n} for n in files]}).encode()
        elif "org/gated" in path:
            status, headers["X-Error-Code"], body = 401, "GatedRepo", b""
        elif "org/barred" in path:
            status, body = 403, b""
        else:
            body, headers["ETag"] = files[name], ids[name]
        self.send_response(status)
        for header in (headers | {"Content-Length": len(body)}).items():
            self.send_header(*header)
        self.end_headers()
        self.server.requests.append(name if self.command == "GET" else "")
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def served(tiny, tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.files, server.requests = {file.name: file.read_bytes() for file in Path(tiny("t5")).iterdir()}, []
    server.files |= dict.fromkeys(["tf_model.h5", "pytorch_model.bin", "onnx/config.json"], b"unwanted")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", address)
    monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + FILE_URL)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    yield server
    go_offline(server)


def go_offline(server):
    server.shutdown()
    server.server_close()
    hub._snapshot.cache_clear()


def downloads(server):
    return [name for name in server.requests if name.endswith((".safetensors", ".bin", ".h5")) or "/" in name]


def test_one_format_of_weights_is_downloaded_once_and_then_serves_offline(served):
    default_recipe("org/open")
    with pytest.raises(DapError, match="never learnt"):
        load_translator("org/open", Pair("en", "ko"))
    assert downloads(served) == []
    assert load_translator("org/open", EN_DE).revision == hub.revision("org/open") == COMMIT
    go_offline(served)
    assert load_translator("org/open", EN_DE).revision == COMMIT
    assert downloads(served) == ["model.safetensors"]


def test_a_model_with_pickled_weights_alone_fetches_no_converted_copy(served, tiny, tmp_path):
    torch.save(load_file(Path(tiny("t5"), "model.safetensors")), tmp_path / "pickled")
    served.files["pytorch_model.bin"] = (tmp_path / "pickled").read_bytes()
    del served.files["model.safetensors"]
    hub.fetch("org/open", with_weights=False)
    hub.fetch("org/open")
    asked = len(served.requests)
    load_translator("org/open", EN_DE)
    assert len(served.requests) == asked
    assert downloads(served) == ["pytorch_model.bin"]


def test_offline_without_the_weights_is_said_after_one_attempt(served, monkeypatch):
    hub.fetch("org/open", with_weights=False)
    go_offline(served)
    attempts, connect = [], socket.create_connection
    monkeypatch.setattr(socket, "create_connection", lambda *a, **k: attempts.append(a) or connect(*a, **k))
    with pytest.raises(DapError, match=r"has not been downloaded, and http://127.0.0.1:\d+ cannot be reached"):
        hub.fetch("org/open")
    assert len(attempts) == 1


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("org/gated", "gated; accept its terms"),
        ("org/barred", "status 403, so it is not public"),
        ("org/other", "no such folder, nor"),
        ("./a/b/c", "no such folder, nor"),
    ],
)
def test_a_refusal_by_the_hub_gets_its_own_advice(served, model, message):
    with pytest.raises(DapError, match=message):
        load_translator(model, EN_DE)


@pytest.mark.parametrize("model", ["org/barred", "org/other"])
def test_a_predictor_says_that_its_model_is_not_public(served, dap, model):
    setup = replace(simulated.domains(1)[0].setup, model=model)
    storage.save(train("default", [replace(each, setup=setup) for each in simulated.domains(2)]), Path("private"))
    Path("a.txt").write_text("".join(f"Please open valve {at} of the pump.\n" for at in range(400)))
    said = dap("forecast a.txt --pair en-de --predictor private").refusal
    assert f"the predictor runs the model {model}, which is not public" in said


def test_the_size_of_labse_is_said_before_it_is_fetched_and_also_after_a_broken_download(served, monkeypatch):
    monkeypatch.setattr(labse, "LABSE", "org/open")
    hub.fetch("org/open", with_weights=False)
    said = []
    with listening(lambda progress: said.append((progress.task, downloads(served)))):
        labse.SentenceEncoder("cpu")
        labse.SentenceEncoder("cpu")
    assert [fetched for task, fetched in said if "1.8 GB" in task] == [[]]
    assert downloads(served) == ["model.safetensors"]


def without_a_layer(folder):
    stored = load_file(folder / "model.safetensors")
    save_file(
        {name: each.clone() for name, each in stored.items() if "block.1" not in name}, folder / "model.safetensors"
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (without_a_layer, r"lacks \d+ of its weights, such as decoder.block.1"),
        (lambda folder: os.truncate(folder / "model.safetensors", 500), "cannot load the model"),
        (lambda folder: [file.unlink() for file in folder.glob("tokenizer*")], "has no tokenizer"),
        (lambda folder: (folder / "config.json").rename(folder / "adapter_config.json"), "merge the adapter"),
        (lambda folder: (folder / "config.json").unlink(), "has no config.json"),
    ],
)
def test_a_folder_that_lacks_part_of_its_model_is_refused(tiny, tmp_path, damage, message):
    damage(shutil.copytree(tiny("t5"), tmp_path / "model"))
    with pytest.raises(DapError, match=message):
        load_translator(str(tmp_path / "model"), EN_DE)


def test_the_files_in_which_macos_keeps_attributes_are_no_weights(tiny, tmp_path):
    folder = shutil.copytree(tiny("t5"), tmp_path / "model")
    for file in list(folder.iterdir()):
        file.with_name(f"._{file.name}").write_bytes(b"\0\5\x16\7\0\2\0\0Mac OS X        ".ljust(4096, b"\0"))
    assert load_translator(str(folder), EN_DE).revision == load_translator(tiny("t5"), EN_DE).revision


def test_a_model_is_loaded_without_the_hubs_kernels(tiny, monkeypatch):
    """They are fetched only for a GPU, so the request is all that can be seen here."""
    asked = []
    monkeypatch.setattr(
        "transformers.PreTrainedModel.set_use_kernels", lambda model, wanted, *_, **__: asked.append(wanted)
    )
    hub.read_model(tiny("t5"), AutoModelForSeq2SeqLM)
    assert asked == [False]


def test_a_copy_is_known_even_if_saved_again_but_not_if_fine_tuned(tiny, tmp_path, monkeypatch):
    monkeypatch.setitem(hub._DIGESTS, "org/tiny", load_translator(tiny("t5"), EN_DE).revision)
    AutoModelForSeq2SeqLM.from_pretrained(tiny("t5")).save_pretrained(tmp_path / "again", max_shard_size="50KB")
    tuned, _ = fine_tune(tiny("t5"), EN_DE, toy_text.pairs(2), Recipe(epochs=2, learning_rate=1e-6))
    tuned.model.save_pretrained(tmp_path / "tuned")
    (shutil.copytree(tiny("t5"), tmp_path / "damaged") / "model.safetensors").write_text("nonsense")
    found = [known_model(str(tmp_path / name)) for name in ("again", "tuned", "damaged", "missing")]
    assert found == ["org/tiny", None, None, None]


def test_a_copy_of_any_named_model_is_known_from_what_is_on_this_machine(served, tiny, tmp_path):
    copy = str(shutil.copytree(tiny("t5"), tmp_path / "copy"))
    hub.fetch("org/open", with_weights=False)
    assert known_model(copy, ["org/open"]) is known_model(str(tmp_path), ["org/open"]) is None
    hub.fetch("org/open")
    asked = len(served.requests)
    assert known_model(copy, ["org/other", "not a/hub/name", "org/open"]) == "org/open"
    assert known_model(copy, [tiny("marian"), tiny("t5")]) == tiny("t5")
    assert len(served.requests) == asked


def test_naming_a_model_or_a_recipe_imports_no_torch():
    modules = "dap.systems, dap.systems.recipe, dap.systems.hub, dap.metrics.chrf, dap.cli.model"
    code = f"import sys, {modules}; sys.exit(any(name in sys.modules for name in ('torch', 'transformers')))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.real_models
def test_the_real_default_model_is_known_by_its_weights():
    assert known_model(str(hub.fetch(DEFAULT_MODEL))) == DEFAULT_MODEL
