"""Writing shared notes: each change is the smallest edit of one file."""

import re

import pytest

from tests.support.team import CART, NOTE, ROUNDING, TOTAL, UNROUNDED

TOKEN = "ghp_" + "aB3dE6gH9jK2" * 3
BY_HAND = f"---\r\n# Ask payments\r\nAt: {TOTAL}  # the sum\r\nowner: pay\r\nTags: [money]\r\n---\r\n\r\n{ROUNDING}\r\n"


def test_a_note_is_one_short_file_and_makes_no_store(ada):
    ada.share_rounding()
    assert re.fullmatch(
        rf"---\nat: {TOTAL}\ntags: \[money]\nseen: \w{{12}} \+\w{{10}}\n---\n{ROUNDING}\n", ada.read()
    )
    assert (ada.repo.root / NOTE).stat().st_mode == (ada.repo.root / "README.md").stat().st_mode
    saved = ada.postil("add", "--shared", "Releases are on Tuesdays")
    assert ada.read(saved["file"]) == "Releases are on Tuesdays\n"
    assert ada.postil("get", saved["id"])["rev"] == saved["rev"]
    assert ada.repo.git("status", "--porcelain") == f"?? {saved['file']}"
    assert not (ada.postil.home / "memory.db").exists()


def test_two_branches_that_add_notes_merge(ada):
    for branch, ending in (("one", "the web shop"), ("two", "nightly batch exports to partners")):
        ada.repo.git("checkout", "-q", "-b", branch, "main")
        ada.postil("add", "--shared", f"Always run every slow test before changing {ending}")
        ada.commit()
    ada.repo.git("merge", "-q", "one", "-m", "Merge")
    assert ada.postil("list")["total"] == 2


def test_confirming_changes_one_line_which_a_squash_leaves_fresh(ada):
    ada.share_rounding()
    ada.repo.git("checkout", "-q", "-b", "work")
    ada.commit({"shop/cart.py": UNROUNDED}, author="Bob")
    (anchor,) = ada.postil("check")["anchors"]
    assert (anchor["suspect"], [commit["author"] for commit in anchor["commits"]]) == (True, ["Bob"])
    assert ada.postil("confirm", "rounding")["status"] == "updated"
    assert [line[:6] for line in ada.changed_lines()] == ["-seen:", "+seen:"]
    ada.commit(author="Bob")
    ada.repo.git("checkout", "-q", "main")
    ada.repo.git("merge", "-q", "--squash", "work")
    ada.commit()
    assert ada.states()[0][1] == ada.clone("ci", "--depth=1").states()[0][1] == "fresh"


def test_an_edit_keeps_what_a_person_wrote_and_confirms_nothing(ada):
    ada.commit({NOTE: BY_HAND.encode("utf-8-sig")})
    ada.commit({"shop/cart.py": UNROUNDED})
    ada.postil("update", "rounding", "--tags", "money,tax")
    seen = re.search(r"seen: \w+ \+\w+\r\n", ada.read())[0]
    assert ada.read() == "\ufeff" + BY_HAND.replace("[money]\r\n", f"[money, tax]\r\n{seen}")
    ada.commit()
    assert ada.states()[0][1] == "changed"
    ada.postil("update", "rounding", "--content", "Callers round.\n\nThe sum is exact.")
    assert ada.read().endswith("---\r\n\r\nCallers round.\r\n\r\nThe sum is exact.\r\n")
    assert ada.states()[0][1] == "fresh"
    ada.postil("attach", "rounding", "shop/cart.py::Cart.empty")
    assert "At: shop/cart.py::Cart.empty  # the sum\r\n" in ada.read()
    ada.postil("attach", "rounding", "--add", "shop", "README.md")
    assert [state for _, state, _, _ in ada.states()] == ["fresh"] * 3


@pytest.mark.parametrize("text", ["---\nat: /etc/passwd\n---\nIt only looks like front matter", "a: b\n# c"])
def test_text_and_tags_stay_text(ada, text):
    tags = ["kind:decision", "a: b", "[x]", "null", "é 🎉"]
    saved = ada.postil(
        "save", "--shared", "--content", text, *(word for tag in tags for word in ("--tags", tag))
    )
    note = ada.postil("get", saved["id"])
    assert (note["content"], note["tags"], note["anchors"]) == (text, tags, [])
    ada.postil("update", saved["id"], "--tags", "")
    assert ada.postil("get", saved["id"])["content"] == text


def test_supersede_retire_and_restore_act_on_the_file(ada):
    ada.share_rounding()
    new = ada.postil("supersede", "rounding", "--new-name", "exact", "--content", "Totals are exact decimals")
    assert (new["file"], ada.states()) == (
        ".postil/notes/exact.md",
        [("exact", "fresh", "shop/cart.py", "Cart.total")],
    )
    assert not (ada.repo.root / NOTE).exists()
    written = ada.read(new["file"])
    assert ada.postil("retire", "exact")["status"] == "retired"
    assert ada.postil.contents("list") == []
    assert ada.postil("restore", new["id"])["status"] == "restored"
    assert ada.read(new["file"]) == written
    ada.commit()
    bob = ada.clone("bob")
    bob.postil("restore", "rounding")
    assert bob.postil("get", "rounding")["content"] == ROUNDING


