import itertools
import json
import os
import shutil
import socket
import ssl
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from mock_endpoint import completion, error, serving

from dap.errors import DapError
from dap.progress import listening
from dap.systems import System, paid, sending
from dap.systems.endpoint import Endpoint

KEY = "sk-secret-0123456789"
ASKED = [("one", "eins", f"segment {number}") for number in range(12)]
ECHOED = [f"SEGMENT {number}" for number in range(12)]


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(sending, "FIRST_WAIT", 0.001)
    monkeypatch.setattr(sending, "_LONGEST_WAIT", 0.002)


def echo(body):
    return completion(body["messages"][-1]["content"].upper())


def reply(server, asked=ASKED, **more):
    return Endpoint(System("mock", server.url, **more)).reply(asked, 128)


def files():
    return [file for file in paid.folder().glob("*/*") if file.is_file()]


def test_replies_keep_their_order_are_told_before_and_after_and_are_paid_for_once(capsys):
    with serving(echo) as server:
        found = reply(server, [*ASKED, ASKED[0]])
        assert found.texts == [*ECHOED, ECHOED[0]] and found.prompt_tokens.tolist() == [70] * 13
        before, after = capsys.readouterr().err.splitlines()
        assert f"{server.url}: 12, with about 180 tokens in" in before and "12, with 840 tokens in and 108 out" in after
        assert reply(server, max_requests=1).texts == ECHOED and len(server.requests) == 12
        assert [each["role"] for each in server.requests[0]["messages"]] == ["user", "assistant", "user"]
        assert (server.requests[0]["temperature"], server.requests[0]["model"]) == (0, "mock")
        Endpoint(System("other", server.url)).reply(ASKED[:1], 128)
        assert len(server.requests) == 13


def test_requests_run_side_by_side():
    together = threading.Barrier(sending.AT_ONCE, timeout=20)

    def answer(body):
        if len(server.requests) > 1:
            together.wait()
        return echo(body)

    with serving(answer) as server:
        assert reply(server, ASKED[:11]).texts == ECHOED[:11]


def test_the_limit_holds_for_all_that_is_asked_of_a_system_and_nothing_past_it_is_sent():
    with serving(echo) as server:
        system = System("mock", server.url, max_requests=11)
        Endpoint(system).reply(ASKED[:4], 128)
        with pytest.raises(DapError, match=r"takes 12 requests.*--max-requests is 11"):
            Endpoint(system).reply(ASKED, 128)
    assert len(server.requests) == 4


@pytest.mark.parametrize("key", [KEY, ""])
def test_nothing_of_the_environment_is_sent_but_daps_own_key_and_nothing_goes_elsewhere(monkeypatch, key):
    with serving(echo) as elsewhere, serving(echo) as server:
        for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, "theirs")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer theirs\nApi-Key: theirs\nHost: theirs")
        for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"):
            monkeypatch.setenv(name, elsewhere.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("DAP_API_KEY", f"{key}\n")
        reply(server, ASKED[:2])
        assert not any(KEY in file.read_text() for file in files())
    assert not elsewhere.requests and "theirs" not in str(server.headers)
    assert [each.get("authorization") for each in server.headers] == [f"Bearer {key}" if key else None] * 2


def test_a_redirect_is_not_followed():
    with serving(echo) as elsewhere:
        moved = error(307, "moved", location=f"{elsewhere.url}/chat/completions")
        with serving(lambda body: moved) as server, pytest.raises(DapError, match=r"redirects to 127\.0\.0\.1"):
            reply(server)
    assert not elsewhere.requests


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (error(401, f"Incorrect API key: {KEY[:8]}***"), "refused the key in DAP_API_KEY"),
        (error(400, f"bad\nheader \x1b Bearer {KEY}"), r"400 \(bad header Bearer \[key\]\)"),
        (error(404, "The model mock does not exist"), "does not exist.*check --engine"),
        (error(429, "No quota", "insufficient_quota"), "add credit"),
        (error(503, "Loading model", retry_after_ms="1"), "Loading model.*run again later"),
        (error(403, f"Public access is off for {KEY[:8]}***"), r"Public access is off for \[key\].*this machine"),
        ((400, [{"error": {"code": 400, "message": "API key not valid."}}], {}), "refused the key"),
        ((200, {"error": {"message": "Out of credit", "code": 402}}, {}), r"402 \(Out of credit\); add credit"),
        (error(429, "Come back tomorrow", retry_after="86400"), "tomorrow.*run again later"),
        ((200, b"<html>Sign in</html>", {}), "not answer with a chat completion"),
        ((200, {"choices": []}, {}), "not answer with a chat completion"),
    ],
)
def test_a_fault_ends_in_one_line_without_the_key_and_after_one_segment(monkeypatch, answer, words):
    monkeypatch.setenv("DAP_API_KEY", KEY)
    with serving(lambda body: answer) as server, pytest.raises(DapError, match=words) as raised:
        reply(server)
    assert KEY[:8] not in str(raised.value)
    assert {each["messages"][-1]["content"] for each in server.requests} == {"segment 0"}


