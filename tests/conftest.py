import gc
import os

import pytest
from hypothesis import settings

from postil_core.api.table import hooks
from postil_core.base.home import Home
from postil_core.engine.context import Context
from postil_core.store.store import Store
from tests.support.cli import Postil
from tests.support.fork_server import forking_postil
from tests.support.killing import killable
from tests.support.lsp import Client
from tests.support.repos import Repo

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# Most objects here are imported code and collected tests, which each collection would look through again.
gc.set_threshold(50_000)

OUTSIDE_SETTINGS = (
    "POSTIL_",
    "XDG_",
    "GIT_",
    "CLAUDE_",
    "CODEX_",
    "GEMINI_",
    "PI_CODING_",
    "EDITOR",
    "VISUAL",
)


@pytest.fixture(autouse=True)
def user_home(tmp_path, monkeypatch):
    """Every test, and every process that it starts, lives in a home of its own."""
    home = tmp_path / "home"
    home.mkdir()
    for name in list(os.environ):
        if name.startswith(OUTSIDE_SETTINGS):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return home


@pytest.fixture
def repo(tmp_path):
    """A repository with one commit and no remote."""
    shop = Repo.create(tmp_path / "work dir" / "shop")
    shop.commit({"README.md": "# Shop\n"})
    return shop


@pytest.fixture
def postil(tmp_path, repo):
    """The command, in `repo`, on a store that does not exist yet."""
    return Postil(tmp_path / "store", repo.root)


@pytest.fixture
async def context(postil):
    """The same store and folder, for a test that calls the core itself."""
    store = Store(Home(postil.home))
    yield Context(store, hooks, postil.cwd)
    await store.aclose()


@pytest.fixture(scope="session")
def program():
    """`postil` as a process, less the time of its imports. A module about processes puts the installed one here."""
    with forking_postil() as path:
        yield path


@pytest.fixture(scope="module")
def killed():
    """Runs a command, and kills it at a chosen step."""
    with killable() as run:
        yield run


@pytest.fixture
def start_sidecar(postil, program):
    """Starts real `postil lsp` processes on the test's store, not yet initialized, and ends them afterwards."""
    started = []

    def start(*flags):
        started.append(Client(postil, command=[program, "lsp", *flags]))
        return started[-1]

    yield start
    for client in started:
        client.close()


@pytest.fixture
def sidecar(start_sidecar, repo):
    return start_sidecar().initialize(repo.root)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Under CI a skip is a failure: {report.longrepr}"
    return report
