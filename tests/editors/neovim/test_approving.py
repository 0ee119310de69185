"""What is approved in the editor is what it showed."""

import pytest

from tests.editors.neovim.editor import HINTS, LATE_PICKER
from tests.editors.neovim.shop import CART

NOTE = "Prices are added with `sum`"


def cart(call):
    return {"cart.py": CART.replace("sum(", f"{call}(")}


def state(postil):
    return postil("get", "cents")["anchors"][0]["state"]


@pytest.fixture
def suspect(start_editor, postil, repo):
    """The noted file is not open, so what is on disk counts."""
    postil("save", "--name", "cents", "--content", NOTE, "--at", "cart.py::Cart.total", person=True)
    repo.write(cart("max"))
    editor = start_editor("tax.py")
    editor.wait_for_servers()
    return editor


def test_an_open_diff_redraws_and_closes_once_it_is_settled_elsewhere(suspect, postil, repo):
    suspect.run("Memory diff cents")
    suspect.sees("net = max(", "<CR> Confirm")
    repo.write(cart("min"))
    suspect.sees("net = min(", "was redrawn", but_not=["max("])
    suspect.screenshot("diff-redrawn")
    suspect.keys("<CR>")
    suspect.sees("Confirmed")
    assert state(postil) == "fresh"

    repo.write(cart("len"))
    suspect.run("Memory diff cents")
    suspect.sees("net = len(")
    postil("confirm", "cents", person=True)
    suspect.sees(but_not=["When last confirmed"])


def test_an_open_review_redraws_when_the_code_changes(suspect, postil, repo):
    suspect.run(f"Memory diff {postil('confirm', 'cents', status=3)['results'][0]['proposal']}")
    suspect.sees("net = max(", "Accepting confirms it for this code", "<CR> Accept")
    repo.write(cart("min"))
    suspect.sees("net = min(", "Changed since this was proposed: its code")
    suspect.screenshot("review-redrawn")
    suspect.keys("<CR>")
    suspect.sees("Accepted.")
    assert state(postil) == "fresh"


def test_a_code_action_that_was_offered_for_older_code_opens_the_diff(suspect, postil):
    suspect.run("edit cart.py")
    suspect.until(lambda: suspect.lua(HINTS))
    suspect.lua(LATE_PICKER.replace("_G.pick =", "_G.items = items; _G.pick ="))
    suspect.go_to("total")
    suspect.keys("gra")
    titles = suspect.until(
        lambda: suspect.lua("return vim.tbl_map(function(i) return i.action.title end, items or {})")
    )
    suspect.run("%s/max(/min(/ | write")
    suspect.sees("net = min(")
    suspect.lua("pick(...)", next(n for n, title in enumerate(titles, 1) if title.startswith("Confirm")))
    suspect.sees("When last confirmed", "net = min(", "nothing was confirmed")
    assert state(postil) == "changed"


def test_a_rewrite_from_before_the_code_changed_confirms_nothing(suspect, postil, repo):
    suspect.run("Memory open cents")
    suspect.sees(":w save")
    repo.write(cart("min"))
    suspect.keys("ccThe dearest price counts<Esc>:w<CR>")
    suspect.sees("Saved, but not confirmed")
    assert (postil("get", "cents")["content"], state(postil)) == ("The dearest price counts", "changed")


def test_own_words_wait_until_the_newer_text_has_been_shown(suspect, postil):
    postil("update", "cents", "--content", "An agent's words", status=3)
    suspect.run("Memory panel")
    suspect.go_to("An agent's words")
    suspect.keys("e")
    suspect.sees(":w settle with this text")
    postil("update", "cents", "--content", "Newer words from a terminal", person=True)
    suspect.keys("ccMy own words<Esc>:w<CR>")
    suspect.sees("If accepted", "Newer words from a terminal", "nothing was settled")
    suspect.keys("q")
    suspect.sees("My own words")
    suspect.run("w")
    suspect.sees("Settled in your words.")
    assert postil("get", "cents")["content"] == "My own words"