def test_a_server_that_is_slow_or_gone_is_named(monkeypatch):
    monkeypatch.setattr(sending, "FIRST_RETRIES", 0)
    monkeypatch.setattr(sending, "REPLY_SECONDS", 0.05)
    with serving(lambda body: time.sleep(0.5) or echo(body)) as server:
        with pytest.raises(DapError, match="did not answer in time"):
            reply(server)
        server.shutdown()
        server.server_close()
        with pytest.raises(DapError, match="cannot reach"):
            reply(server)


def test_retry_after_is_waited_for():
    times = []

    def answer(body):
        times.append(time.monotonic())
        return error(429, "Slow down", retry_after="0.8") if len(times) == 1 else echo(body)

    with serving(answer) as server:
        assert reply(server, ASKED[:1]).texts == ECHOED[:1]
    assert times[1] - times[0] >= 0.8


def test_replies_before_a_fault_are_kept_privately_and_apart_from_the_cache(dap):
    with serving(lambda body: error(400, "no") if "11" in str(body["messages"]) else echo(body)) as server:
        with pytest.raises(DapError):
            reply(server)
        answered, server.answer = len(server.requests) - 1, echo
        assert "never cleared" in dap("cache clear").out and len(files()) == answered > 1
        assert {stat.S_IMODE(each.stat().st_mode) for each in paid.folder().rglob("*")} == {0o600, 0o700}
        files()[0].write_text("{")
        assert reply(server).texts == ECHOED and len(server.requests) == 14


def test_a_stored_reply_of_format_1_opens_and_a_later_format_is_not_paid_for_again():
    stored = {"format": 1, "content": "Eins", "finish": "stop", "thought": False}
    stored |= {"prompt_tokens": 5, "reply_tokens": 2, "model": "mock-1"}
    with serving(echo) as server:
        reply(server, ASKED[:1])
        assert files()[0].name == "e0462cbb82ee9674c6e9bca6b9d4f243.json"
        files()[0].write_text(json.dumps(stored))
        assert reply(server, ASKED[:1]).texts == ["Eins"]
        files()[0].write_text(json.dumps(stored | {"format": 99}))
        with pytest.raises(DapError, match="upgrade DaP"):
            reply(server, ASKED[:1])


