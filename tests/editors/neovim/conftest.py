import os

import pytest

from tests.editors.neovim import shop
from tests.editors.neovim.editor import PROGRAMS, VERSIONS, Editor
from tests.support.tools import require


@pytest.fixture
def version():
    """NEOVIM_VERSION=0.12 runs there the tests that do not run on both by themselves."""
    return os.environ.get("NEOVIM_VERSION", VERSIONS[0])


@pytest.fixture
def start_editor(version, repo, postil, monkeypatch):
    """Starts Neovim in the shop, with `postil` on PATH. An error that it has shown fails the test."""
    program, started = require(f"nvim-{version}"), []
    repo.commit(shop.FILES)
    monkeypatch.setenv("POSTIL_HOME", str(postil.home))
    monkeypatch.setenv("PATH", f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}")
    for name in ("NVIM", "NVIM_APPNAME", "VIMINIT", "DISPLAY", "WAYLAND_DISPLAY", "TMUX"):
        monkeypatch.delenv(name, raising=False)

    def start(*files, **options):
        started.append(Editor(program, repo.root, *files, **options))
        return started[-1]

    yield start
    assert not "".join([editor.close() for editor in started])


@pytest.fixture
def editor(start_editor):
    """On cart.py, with the server attached."""
    started = start_editor("cart.py")
    started.wait_for_servers()
    return started
