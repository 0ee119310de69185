"""Mending a typo in a note does not clear its alarm, and rewriting what the alarm was about does. At every door."""

import os

import pytest

from postil_core.code.suspicion.rewording import claims_kept, is_rewritten
from tests.support.team import CART, NOTE, TOTAL, UNROUNDED, founder
from tests.support.waiting import let_files_settle

TEXT = "It calls `round` once, at the end. Ask Ada befor changing the invoice."
HEAD = f"---\nat: {TOTAL}\n---\n"
MOVED = ".postil/notes/money/totals.md"
# Each with what it leaves of the alarm.
EDITS = {
    "typo": (TEXT.replace("befor", "before").replace("once", "onec") + ".", "suspect"),
    "another sentence": (TEXT.replace("Ask Ada befor", "Tell finance about"), "suspect"),
    "that sentence": (TEXT.replace("It calls `round` once", "It no longer calls `round`"), "fresh"),
}
each_edit = pytest.mark.parametrize(("text", "verdict"), EDITS.values(), ids=EDITS)


@pytest.fixture
def ada(postil, repo):
    return founder(postil, repo)


def verdicts(member):
    return ["suspect" if each["suspect"] else each["state"] for each in member.postil("check")["anchors"]]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Round once", "round  once."),
        ("Round teh sum of ech line", "Round the sum of each line"),
        ("Round the the sum", "Round the sum"),
        ("Round sum at end", "Round the sum at the very end"),
        ("Its rounded in the in voice", "It's rounded in the invoice"),
        ("It can not be neccesary", "It cannot be necessary"),
        ("Call round once", "- Call `round()` **once**"),
        ("Do nto round", "Do not round"),
    ],
)
def test_a_slip_is_no_rewrite(old, new):
    assert not is_rewritten(old, new)
    assert not is_rewritten(new, old)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Retry 3 times", "Retry 5 times"),
        ("Wait 1.5 s", "Wait 15 s"),
        ("It is not rounded", "It is now rounded"),
        ("It is rounded", "It is not rounded"),
        ("Holds while `a < b`", "Holds while `a <= b`"),
        ("The end is inclusive", "The end is exclusive"),
        ("Tax comes before shipping", "Shipping comes before tax"),
        ("Takes the minimum", "Takes the maximum"),
    ],
)
def test_a_change_of_meaning_is_one(old, new):
    assert is_rewritten(old, new)
    assert not claims_kept(old, new)


def test_a_clause_is_kept_wherever_it_goes_and_however_it_is_punctuated():
    old = "Always rounds. Ask Ada. Keep it short"
    assert claims_kept(old, "Be brief. Ask Ada; always roudns") == ["Always rounds.", "Ask Ada."]
    assert claims_kept(old, "Be brief. Always roudns, ask Ada") == ["Always rounds.", "Ask Ada."]
    assert claims_kept(old, "Ask Ada. Always rounds, but not for gifts.") == ["Ask Ada."]


@each_edit
@pytest.mark.parametrize("shared", [[], ["--shared"]], ids=["own", "shared"])
@pytest.mark.parametrize("door", ["update", "force", "force at", "supersede"])
def test_a_command_that_gives_a_new_text(ada, door, shared, text, verdict):
    ada.postil("save", "--name", "rounding", "--at", TOTAL, "--content", TEXT, *shared)
    ada.commit()
    ada.repo.write({"shop/cart.py": UNROUNDED})
    forcing = ["save", "--force", "--name", "rounding", *shared]
    command = {"force": forcing, "force at": [*forcing, "--at", TOTAL]}.get(door, [door, "rounding"])
    result = ada.postil(*command, "--content", text)
    assert verdicts(ada) == [verdict]
    assert ("still_suspect" in [each["code"] for each in result["warnings"]]) == (verdict == "suspect")


def test_a_typo_confirms_no_changed_note_and_any_rewrite_confirms_one_that_is_not_suspect(ada):
    ada.postil("save", "--name", "ask", "--at", TOTAL, "--content", "Ask Ada first")
    ada.repo.write({"shop/cart.py": UNROUNDED})
    ada.postil("update", "ask", "--content", "Ask Ada first.", "--tags", "money")
    assert verdicts(ada) == ["changed"]
    ada.postil("update", "ask", "--content", "Ask Ada first. She owns billing.")
    assert verdicts(ada) == ["fresh"]


def test_spelling_a_link_otherwise_keeps_its_alarm(ada):
    ada.postil("save", "--name", "rounding", "--content", "`Cart.total` calls `round` once")
    ada.repo.write({"shop/cart.py": UNROUNDED})
    ada.postil("update", "rounding", "--content", "`Cart.total()` calls `round` once")
    assert verdicts(ada) == ["suspect"]


def test_each_place_is_answered_by_its_own_sentence(ada):
    ada.commit({"tax.py": "def vat(net):\n    return floor(net * RATE)\n"})
    text = "The total calls `round`. The tax is cut with `floor`."
    ada.postil("save", "--name", "both", "--at", TOTAL, "--at", "tax.py::vat", "--content", text)
    ada.repo.write({"shop/cart.py": UNROUNDED, "tax.py": "def vat(net):\n    return net * RATE\n"})
    ada.postil("update", "both", "--content", text.replace("calls `round`", "is exact"))
    assert verdicts(ada) == ["fresh", "suspect"]