def test_a_model_that_refuses_parameters_and_thinks_first_gets_what_it_takes():
    def answer(body):
        if "max_tokens" in body:
            return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in body:
            return error(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        if body["max_completion_tokens"] < 1000:
            return completion("", "length")
        return completion(f"<think>Hm.</think>\n{body['messages'][-1]['content'].upper()}")

    with serving(answer) as server:
        assert reply(server).texts == ECHOED
    assert len(server.requests) == 12 + 3


@pytest.mark.parametrize(
    ("failure", "kind"),
    [
        (completion("SEGM", "length"), "cut at the length limit"),
        (completion(" "), "empty"),
        (completion("<think>Hm"), "empty"),
        (completion(None, refusal="I cannot help."), "refused"),
        (completion("SEGM", "content_filter"), "refused"),
        (error(400, "The prompt was filtered", "content_filter"), "refused"),
        (error(400, "It was flagged as violating our usage policy", "invalid_prompt"), "refused"),
        (completion("SEGM", "content_filter: RECITATION"), "refused"),
        ((200, {"model": "filter", "choices": [{"finish_reason": "content_filter"}]}, {}), "refused"),
    ],
)
def test_a_failure_is_no_translation(capsys, failure, kind):
    with serving(lambda body: failure if "3" in str(body["messages"]) else echo(body)) as server:
        found = reply(server)
    assert found.texts == [*ECHOED[:3], None, *ECHOED[4:]] and f"1 {kind}" in capsys.readouterr().err


def test_an_engine_that_mostly_fails_is_stopped_early_and_asked_anew_once_mended():
    asked = [(f"segment {number}",) for number in range(400)]
    with serving(lambda body: completion("")) as server:
        with pytest.raises(DapError, match=r"no translation \(\d+ empty"):
            reply(server, asked)
        assert len(server.requests) < 200
        server.answer = echo
        assert reply(server, asked[:80]).texts == [each.upper() for (each,) in asked[:80]]


def test_requests_do_not_run_ahead_while_the_replies_so_far_are_judged():
    def goes_on(count):
        if count == 5:
            time.sleep(0.5)
        return count < 5

    with serving(echo) as server:
        sender = sending.Sender(System("mock", server.url), server.url, paid.ReplyStore(server.url, "mock"))
        sender.send([(f"segment {number}",) for number in range(400)], 128, goes_on)
    assert len(server.requests) <= 4 + sending.AT_ONCE


def test_the_replies_that_the_first_release_stored_are_used_and_not_paid_for_again():
    asked = [("The door is open.",), ("Close it.",), ("Lock it.",), ("One",), ("Two",)]
    assert paid.ReplyStore("http://localhost:8080/v1", "mock").folder.name == "cb86d8a507fdc5ded0e13d30aec22004"
    with serving(echo) as server:
        shutil.copytree(Path(__file__).parents[1] / "stored/replies/1", paid.ReplyStore(server.url, "mock").folder)
        assert reply(server, asked).texts == ["Die Tür ist offen.", "Schließ sie.", None, "Eins", "Zwei"]
    assert not server.requests


def changed(body, **fields):
    status, answer, headers = echo(body)
    return status, answer | fields, headers


def test_another_models_replies_are_never_the_baseline_even_in_an_earlier_step():
    with serving(lambda body: completion("Old")) as server:
        reply(server, ASKED[:4])
        server.answer = lambda body: changed(body, model="mock-2")
        system = System("mock", server.url)
        Endpoint(system).reply(ASKED[:4], 128)
        for file in files():
            os.utime(file, (0, 0))
        with pytest.raises(DapError, match=r"with 'mock-2', but earlier replies are those of 'mock-1'"):
            Endpoint(system).reply(ASKED[4:], 128)
        assert len(server.requests) == 4 + 1
        assert len(list(paid.folder().glob("*/earlier-*/*.json"))) == 4
        assert reply(server).texts == ECHOED
        assert len(server.requests) == 4 + 12


def test_thinking_that_shows_only_in_the_total_gets_room_and_is_counted(capsys):
    def answer(body):
        usage = {"prompt_tokens": 70, "completion_tokens": 9, "total_tokens": 579}
        cut = {"choices": completion("SEG", "length")[1]["choices"]} if body["max_tokens"] < 509 else {}
        return changed(body, usage=usage, **cut)

    with serving(answer) as server:
        assert reply(server).texts == ECHOED
    assert f"13, with 910 tokens in and {13 * 509:,} out" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("temperature", (422, {"error": "`temperature` must be strictly positive"}, {})),
        ("max_tokens", (400, {"detail": "Unsupported parameter: max_tokens"}, {})),
        ("max_tokens", (422, {"detail": [{"loc": ["body", "max_tokens"], "msg": "Extra input"}]}, {})),
    ],
)
def test_a_parameter_may_be_refused_in_any_shape_and_that_takes_no_request(name, refusal):
    with serving(lambda body: refusal if name in body else echo(body)) as server:
        assert reply(server, max_requests=12).texts == ECHOED


@pytest.mark.parametrize("limit", [error(429, "Slow down"), (200, {"error": {"message": "Busy", "code": 429}}, {})])
def test_a_limit_by_the_minute_is_waited_out_though_it_names_no_time(limit):
    with serving(lambda body: limit if len(server.requests) <= 15 else echo(body)) as server:
        assert reply(server, max_requests=12).texts == ECHOED


def test_a_reply_lost_on_the_way_counts_towards_the_limit():
    def answer(body):
        if next(count) % 3 == 2:
            raise ConnectionError
        return echo(body)

    count = itertools.count()
    with serving(answer) as server, pytest.raises(DapError, match="--max-requests is spent"):
        reply(server, max_requests=13)
    assert len(server.requests) == 13


@pytest.mark.parametrize(("context", "is_cut"), [(450, True), (1800, True), (4096, False)])
def test_a_server_that_cuts_long_prompts_silently_is_found_out_by_its_counts(context, is_cut):
    asked = [("pressure " * (500 + 10 * (number * 7 % 60)), "Druck", f"segment {number}") for number in range(60)]

    def answer(body):
        tokens = 40 + 2 * len(body["messages"][0]["content"].split())
        return changed(body, usage={"prompt_tokens": min(tokens, context)})

    with serving(answer) as server:
        if is_cut:
            with pytest.raises(DapError, match=f"cuts long prompts to about {context:,} tokens"):
                reply(server, asked)
        context = 4096
        assert reply(server, asked).prompt_tokens.max() == 40 + 2 * 1090
        assert (len(server.requests) > 60) == is_cut


