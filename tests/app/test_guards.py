import io
import re
import socket
import tomllib
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
import toy_text
from hypothesis import given
from hypothesis import strategies as st

from dap.app.uploads import safe_name

TEXT = "\n".join(toy_text.sources(60, seed=1)).encode()
HOME = "http://127.0.0.1:8123"
SCREENS = ("start", "answer", "evidence", "orders", "results")


def everything(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*") if path.is_file())


@pytest.mark.parametrize("path", ["/", "/start", "/wrong/start", "/secre/start", "/secretx/start", "/é/static/app.js"])
def test_nothing_is_shown_without_the_token(app, path):
    response = app.client.get(HOME + path)
    assert response.status_code == 403
    assert "secret" not in response.text


@pytest.mark.parametrize(
    "headers",
    [{"host": "other.invalid:8123"}, {"host": "127.0.0.1:1"}, {"origin": "http://127.0.0.1:1"}, {"origin": "null"}],
)
def test_another_host_or_origin_changes_nothing(app, headers):
    assert app.client.post("settings", data={"budget": "5"}, headers=headers).status_code == 403
    assert not Path("plan.toml").exists()
    assert app.client.post("settings", data={"budget": "5"}, headers={"origin": HOME}).status_code == 200
    assert Path("plan.toml").exists()


def test_pages_take_nothing_from_elsewhere(app):
    response = app.client.get("start")
    assert "default-src 'none'; script-src 'self';" in response.headers["content-security-policy"]
    assert "set-cookie" not in response.headers
    assert not re.search(r"""(src|href|action)=["'](https?:)?//""", response.text)
    assert app.client.get("docs").status_code == 404


@given(st.text())
def test_any_name_becomes_one_visible_name(name):
    safe = safe_name(name + ".txt")
    assert Path(safe).name == safe
    assert not safe.startswith(".")
    assert "\\" not in safe
    assert safe.endswith("txt")
    assert len(safe.encode()) < 160


def test_uploads_stay_in_the_folder_whatever_they_and_their_members_are_called(app, tmp_path):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("../../../member.txt", TEXT)
        zipped.writestr("docs/fine.txt", TEXT)
    app.submit("start", "project")
    files = {"../../../up.txt": TEXT, "C:\\Users\\me\\con.txt": TEXT, "all.zip": archive.getvalue()}
    app.drop("start", "text", files, domain="../../out")
    names = ["plan.toml", "text/out/_con.txt", "text/out/all.zip", "text/out/up.txt"]
    assert everything(tmp_path) == [f"project/{name}" for name in names]


def test_an_upload_over_the_readers_limit_or_cut_short_is_not_kept(app, monkeypatch):
    app.submit("start", "project")
    monkeypatch.setattr("dap.text.readers.limits.FILE_BYTES", 1000)
    page = app.drop("start", "text", {"large.txt": TEXT})
    assert "large.txt is over the limit" in app.words(page, "form-text")
    cut = b'--x\r\ncontent-disposition: form-data; name="files"; filename="a.txt"\r\n\r\nThe farmer sees'
    app.client.post("upload?kind=text", content=cut, headers={"content-type": "multipart/form-data; boundary=x"})
    assert "did not arrive whole" in app.words(app.open("start"))
    assert everything(Path()) == ["plan.toml"]


def test_only_the_projects_own_files_can_be_fetched_or_removed(app, tmp_path):
    app.begin()
    (tmp_path / "private.txt").write_text("private")
    Path("batches").mkdir()
    Path("batches/link.txt").symlink_to(tmp_path / "private.txt")
    for name in ("../private.txt", str(tmp_path / "private.txt"), "batches/link.txt", "batches/../plan.toml", "\0"):
        assert app.client.get("file", params={"path": name}).status_code == 404
        app.client.post("do?action=remove", data={"path": name})
        app.open("start")
    assert (tmp_path / "private.txt").exists()
    assert not Path("removed").exists()


@pytest.mark.parametrize("key", ['memory = ["../theirs"]', 'returned = "../theirs"', 'model = "../theirs"', "link"])
def test_a_plan_that_leads_out_of_the_folder_is_refused(app, tmp_path, key):
    app.begin()
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs" / "notes.txt").write_bytes(TEXT)
    if key == "link":
        Path("text/manuals/notes.txt").symlink_to(tmp_path / "theirs" / "notes.txt")
    else:
        Path("plan.toml").write_text(f"{key}\n{Path('plan.toml').read_text()}")
    assert "lies outside the project's folder" in app.words(app.open("answer"))


def test_users_text_stays_text_and_every_field_has_a_label(app):
    markup = "<img src=x onerror=alert(1)>'\""
    app.begin(engine=markup)
    app.submit("answer", "figures", currency=markup, words_per_year="900000")
    app.drop("start", "text", {"a&b's.txt": TEXT})
    for screen in SCREENS:
        page = app.open(screen)
        assert not page.xpath("//img | //*[@onerror]")
        assert not any("u003cimg" in figure for figure in page.xpath("//@data-figure"))
        for field in page.xpath("//input[not(@type='hidden')] | //select"):
            assert field.get("aria-label") or field.label is not None
        assert not re.search(r"⟦| --[a-z]|\bdap [a-z]|\bp [=<]|anchor", app.words(page))
    assert markup in app.words(app.open("answer"), "basis")


def test_an_address_with_a_key_is_neither_stored_nor_shown(app):
    page = app.submit("start", "project", engine="chat", url="http://me:hunter2@127.0.0.1:8123/v1")
    assert "may hold no password" in app.words(page, "of-field-url")
    assert "hunter2" not in app.client.get("start").text
    assert not Path("plan.toml").exists()


def test_the_command_prints_only_its_link_and_a_kill_loses_nothing(serve, tmp_path):
    fetch = build_opener(ProxyHandler({})).open
    process, link = serve()
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{32}/", link)
    fetch(link + "settings", b"engine=acme&budget=777").close()
    litter = tmp_path / "served" / ".dap-uploads" / "half"
    litter.mkdir(parents=True)
    process.kill()
    assert process.communicate()[0] == ""
    _, again = serve()
    assert again.split("/")[3] != link.split("/")[3]
    with fetch(again) as page:
        assert b'value="acme"' in page.read()
    assert tomllib.loads((tmp_path / "served" / "plan.toml").read_text())["budget"] == 777
    assert not litter.exists()


def test_a_port_that_is_taken_and_a_file_for_a_folder_are_refused(dap):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "give another --port" in dap(f"serve new --port {taken.getsockname()[1]}").refusal
    assert not Path("new").exists()
    Path("plan.toml").touch()
    assert "is a file" in dap("serve plan.toml").refusal
