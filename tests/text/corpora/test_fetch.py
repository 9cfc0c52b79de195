"""`dap data fetch` against a local server laid out like OPUS."""

import errno
import hashlib
import io
import json
import lzma
import socket
import threading
import zipfile
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from dap.cli.main import main

Capture = pytest.CaptureFixture[str]

# Written out, not taken from the code under test.
ARCHIVES = {
    "GNOME": "/OPUS-GNOME/v1/moses/de-en.txt.zip",
    "KDE4": "/OPUS-KDE4/v2/moses/de-en.txt.zip",
    "PHP": "/OPUS-PHP/v1/moses/de-en.txt.zip",
    "Ubuntu": "/OPUS-Ubuntu/v14.10/moses/de-en.txt.zip",
    "OpenOffice": "/OPUS-OpenOffice/v3/moses/de-en_GB.txt.zip",
    "Tanzil": "/OPUS-Tanzil/v1/moses/de-en.txt.zip",
    "JRC-Acquis": "/OPUS-JRC-Acquis/v3.0/moses/de-en.txt.zip",
    "EMEA": "/OPUS-EMEA/v3/moses/de-en.txt.zip",
    "OpenSubtitles": "/OPUS-OpenSubtitles/v2018/moses/de-en.txt.zip",
}
EMEA = ARCHIVES["EMEA"]


def pairs_of(name: str) -> list[tuple[str, str]]:
    return [(f"{name} opens door {number}.", f"{name} öffnet Tür {number}.") for number in range(40)]


def side(name: str, column: int) -> bytes:
    return "".join(f"{pair[column]}\n" for pair in pairs_of(name)).encode()


def archive(name: str, english: bytes | None = None, german: bytes | None = None) -> bytes:
    code = "en_GB" if name == "OpenOffice" else "en"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(f"{name}.de-{code}.de", german or side(name, 1))
        file.writestr(f"{name}.de-{code}.{code}", english or side(name, 0))
        file.writestr(f"{name}.de-{code}.xml", "<cesAlign/>")
        file.writestr("README", "About this corpus")
    return content.getvalue()


def read(path: Path) -> list[tuple[str, ...]]:
    return [tuple(line.split("\t")) for line in lzma.decompress(path.read_bytes()).decode().splitlines()]


def error_line(capsys: Capture) -> str:
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("dap: error: ")
    return line


class Opus(HTTPServer):
    def __init__(self, out: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.out = out
        self.folder = out / "en-de"
        self.answers: dict[str, bytes | int] = {path: archive(name) for name, path in ARCHIVES.items()}
        self.requests: list[str] = []
        self.cut_short: str | None = None
        self.midway: Callable[[], object] = lambda: None

    def fetch(self, *arguments: str) -> int:
        return main(["data", "fetch", "--mirror", self.url, "--out", str(self.out), *arguments])

    def written(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}

    def pairs(self, domain: str, pair: str = "en-de") -> list[tuple[str, ...]]:
        return sorted(row for part in ("train", "test") for row in read(self.out / pair / f"{domain}.{part}.tsv.xz"))


class Handler(BaseHTTPRequestHandler):
    server: Opus

    def do_GET(self) -> None:
        self.server.requests.append(self.path)
        answer = self.server.answers.get(self.path, 404)
        if isinstance(answer, int):
            self.send_error(answer)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer[: len(answer) // 2])
        self.server.midway()
        if self.path != self.server.cut_short:
            self.wfile.write(answer[len(answer) // 2 :])

    def log_message(self, format: str, *args: object) -> None:
        pass


@pytest.fixture
def opus(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Opus]:
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Opus(tmp_path / "corpora") as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


def test_five_domains_are_written_to_corpora_in_english_german(
    opus: Opus, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: Capture
) -> None:
    monkeypatch.chdir(tmp_path)
    assert main(["data", "fetch", "--mirror", f"{opus.url}/"]) == 0
    corpora = {
        "it": ["GNOME", "KDE4", "PHP", "Ubuntu", "OpenOffice"],
        "koran": ["Tanzil"],
        "law": ["JRC-Acquis"],
        "medical": ["EMEA"],
        "subtitles": ["OpenSubtitles"],
    }
    for domain, names in corpora.items():
        assert opus.pairs(domain) == sorted(pair for name in names for pair in pairs_of(name))
    assert len(opus.written()) == 15
    out, err = capsys.readouterr()
    assert f"it: 150 training and 50 test pairs in {Path('corpora/en-de')}" in out.splitlines()
    assert err == ""


def test_the_reverse_pair_swaps_the_columns(opus: Opus) -> None:
    assert opus.fetch("medical", "--pair", "de-en") == 0
    assert opus.pairs("medical", "de-en") == sorted(pair[::-1] for pair in pairs_of("EMEA"))


def test_provenance_credits_the_archive_that_was_read(opus: Opus) -> None:
    opus.answers[ARCHIVES["Tanzil"]] = content = archive("Tanzil")
    opus.fetch("koran", "--seed", "7")
    record = json.loads(opus.written()["koran.provenance.json"])
    (origin,) = record["origins"]
    assert (record["seed"], record["train_pairs"], record["test_pairs"]) == (7, 30, 10)
    assert (origin["url"], origin["sha256"]) == (opus.url + ARCHIVES["Tanzil"], hashlib.sha256(content).hexdigest())
    assert "non-commercial" in origin["terms"]


def test_the_seed_alone_decides_the_files(opus: Opus, tmp_path: Path) -> None:
    written = []
    for run, seed in enumerate("001"):
        opus.out = tmp_path / str(run)
        opus.fetch("law", "--seed", seed)
        written.append(opus.written())
    assert written[0] == written[1]
    assert written[0]["law.train.tsv.xz"] != written[2]["law.train.tsv.xz"]


def test_stray_bytes_do_not_shift_the_alignment(opus: Opus) -> None:
    english = b"One\rline\xe2\x80\xa8only.\r\nA door.\n" + side("EMEA", 0)
    german = b"\xef\xbb\xbfNur eine\tZeile.\nEine T\xfcr.\n" + side("EMEA", 1).rstrip()
    opus.answers[EMEA] = archive("EMEA", english, german)
    assert opus.fetch("medical") == 0
    assert opus.pairs("medical") == sorted([("One line only.", "Nur eine Zeile."), *pairs_of("EMEA")])


def test_a_broken_download_leaves_nothing_and_a_rerun_fetches_only_the_rest(opus: Opus, capsys: Capture) -> None:
    opus.cut_short = ARCHIVES["PHP"]
    assert opus.fetch("law", "it") == 2
    assert "broke off" in error_line(capsys)
    before = opus.written()
    assert sorted(before) == ["law.provenance.json", "law.test.tsv.xz", "law.train.tsv.xz"]

    opus.cut_short = None
    opus.requests.clear()
    assert opus.fetch("law", "it") == 0
    assert ARCHIVES["JRC-Acquis"] not in opus.requests
    assert before.items() < opus.written().items()
    assert len(opus.pairs("it")) == 200


def test_a_download_in_progress_has_no_file_that_a_kill_could_leave(opus: Opus) -> None:
    seen = []
    opus.midway = lambda: seen.append(opus.written())
    assert opus.fetch("medical") == 0
    assert seen == [{}]


@pytest.mark.parametrize(("fault", "status"), [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "Disk full"), 2)])
def test_a_fault_at_the_last_file_takes_back_the_others(
    opus: Opus, monkeypatch: pytest.MonkeyPatch, fault: BaseException, status: int
) -> None:
    replace = Path.replace

    def failing(self: Path, target: Path) -> Path:
        if target.name == "medical.test.tsv.xz":
            raise fault
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", failing)
    assert opus.fetch("medical") == status
    assert opus.written() == {}


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        pytest.param(503, "answered 503", id="server error"),
        pytest.param(b"<html>Please log in</html>", "not a sound zip", id="web page"),
        pytest.param(archive("EMEA")[:60] + bytes(20) + archive("EMEA")[80:], "not a sound zip", id="damaged"),
        pytest.param(archive("PHP"), "does not hold EMEA.de-en.en", id="other corpus"),
        pytest.param(archive("EMEA", english=b"One line.\n"), "unequal numbers of lines", id="misaligned"),
        pytest.param(archive("EMEA", english=side("EMEA", 1)), "too few usable pairs", id="untranslated"),
    ],
)
def test_a_bad_answer_is_one_line_and_no_file(opus: Opus, capsys: Capture, answer: bytes | int, complaint: str) -> None:
    opus.answers[EMEA] = answer
    assert opus.fetch("medical") == 2
    assert complaint in error_line(capsys)
    assert opus.written() == {}