def type_into_memory_md(ada, text):
    ada.postil("save", "--name", "rounding", "--at", TOTAL, "--content", TEXT)
    ada.postil("pin", "rounding")
    ada.repo.write({"shop/cart.py": UNROUNDED})
    file = ada.postil.summary
    file.write_text(file.read_text().replace(TEXT, text))
    return file


@each_edit
def test_a_bullet_in_memory_md(ada, text, verdict):
    type_into_memory_md(ada, text)
    ada.postil("add", "Any write stores what was typed")
    assert (ada.postil("get", "rounding")["content"], verdicts(ada)) == (text, [verdict])


def test_a_bullet_confirms_no_code_that_was_written_after_it(ada):
    typed_s = type_into_memory_md(ada, EDITS["that sentence"][0]).stat().st_mtime
    os.utime(ada.repo.root / "shop/cart.py", (typed_s + 1, typed_s + 1))
    ada.postil("add", "Any write stores what was typed")
    assert verdicts(ada) != ["fresh"]


@pytest.fixture
def by_hand(ada):
    """A suspect note with no `seen`, on a branch. The store is there so that what is read is remembered."""
    ada.postil("add", "Prefer short subjects")
    ada.commit({NOTE: HEAD + TEXT})
    ada.repo.git("checkout", "-qb", "exact")
    ada.commit({"shop/cart.py": UNROUNDED})
    assert verdicts(ada) == ["suspect"]
    return ada


def warns(member):
    return "warning" in [level for *_, level in member.findings()]


@pytest.mark.parametrize("path", [NOTE, MOVED], ids=["in place", "renamed"])
@pytest.mark.parametrize(("text", "verdict"), [*EDITS.values(), (TEXT, "suspect")], ids=[*EDITS, "tags"])
def test_a_note_with_no_seen_that_is_edited_by_hand(by_hand, path, text, verdict):
    ada = by_hand
    (ada.repo.root / NOTE).unlink()
    ada.repo.write({path: HEAD.replace("\n", "\ntags: [tax]\n", 1) + text})
    assert (verdicts(ada), warns(ada)) == ([verdict], verdict == "suspect")
    ada.commit()
    assert (verdicts(ada), warns(ada)) == ([verdict], verdict == "suspect")
    assert verdicts(ada.clone("bob")) == [verdict]
    shallow = ada.clone("ci", "--depth=1")
    shallow.repo.git("fetch", "-q", "--depth=1", "origin", "main:main")
    assert warns(shallow) == (verdict == "suspect")


def test_git_mv_and_a_row_of_small_edits_keep_the_alarm_until_it_is_confirmed(by_hand):
    ada = by_hand
    ada.repo.git("mv", NOTE, renamed := ".postil/notes/totals.md")
    assert verdicts(ada) == ["suspect"]
    for text in (TEXT, EDITS["typo"][0], EDITS["another sentence"][0], f"{TEXT} See the wiki."):
        ada.commit({renamed: HEAD + text})
        assert verdicts(ada) == ["suspect"]
    assert "round(" in ada.postil("diff", "totals")["anchors"][0]["then"]
    ada.postil("update", "totals", "--content", f"{TEXT} See the wiki!")
    assert verdicts(ada) == ["suspect"]
    ada.postil("confirm", "totals")
    assert verdicts(ada) == ["fresh"]


def test_a_rewrite_answers_for_the_code_of_its_own_commit(by_hand):
    ada, text = by_hand, TEXT.replace("It calls `round` once", "It adds with `sum`")
    ada.commit({NOTE: HEAD + text})
    ada.commit({"shop/cart.py": UNROUNDED.replace("sum(", "fsum(")})
    ada.commit({NOTE: f"{HEAD}{text}!"})
    assert ada.postil("check")["anchors"][0]["reasons"] == ["`sum` is no longer called"]


def test_an_edit_that_is_not_committed_does_not_hide_a_later_change(ada):
    ada.postil("add", "Prefer short subjects")
    ada.commit({NOTE: HEAD + TEXT})
    ada.repo.write({NOTE: HEAD + EDITS["another sentence"][0]})
    for code, verdict in ((CART, "fresh"), (UNROUNDED, "suspect"), (CART, "fresh")):
        ada.repo.write({"shop/cart.py": code})
        let_files_settle()
        assert verdicts(ada) == [verdict]


def test_a_typo_from_another_branch_does_not_undo_an_answer(by_hand):
    ada, text = by_hand, TEXT.replace(". Ask", ".\n\nSo far so good.\n\nAsk")
    ada.commit({NOTE: HEAD + text})
    ada.repo.git("branch", "typo")
    ada.commit({NOTE: HEAD + text.replace("It calls `round` once", "It is exact")})
    ada.repo.git("checkout", "-q", "typo")
    ada.commit({NOTE: HEAD + text.replace("befor", "before")})
    assert verdicts(ada) == ["suspect"]
    ada.repo.git("merge", "-q", "--no-edit", "exact")
    assert verdicts(ada) == ["fresh"]


def test_a_new_note_on_other_code_is_no_rename_of_one_that_shares_a_phrase(by_hand):
    (by_hand.repo.root / NOTE).unlink()
    text = "The title must stay one word long, since the site cuts off the rest. Ask Ada befor changing the invoice."
    by_hand.repo.write({MOVED: f"---\nat: README.md\n---\n{text}"})
    findings = by_hand.postil("check", "--diff", "main")["findings"]
    assert sorted(each["action"] for each in findings) == ["added", "removed"]
