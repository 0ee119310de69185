"""The side panel."""

from tests.support.notes import made_up_token
from tests.support.repos import Repo
from tests.support.stores import fill


def test_this_file_and_the_project_follow_the_active_buffer(editor, postil, tmp_path):
    other = Repo.create(tmp_path / "maps")
    other.commit({"tiles.py": "def fetch_tile():\n    pass\n"})
    postil("save", "--content", "Amounts are cents", "--at", "cart.py::Cart.total")
    postil("save", "--content", "Rates change each January", "--at", "tax.py::vat_for")
    editor.run("Memory panel")
    editor.sees("This file (1)", "Project (2)")
    assert "Amounts are cents" in editor.nvim.current.buffer[1]

    editor.keys("<C-w>p:edit tax.py<CR>")
    editor.until(lambda: editor.screen.count("Rates change each January") == 2)
    editor.keys(":edit new.py<CR>")
    editor.sees("None here.")
    editor.run(f"edit {other.root / 'tiles.py'}")
    editor.sees("Memory · maps", but_not=["January"])
    postil.at(other.root)("save", "--content", "Tiles are cached for a day")
    editor.sees("Tiles are cached for a day")

    editor.run("Memory panel")
    editor.run("Memory panel")
    editor.sees(but_not=["This file"])


def test_the_keys_on_a_memory(editor, postil):
    postil(
        "save",
        "--name",
        "rates",
        "--content",
        "Rates change yearly.\n\nAsk finance.",
        "--at",
        "tax.py::vat_for",
    )
    editor.run("Memory panel")
    editor.go_to("Rates change")
    editor.sees("│Ask finance.")
    editor.screenshot("panel")
    postil("save", "--content", "Receipts are mailed at night")
    editor.sees("Receipts are mailed")
    assert "Rates change" in editor.nvim.current.line

    editor.keys("p")
    editor.sees("pinned ·")
    editor.keys("p")
    editor.sees("out of MEMORY.md", but_not=["· pinned ·"])
    editor.keys("x")
    editor.sees("Project (1)")
    editor.keys("u")
    editor.sees("Project (2)")
    for key, shown in [("o", "def vat_for"), ("<CR>", ":w save"), ("H", "R restore this")]:
        editor.go_to("• Rates change")
        editor.keys(key)
        editor.sees(shown)
        editor.run("Memory panel")
    editor.keys("g?")
    editor.sees("Jump to its code")
    editor.screenshot("panel-keys")
    editor.keys("sreceipts<CR>")
    editor.sees("Memories: receipts")
    editor.keys(":cclose<CR>:Memory panel<CR>a")
    editor.sees("○ everywhere")


def test_a_proposal_is_settled_in_one_step(editor, postil):
    texts = {"ship": "Ship on Mondays", "lint": "Lint before pushing", "docs": "Docs live in the wiki"}
    for name, text in texts.items():
        postil("save", "--name", name, "--content", text, person=True)
        postil("update", name, "--content", f"{text}, says an agent", status=3)
    editor.run("Memory panel")
    editor.sees("To review (3)", "proposed change")
    editor.go_to("Mondays, says")
    editor.sees("If accepted")
    editor.screenshot("review")
    editor.keys("c")
    editor.sees("To review (2)")
    editor.go_to("pushing, says")
    editor.keys("x")
    editor.sees("To review (1)")
    editor.go_to("wiki, says")
    editor.keys("d")
    editor.sees("<CR> Accept")
    editor.keys("<CR>")
    editor.sees("Nothing waits for you.")
    assert [postil("get", name)["content"].endswith("agent") for name in texts] == [True, False, True]


def test_a_proposal_is_settled_in_ones_own_words(editor, postil):
    postil("save", "--name", "ship", "--content", "Ship on Mondays", person=True)
    postil("update", "ship", "--content", "Ship on Fridays", status=3)
    editor.run("Memory panel")
    editor.sees("To review (1)", but_not=["…"])
    editor.go_to("Ship on Fridays")
    editor.keys("e")
    editor.sees(":w settle with this text")
    editor.keys(f"A, before noon {made_up_token()}<Esc>:w<CR>")
    editor.sees("seems to hold a secret", "Take it out.", "Ship on Fridays, before noon", "To review (1)")
    editor.screenshot("rewording")
    editor.keys("$daw:wq<CR>")
    editor.sees("Nothing waits for you.", "Settled in your words.", "class Cart")
    assert postil("get", "ship")["content"] == "Ship on Fridays, before noon"


def test_all_that_a_proposal_would_change_is_shown(editor, postil):
    postil("save", "--name", "ship", "--content", "Ship on Mondays", person=True)
    postil("update", "ship", "--content", "Ship on Fridays", "--local-only", status=3)
    editor.run("Memory panel")
    editor.go_to("Ship on Fridays")
    editor.sees("│- local only: no → yes")
    editor.keys("<CR>")
    editor.sees("<CR> Accept", "\n- local only: no → yes")
    editor.screenshot("judge-proposal")

    postil("retire", "ship", person=True)
    editor.keys("<CR>")
    editor.sees("It is retired, so nothing was changed.")
    editor.choose("Restore")
    editor.sees("Restored it.")


def test_a_large_store_is_loaded_a_page_at_a_time(editor, postil):
    fill(postil, (f"Fact {number}" for number in range(10_000)))
    editor.run("Memory panel")
    editor.sees("Project (10000)", "… 9992 more")
    editor.go_to("9992 more")
    editor.keys("<CR>")
    editor.until(lambda: "   … 9942 more" in editor.nvim.current.buffer[:])
    assert len(editor.nvim.current.buffer) < 80
    editor.go_to("Project (")
    editor.keys("<CR>")
    editor.sees("▸ Project (10000)", but_not=["Fact"])
