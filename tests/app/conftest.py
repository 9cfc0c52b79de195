import re
import subprocess
import sys
from pathlib import Path

import lxml.html
import pytest
import toy_text
from fastapi.testclient import TestClient

from dap.app.desk import Desk
from dap.app.folder import Folder
from dap.app.server import application

TEXT = "\n".join(toy_text.sources(900)).encode()


class Visitor:
    """Uses the app's own forms, as a browser without scripts would, and waits for each job."""

    def __init__(self):
        self.desk = Desk(Folder(Path()))
        self.client = TestClient(application(self.desk, "secret", 8123), base_url="http://127.0.0.1:8123/secret/")

    def look(self, screen):
        response = self.client.get(screen)
        assert response.status_code == 200
        return lxml.html.fromstring(response.text)

    def open(self, screen):
        """Once no work is left, or a question waits."""
        for _ in range(3000):
            page = self.look(screen)
            if page.body.get("data-busy") is None or page.xpath("//*[@id='agree']"):
                return page
            self.desk.worker.wait(0.1)
        pytest.fail("the work does not end")

    def send(self, form, files=None, **typed):
        response = self.client.post(form.action, data=dict(form.form_values()) | typed, files=files)
        assert response.status_code == 200
        return response.url.path.rpartition("/")[2]

    def submit(self, screen, form, files=None, **typed):
        return self.open(self.send(self.open(screen).get_element_by_id(f"form-{form}"), files, **typed))

    def drop(self, screen, form, files, **typed):
        return self.submit(screen, form, [("files", each) for each in files.items()], **typed)

    def press(self, page, button):
        [form, *_] = page.xpath("//form[.//button[starts-with(., $text) or @aria-label=$text]]", text=button)
        return self.open(self.send(form))

    def begin(self, **settings):
        self.submit("start", "project", **{"engine": "acme"} | settings)
        return self.drop("start", "text", {"manual.txt": TEXT}, domain="manuals")

    @staticmethod
    def words(page, element="main"):
        return re.sub(r"\s+", " ", page.get_element_by_id(element).text_content()).strip()


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """Starts the app in an empty folder, or again in the same one."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    visitors = []

    def start():
        visitors.append(Visitor())
        return visitors[-1]

    yield start
    for each in visitors:
        each.desk.worker.stop(30)


@pytest.fixture
def app(restart):
    return restart()


@pytest.fixture
def serve(tmp_path):
    """Runs the command, and gives its process and its link."""
    started = []

    def start(*flags):
        command = [sys.executable, "-m", "dap", "serve", str(tmp_path / "served"), "--no-browser", *flags]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return started[-1], started[-1].stdout.readline().strip()

    yield start
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()
