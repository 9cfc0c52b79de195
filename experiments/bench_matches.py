"""Time matches in the prompt beside batched `generate`, and an endpoint's requests beside sending them one by one."""

import argparse
import json
import os
import tempfile
import threading
import time
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest.mock import patch

from bench import apart, clocked, pairs, report

from dap.adaptation.matches import choose_examples, conversation
from dap.systems import System, hub, load_chat
from dap.systems.base import Conversation, messages
from dap.systems.device import fast_precision, keep_freed_memory
from dap.systems.recipe import MATCHES, Recipe
from dap.text.languages import Pair

MODEL, PAIR, RECIPE = "HuggingFaceTB/SmolLM2-360M-Instruct", Pair("en", "de"), Recipe(MATCHES)
DOMAIN, MEMORY, SEGMENTS, BATCH = "erp", 300, 64, 32
LATENCY = 0.5  # seconds


def conversations(corpora: Path) -> list[Conversation]:
    test = pairs(corpora, DOMAIN, "test")[:SEGMENTS]
    shown = choose_examples(test, pairs(corpora, DOMAIN)[:MEMORY], RECIPE.examples, PAIR)
    return [conversation(source, each, PAIR, RECIPE) for (source, _), each in zip(test, shown, strict=True)]


def generated(asked: Sequence[Conversation]) -> float:
    """Processor seconds of stock transformers, in DaP's precision and with batches of like length."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(hub.fetch(MODEL), padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(hub.fetch(MODEL), dtype=fast_precision("cpu"))
    began, ordered = time.process_time(), sorted(asked, key=lambda turns: sum(map(len, turns)))
    for at in range(0, len(ordered), BATCH):
        batch = [messages(turns) for turns in ordered[at : at + BATCH]]
        given = tokenizer.apply_chat_template(batch, add_generation_prompt=True, padding=True, return_tensors="pt")
        model.generate(**given, max_new_tokens=RECIPE.max_tokens, do_sample=False)
    return time.process_time() - began


def replied(asked: Sequence[Conversation]) -> float:
    """Processor seconds of DaP."""
    keep_freed_memory()
    model = load_chat(System(MODEL, device="cpu"), PAIR)
    began = time.process_time()
    model.reply(asked, RECIPE.max_tokens)
    return time.process_time() - began


def local_model(corpora: Path) -> tuple[float, float]:
    """The rival's seconds, and DaP's."""
    asked = conversations(corpora)
    return apart(generated, asked), apart(replied, asked)


class _Slow(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        time.sleep(LATENCY)
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": "Antwort"}}]}).encode())

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


def endpoint(corpora: Path) -> tuple[float, float]:
    """Seconds with the same client one request at a time, and with DaP, from a mock on this machine."""
    import openai

    asked = conversations(corpora)
    with _Server(("127.0.0.1", 0), _Slow) as server, tempfile.TemporaryDirectory() as data:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        client = openai.OpenAI(base_url=url, api_key="none", http_client=openai.DefaultHttpxClient(trust_env=False))
        bodies = [{"model": "mock", "messages": messages(turns)} for turns in asked]
        one_by_one = sum(clocked(client.post, "/chat/completions", body=body, cast_to=object)[0] for body in bodies)
        with patch.dict(os.environ, DAP_DATA=data, DAP_API_KEY=""):
            own = clocked(load_chat(System("mock", url), PAIR).reply, asked, RECIPE.max_tokens)[0]
        server.shutdown()
    return one_by_one, own


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="holds en-de/DOMAIN.train.tsv.xz and .test.tsv.xz")
    corpora, rows = parser.parse_args().corpora, list[dict[str, object]]()
    for case in (endpoint, local_model):
        rival, own = case(corpora)
        rows.append({"case": case.__name__, "rival_seconds": rival, "dap_seconds": own, "speed_ratio": rival / own})
    report("matches", rows)


if __name__ == "__main__":
    main()