def test_a_server_that_is_down_is_one_line(opus: Opus, capsys: Capture) -> None:
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        opus.url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert opus.fetch() == 2
    assert "check the connection" in error_line(capsys)


def test_a_domain_is_made_from_the_corpora_that_have_the_pair(opus: Opus, capsys: Capture) -> None:
    del opus.answers[ARCHIVES["PHP"]]
    assert opus.fetch("it") == 0
    assert "without PHP" in capsys.readouterr().err
    assert len(opus.pairs("it")) == 160
    assert b"PHP" not in opus.written()["it.provenance.json"]


def test_a_domain_that_lacks_the_pair_does_not_stop_the_others(opus: Opus, capsys: Capture) -> None:
    del opus.answers[EMEA]
    assert opus.fetch("medical", "law") == 2
    assert "medical (no archive)" in error_line(capsys)
    assert len(opus.pairs("law")) == 40


def test_another_seed_warns_and_keeps_the_finished_domain(opus: Opus, capsys: Capture) -> None:
    opus.fetch("law")
    before = opus.written()
    assert opus.fetch("law", "--seed", "1") == 0
    assert "split with seed 0" in capsys.readouterr().err
    assert opus.written() == before


@pytest.mark.parametrize("name", ["law.train.tsv.xz", "law.test.tsv.xz"])
def test_a_lone_file_is_refused_before_any_download(opus: Opus, capsys: Capture, name: str) -> None:
    opus.folder.mkdir(parents=True)
    (opus.folder / name).write_bytes(b"mine")
    assert opus.fetch() == 2
    assert "move it away" in error_line(capsys)
    assert (opus.written(), opus.requests) == ({name: b"mine"}, [])


def test_files_that_appear_during_the_download_are_not_overwritten(opus: Opus) -> None:
    mine = {"law.train.tsv.xz": b"mine", "law.test.tsv.xz": b"mine too"}
    opus.midway = lambda: [(opus.folder / name).write_bytes(content) for name, content in mine.items()]
    assert opus.fetch("law") == 2
    assert opus.written() == mine


def test_an_out_that_is_a_file_is_refused(opus: Opus, capsys: Capture) -> None:
    opus.out.write_text("notes")
    assert opus.fetch() == 2
    assert "another --out" in error_line(capsys)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["poetry"], "choose from it, koran"),
        (["--pair", "german"], "like en-de"),
        (["--mirror", "corpora/opus"], "https://host/folder"),
        (["--mirror", "http://127.0.0.1:port"], "https://host/folder"),
    ],
)
def test_a_mistyped_argument_says_what_to_write(opus: Opus, capsys: Capture, arguments: list[str], advice: str) -> None:
    assert opus.fetch(*arguments) == 2
    assert advice in error_line(capsys)
    assert not opus.out.exists()
