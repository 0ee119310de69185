import hashlib
import os

import pytest

from tests.editors.neovim import shop
from tests.editors.neovim.editor import VERSIONS, Editor
from tests.support.tools import require


@pytest.fixture
def version():
    """NEOVIM_VERSION=0.12 runs there the tests that do not run on both by themselves."""
    return os.environ.get("NEOVIM_VERSION", VERSIONS[0])


@pytest.fixture
def start_editor(version, program, repo, postil, monkeypatch):
    """Starts Neovim in the shop, with `postil` on PATH. An error that it has shown fails the test."""
    nvim, started = require(f"nvim-{version}"), []
    repo.commit(shop.FILES)
    monkeypatch.setenv("POSTIL_HOME", str(postil.home))
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    for name in ("NVIM", "NVIM_APPNAME", "VIMINIT", "DISPLAY", "WAYLAND_DISPLAY", "TMUX"):
        monkeypatch.delenv(name, raising=False)

    def start(*files, **options):
        started.append(Editor(nvim, repo.root, *files, **options))
        return started[-1]

    yield start
    assert not "".join([editor.close() for editor in started])


@pytest.fixture
def editor(start_editor, repo, user_home):
    """On cart.py, with the server attached. The offer to import, which costs a process, was made before."""
    offered = user_home / ".local/state/nvim/postil/offered"
    (offered / hashlib.sha256(bytes(repo.root)).hexdigest()).mkdir(parents=True)
    started = start_editor("cart.py")
    started.wait_for_servers()
    return started
