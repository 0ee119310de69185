"""The documented ways to install the plugin, each on a clean home, and its help."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.editors.neovim.editor import PLUGIN, PROGRAMS, VERSIONS
from tests.support.tools import ROOT, require

# What lazy.nvim does with a `dir` spec. With LAZY_NVIM set to a clone of it, the real one is used instead.
LAZY_STAND_IN = """
    vim.o.loadplugins, vim.o.packpath = false, vim.env.VIMRUNTIME
    local spec = %s
    vim.opt.runtimepath:prepend(spec.dir)
    vim.cmd.source(vim.fn.fnameescape(spec.dir .. "/plugin/postil.lua"))
"""
LAZY = 'vim.opt.runtimepath:prepend(vim.env.LAZY_NVIM); require("lazy").setup({ %s })'


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("way", ["setup", "lazy", "clone"])
def test_each_way_leads_to_a_hover_and_the_help(way, start_editor, postil, monkeypatch):
    init = ""
    if way == "clone":
        guide = (ROOT / "docs" / "neovim.md").read_text()
        init = re.search(r"(?m)^vim.opt.runtimepath.*", guide)[0].replace("~/src/postil", ROOT.as_posix())
    else:
        spec = re.search(r"\{ dir = .*\}", postil.run("setup", "neovim").out)[0]
        if way == "lazy":
            init = (LAZY if os.environ.get("LAZY_NVIM") else LAZY_STAND_IN) % spec
        folders = os.environ["PATH"].split(os.pathsep)
        monkeypatch.setenv("PATH", os.pathsep.join(each for each in folders if Path(each) != PROGRAMS))
    postil("add", "`vat_for()` rounds down")
    editor = start_editor("cart.py", init=init)
    editor.wait_for_servers()
    editor.hover("vat_for(self", "rounds down")
    editor.run("help postil")
    editor.sees("Put the cursor on a function")
    if way == "setup":
        editor.run("checkhealth postil")
        editor.sees("from postil setup neovim", "answers", "OK store", but_not=["ERROR"])
        editor.screenshot("health")


def test_setup_updates_its_own_copy_and_uninstalls_it(postil, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("NVIM_APPNAME", "my vim")
    pack = tmp_path / "data" / "my vim" / "site" / "pack"
    assert postil("setup", "neovim", "--dry-run")["status"] == "installed"
    assert postil("--read-only", "setup", "neovim", status=2)["error"]["code"] == "read_only"
    assert not (tmp_path / "data").exists()

    folder = Path(postil("setup", "neovim")["path"])
    assert folder == pack / "postil" / "start" / "postil"
    assert postil("setup", "neovim")["status"] == "unchanged"
    (folder / "lua" / "from_an_older_version.lua").touch()
    assert postil("setup", "neovim")["status"] == "installed"
    assert not (folder / "lua" / "from_an_older_version.lua").exists()

    assert postil("setup", "neovim", "--uninstall")["status"] == "uninstalled"
    assert postil("setup", "neovim", "--uninstall")["status"] == "unchanged"
    assert list(pack.iterdir()) == []


def test_setup_leaves_alone_a_folder_that_it_did_not_make(postil):
    folder = Path(postil("setup", "neovim", "--dry-run")["path"])
    folder.mkdir(parents=True)
    (folder / "mine.lua").write_text("-- mine")
    for flags in ([], ["--uninstall"]):
        assert "left alone" in postil("setup", "neovim", *flags, status=2)["error"]["message"]
    assert [file.name for file in folder.iterdir()] == ["mine.lua"]


def test_the_help_covers_every_subcommand_and_its_tags_are_current(start_editor, tmp_path):
    copy = shutil.copytree(PLUGIN / "doc", tmp_path / "doc")
    subprocess.run(
        [require("nvim-0.11"), "--clean", "--headless", "+helptags doc", "+q"], cwd=tmp_path, check=True
    )
    tags = (copy / "tags").read_text()
    assert (PLUGIN / "doc" / "tags").read_text() == tags, "Run :helptags neovim/doc"
    subcommands = start_editor().nvim.call("getcompletion", "Memory ", "cmdline")
    assert re.findall(r"(?m)^:Memory-(\w+)", tags) == subcommands
