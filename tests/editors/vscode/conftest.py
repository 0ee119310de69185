"""One window for all modules. Each begins with the first commit and no store, and its tests share what they save."""

import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.cli import POSTIL, Postil
from tests.support.code_server import build_vsix, chromium, environment
from tests.support.repos import Repo
from tests.support.vscode_window import open_window

FILES = {
    "README.md": "# Shop\n",
    "cart.py": """\
class Cart:
    def __init__(self, lines):
        self.lines = lines

    def total(self):
        return sum(line.price * line.count for line in self.lines)

    def is_empty(self):
        return not self.lines
""",
    "tiles.ts": """\
export function parseTileHeader(bytes: Uint8Array): number {
  return bytes[0] ?? 0;
}
""",
}


@pytest.fixture(scope="session")
def vsix(tmp_path_factory, worker_id):
    """Built once for all workers, which share the parent of their temporary folders."""
    own = tmp_path_factory.getbasetemp()
    copy = (own if worker_id == "master" else own.parent) / "postil.vsix"
    with FileLock(f"{copy}.lock"):
        return copy if copy.exists() else shutil.copy(build_vsix(), copy)


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def editor_home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="package")
def repo(tmp_path_factory):
    shop = Repo.create(tmp_path_factory.mktemp("work") / "my shop")
    shop.git("tag", "first", shop.commit(FILES))
    return shop


@pytest.fixture
def postil(editor_home, repo, user_home, monkeypatch):
    """The command, with the editor's store and config."""
    monkeypatch.setenv("HOME", str(editor_home))
    return Postil(editor_home / ".postil", repo.root)


@pytest.fixture(scope="package")
def opened_window(browser, vsix, editor_home, repo):
    path = [Path(POSTIL).parent, *os.get_exec_path()]
    with open_window(browser, vsix, environment(editor_home, path), repo.root) as window:
        window.wait_until_ready()
        yield window


@pytest.fixture(scope="module")
def shared_window(opened_window, editor_home, repo, tmp_path_factory):
    yield opened_window
    repo.git("checkout", "-qfB", "main", "first")
    repo.git("clean", "-qffdx")
    # In one step, since the server is still running. Half a store would be a damaged one.
    if (store := editor_home / ".postil").exists():
        store.rename(tmp_path_factory.mktemp("used") / "store")
    for folder in (".code-ollama", ".config/postil"):
        shutil.rmtree(editor_home / folder, ignore_errors=True)
    opened_window.restart_server()


@pytest.fixture
def window(shared_window, request):
    yield shared_window
    shared_window.screenshot(request.node.name.removeprefix("test_"))
    shared_window.tidy()


def function(name, body):
    return f"def {name}(order):\n    rate = order.region.rate\n    return {body}\n"


@pytest.fixture
def changed(postil, repo):
    """Makes a file whose function has a memory, and has changed since so that it is suspect."""

    def make(name, text):
        repo.commit({f"{name}.py": function(name, f"floor(order.{name}_base * rate)")})
        postil("save", "--name", name, "--content", f"{text}, after `floor`", "--at", f"{name}.py::{name}")
        repo.commit({f"{name}.py": function(name, f"round(order.{name}_base * rate)")})

    return make