def test_two_commands_at_once_pay_once():
    with serving(echo) as server, ThreadPoolExecutor() as pool:
        assert [each.texts for each in pool.map(reply, [server, server])] == [ECHOED, ECHOED]
    assert len(server.requests) == 12


def test_an_interruption_does_not_wait_for_a_server_that_hangs(monkeypatch):
    monkeypatch.setattr(sending, "GRACE_SECONDS", 0)
    released = threading.Event()
    given_up = []

    def answer(body):
        if len(server.requests) > 1:
            given_up.append(released.wait(30))
            raise ConnectionError
        return echo(body)

    def interrupt(progress):
        if len(server.requests) > 1 and not progress.finished:
            raise KeyboardInterrupt

    with serving(answer) as server:
        with pytest.raises(KeyboardInterrupt), listening(interrupt):
            reply(server)
        assert not given_up
        assert len(files()) == 1
        released.set()


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_companys_certificate_is_trusted_where_it_is_named(tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out own.pem"
    subprocess.run(f"{make} -subj /CN=mock -addext subjectAltName=IP:127.0.0.1".split(), cwd=tmp_path, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "own.pem", tmp_path / "key.pem")
    with serving(echo, tls) as server:
        monkeypatch.delenv("SSL_CERT_FILE", raising=False)
        with pytest.raises(DapError, match=r"is not trusted.*SSL_CERT_FILE"):
            reply(server, ASKED[:1])
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "key.pem"))
        with pytest.raises(DapError, match="no file of PEM certificates"):
            reply(server, ASKED[:1])
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
        assert reply(server, ASKED[:1]).texts == ECHOED[:1]


@pytest.mark.parametrize("url", ["localhost:80", "ftp://a/v1", "http://a:b", "http://u:secret@a", "http://a/?k=secret"])
def test_a_url_that_is_none_or_holds_a_secret_is_refused_without_being_repeated(url):
    with pytest.raises(DapError, match="--url") as raised:
        System("mock", url)
    assert "secret" not in str(raised.value)


def test_a_pasted_url_loses_its_last_part():
    assert System("mock", " http://127.0.0.1:9/v1/chat/completions/").url == "http://127.0.0.1:9/v1"


def test_measuring_through_an_endpoint_imports_no_torch(tmp_path):
    (tmp_path / "a.tsv").write_text("The house is old.\tDas Haus ist alt.\n")
    (tmp_path / "b.tsv").write_text("The house is new.\tDas Haus ist neu.\n")
    with serving(lambda _: completion("Das Haus ist ganz neu.")) as server:
        line = f"measure --train a.tsv --test b.tsv --domain d --pair en-de --engine m --url {server.url} --sizes 0,1"
        code = f"import sys; from dap.cli.main import main; assert not main({line.split()} + ['--bank', 'bank'])"
        subprocess.run([sys.executable, "-c", f"{code}; assert 'torch' not in sys.modules"], cwd=tmp_path, check=True)


@pytest.mark.real_models
def test_a_real_llama_cpp_server_answers_and_its_cut_reply_is_no_translation(tmp_path, monkeypatch):
    if not (shutil.which("llama-server") and (model := os.environ.get("DAP_TEST_GGUF"))):
        pytest.skip("needs llama-server on PATH, and a chat model's file in DAP_TEST_GGUF")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("DAP_DATA", str(tmp_path))
    monkeypatch.setattr(sending, "_LONGEST_WAIT", 8)
    monkeypatch.setattr(sending, "FIRST_RETRIES", 20)  # it refuses connections, then answers 503 while it loads
    command = f"llama-server --host 127.0.0.1 --port {port} --threads 1 --ctx-size 2048 --api-key {KEY} -m".split()
    words = ["Paris", "Rome", "Berlin", "Madrid", "London"]
    asked = [
        ("Repeat this word: cat", "cat", "Repeat this word: dog", "dog", f"Repeat this word: {each}") for each in words
    ]
    system = System("any", f"http://127.0.0.1:{port}/v1")
    with subprocess.Popen([*command, model], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            monkeypatch.setenv("DAP_API_KEY", KEY)
            found = Endpoint(system).reply([*asked, ("Write a long story about a dog.", "No.", "Go")], 16)
            monkeypatch.setenv("DAP_API_KEY", "wrong")
            with pytest.raises(DapError, match="refused the key"):
                Endpoint(system).reply([("Hello",)], 16)
        finally:
            server.terminate()
    assert all(word.lower() in text.lower() for word, text in zip(words, found.texts, strict=False))
    assert found.texts[-1] is None and found.prompt_tokens.min() > 20
