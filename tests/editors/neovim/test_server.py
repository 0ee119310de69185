"""Finding, starting and restarting the server, and living beside what the user has set up."""

from pathlib import Path

import psutil
import pytest

from tests.editors.neovim.editor import LOAD_PLUGIN, VERSIONS
from tests.support.cli import POSTIL
from tests.support.waiting import eventually


@pytest.fixture
def program():
    return Path(POSTIL)


def server_of(editor):
    children = psutil.Process(editor.nvim.call("getpid")).children()
    return next(
        (child for child in children if child.status() != "zombie" and "lsp" in child.cmdline()), None
    )


@pytest.mark.parametrize("version", VERSIONS)
def test_k_does_its_usual_job_where_there_is_no_card(start_editor, postil, repo):
    repo.write({"notes.txt": "🧭🧭 fetch_tile plain\n"})
    postil("add", "`fetch_tile` retries twice")
    look_up = """
        vim.api.nvim_create_user_command("Look", function(typed) print("looked up " .. typed.args) end, { nargs = "*" })
        vim.o.keywordprg = ":Look"
    """
    editor = start_editor("notes.txt", init=LOAD_PLUGIN + look_up)
    editor.wait_for_servers()
    editor.go_to("fetch_tile")
    editor.keys("K")
    editor.sees("retries twice", but_not=["looked up"])
    editor.go_to("plain")
    editor.keys("K")
    editor.sees("looked up plain")


def test_the_users_own_k_is_left_alone(start_editor):
    editor = start_editor("cart.py", init=LOAD_PLUGIN + '\nvim.keymap.set("n", "K", "<Cmd>echo 6 * 7<CR>")')
    editor.wait_for_servers()
    editor.keys("K")
    editor.sees("\n42")


def test_the_server_comes_back_after_a_crash_and_goes_with_neovim(editor, postil):
    postil("add", "`vat_for()` rounds down")
    editor.lua("vim.o.cmdheight = 5")  # Room for Neovim's own report of the crash.
    first = server_of(editor)
    first.kill()
    second = editor.until(lambda: (found := server_of(editor)) != first and found)
    editor.run("Memory restart")
    third = editor.until(lambda: not second.is_running() and server_of(editor))
    editor.wait_for_servers()
    editor.go_to("vat_for")
    editor.keys("K")
    editor.sees("rounds down")
    editor.run("qall")
    editor.wait_for_exit()
    eventually(lambda: not third.is_running() or third.status() == "zombie")


@pytest.mark.parametrize("version", ["0.12"])
def test_neovims_own_commands_restart_and_stop_it(editor):
    first = server_of(editor)
    editor.run("lsp restart postil")
    second = editor.until(lambda: not first.is_running() and server_of(editor))
    editor.run("MemoryAdd It still answers")
    editor.sees("Remembered")
    assert server_of(editor) == second
    editor.run("lsp stop postil")
    editor.until(lambda: editor.lua("return #vim.lsp.get_clients({ _uninitialized = true }) == 0"))
    assert not server_of(editor)


def test_a_server_that_keeps_crashing_is_left_alone_and_commands_say_so(start_editor, tmp_path):
    starts, broken = tmp_path / "starts", tmp_path / "broken.lua"
    broken.write_text(f"vim.fn.writefile({{ 'x' }}, [[{starts}]], 'a'); os.exit(1)")
    option = f"\nvim.g.postil = {{ cmd = {{ vim.v.progpath, '--clean', '-l', [[{broken}]] }} }}\nvim.o.cmdheight = 9"
    editor = start_editor("cart.py", init=LOAD_PLUGIN + option)
    editor.until(lambda: editor.lua("return require('postil.process').has_given_up()"))
    editor.run("edit tax.py")
    editor.run("MemoryAdd Do not lose this")
    editor.sees("The server stopped", ":MemoryAdd brings the text back")
    assert len(starts.read_text().split()) == 4


def test_a_missing_program_and_wrong_options_are_explained(start_editor):
    options = """
        vim.o.cmdheight = 5
        vim.g.postil = { cmd = { "no-such-postil" }, sings = false, panel_width = "wide" }
    """
    editor = start_editor("cart.py", init=LOAD_PLUGIN + options)
    editor.sees("program was not found")
    editor.run("checkhealth postil")
    editor.sees("no option sings", "panel_width must be a whole number", "through the cmd option")


def test_setup_chooses_the_program_the_files_and_the_panels_place(start_editor, postil, tmp_path):
    store = tmp_path / "another store"
    setup = f"""
        require("postil").setup({{
          cmd = {{ [[{POSTIL}]], "--home", [[{store}]] }},
          attach = function(buf) return not vim.endswith(vim.api.nvim_buf_get_name(buf), "tax.py") end,
          panel_side = "left",
          panel_width = 30,
        }})
    """
    editor = start_editor("tax.py", init=LOAD_PLUGIN + setup)
    editor.run("split cart.py")
    editor.wait_for_servers()
    assert editor.lua("return #vim.lsp.get_clients({ bufnr = vim.fn.bufnr('tax.py') })") == 0
    editor.run("MemoryAdd Kept elsewhere")
    editor.run("Memory panel")
    editor.sees("• Kept elsewhere")
    assert (editor.nvim.current.window.col, editor.nvim.current.window.width) == (0, 30)
    assert postil.contents("--home", store, "list") == ["Kept elsewhere"]
    assert not postil.home.exists()