def test_history_comes_from_git(ada):
    ada.share_rounding()
    ada.postil("update", "rounding", "--content", "Round half up.")
    ada.commit(author="Bob")
    ada.postil("update", "rounding", "--tags", "tax")
    versions = ada.postil("history", "rounding")["revisions"]
    assert [(each.get("author"), each["changes"]) for each in versions] == [
        (None, ["tags"]),
        ("Bob", ["content"]),
        ("Ada", ["created"]),
    ]
    ada.postil("restore", "rounding", "--rev", versions[-1]["rev"][:8])
    assert ada.postil("get", "rounding")["content"] == ROUNDING


def test_a_commit_is_no_conflict_but_an_edit_is(ada):
    saved = ada.postil("add", "--shared", "Releases are on Tuesdays")
    ada.commit()
    ada.postil("update", saved["id"], "--expected-rev", saved["rev"], "--content", "Releases are on Fridays")
    assert (
        ada.postil("retire", saved["id"], "--expected-rev", saved["rev"], status=3)["error"]["code"]
        == "conflict"
    )


def test_sharing_moves_one_note_without_its_history_and_unsharing_moves_it_back(ada):
    own = ada.postil(
        "save", "--name", "rounding", "--at", TOTAL, "--content", "An embarrassing first try", person=True
    )
    ada.postil("update", "rounding", "--content", ROUNDING, person=True)
    ada.postil("add", "Mine alone")
    ada.commit({"shop/cart.py": UNROUNDED})
    assert ada.postil("share", "rounding", status=2)["error"]["code"] == "person_required"
    assert ada.postil("share", "rounding", person=True)["results"][0]["status"] == "shared"
    assert [file.name for file in (ada.repo.root / ".postil/notes").iterdir()] == ["rounding.md"]
    assert "embarrassing" not in ada.read()
    assert [card["origin"] for card in ada.postil("query", "invoice")["results"]] == ["shared"]
    assert ada.states()[0][1] == "changed"

    assert ada.postil("unshare", "rounding", status=2)["error"]["code"] == "person_required"
    assert ada.postil("unshare", "rounding", person=True)["results"][0]["id"] == own["id"]
    assert not (ada.repo.root / NOTE).exists()
    assert ada.states()[0][1] == "changed"
    assert "round(" in ada.postil("diff", "rounding")["anchors"][0]["then"]


def test_a_secret_or_a_local_memory_is_never_shared(ada):
    kept = ada.postil("add", "--allow-secret", f"Deploy with {TOKEN}", person=True)["id"]
    local = ada.postil("save", "--local-only", "--content", "My laptop's port is 8081")["id"]
    everywhere = ada.postil("add", "--global", "I like tabs")["id"]
    fine = ada.postil("add", "Releases are on Tuesdays")["id"]
    for command in (
        ["share", fine, kept],
        ["share", local],
        ["share", everywhere],
        ["add", "--shared", f"Deploy with {TOKEN}"],
        ["add", "--shared", "--allow-secret", f"Push with {TOKEN}"],
        ["add", "--shared", "--global", "I like spaces"],
        ["save", "--shared", "--local-only", "--content", "My port is 8082"],
        ["--read-only", "add", "--shared", "Anything"],
    ):
        ada.postil(*command, person=True, status=2)
    assert not (ada.repo.root / ".postil").exists()


def test_the_gates_apply_and_a_name_leads_nowhere(ada):
    ada.share_rounding()
    again = ada.postil(
        "add", "--shared", "`round` once, at the very end. Rounding each line drifts from invoices.", status=3
    )
    assert (again["status"], again["candidates"][0]["file"]) == ("similar_found", NOTE)
    assert (
        ada.postil("save", "--shared", "--name", "Rounding", "--content", "Other", status=3)["error"]["code"]
        == "conflict"
    )
    for name, file in (("../../out", "out"), ("README", "note-README"), ("a/b c.md", "a-b-c")):
        saved = ada.postil("save", "--shared", "--keep-similar", "--name", name, "--content", f"About {name}")
        assert saved["file"] == f".postil/notes/{file}.md"
    for command in (["pin", "rounding"], ["update", "rounding", "--local-only"], ["purge", "rounding"]):
        ada.postil(*command, status=2, person=True)


def test_sharing_into_an_ignored_folder_warns(ada):
    ada.commit({".gitignore": ".postil/\n"})
    assert [each["code"] for each in ada.postil("add", "--shared", "A fact")["warnings"]] == [
        "ignored_by_git"
    ]


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize(
    ("code", "state"), [(CART, "fresh"), (CART.replace(", 2)", ", 3)"), "changed")], ids=["same", "edited"]
)
def test_fix_rewrites_the_place_and_never_confirms(ada, code, state, by_hand):
    ada.commit({NOTE: BY_HAND}) if by_hand else ada.share_rounding()
    ada.repo.git("mv", "shop/cart.py", "shop/basket.py")
    ada.commit({"shop/basket.py": code.replace("total", "amount")})
    (fixed,) = ada.postil("check", "--fix")["fixed"]
    assert (fixed["was"], fixed["now"]) == (TOTAL, "shop/basket.py::Cart.amount")
    assert len(ada.changed_lines()) == 2 + by_hand
    ada.commit()
    assert ada.postil("check", "--fix")["fixed"] == []
    assert (
        ada.states()
        == ada.clone("ci", "--depth=1").states()
        == [("rounding", state, "shop/basket.py", "Cart.amount")]
    )
    assert "round(sum(amounts), 2)" in ada.postil("diff", "rounding")["anchors"][0]["then"]
