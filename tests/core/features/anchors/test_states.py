import subprocess
import sys

import pytest

from postil_core.code.files.trees import LiveTree
from tests.support.shops import NOTE, PYTHON, places
from tests.support.waiting import let_files_settle

CART, TOTAL = "src/cart.py", "src/cart.py::Cart.total"
FRESH, CHANGED = [("fresh", CART, "Cart.total")], [("changed", CART, "Cart.total")]
WITHOUT = PYTHON.text(Cart=["size"], Invoice=["total"])


@pytest.fixture(autouse=True)
def noted(postil, repo):
    repo.commit({CART: PYTHON.text()})
    postil("save", "--name", "rounding", "--content", NOTE, "--at", TOTAL)


def test_confirming_on_a_branch_does_not_flag_main(postil, repo):
    repo.git("switch", "-qc", "feature")
    repo.commit({CART: PYTHON.text(edited=True)})
    assert places(postil) == CHANGED
    postil("check", "--strict", status=1)
    assert "+  amount = amount + wrapping(zone, weight)" in postil.run("diff", "rounding").out
    assert postil("confirm", "rounding")["status"] == "updated"
    assert places(postil, "--strict") == FRESH
    assert postil("confirm", "rounding")["status"] == "unchanged"
    repo.git("switch", "-q", "main")
    assert places(postil, "--strict") == FRESH
    assert repo.git("status", "--porcelain") == ""


def test_confirming_a_file_and_who_may(postil, repo):
    postil("add", "Never call it inside a transaction.", "--at", TOTAL, person=True)
    repo.write({CART: PYTHON.text(edited=True)})
    results = postil("confirm", "--file", CART, status=3)["results"]
    assert sorted(result["status"] for result in results) == ["proposed", "updated"]
    postil("confirm", "--file", CART, person=True)
    assert places(postil) == FRESH * 2
    assert postil("confirm", status=2)["error"]["code"] == "invalid_params"


def test_a_detached_memory_is_attached_elsewhere(postil, repo):
    repo.write({CART: WITHOUT})
    assert postil("confirm", "rounding", status=2)["error"]["code"] == "anchor_detached"
    (compared,) = postil("diff", "rounding")["anchors"]
    assert "def total" in compared["then"]
    assert compared["now"] is None
    postil("attach", "rounding", f"{CART}::Invoice.total")
    postil("attach", "rounding", "README.md", "--add")
    assert places(postil) == [("fresh", "README.md", None), ("fresh", CART, "Invoice.total")]


def test_diff_takes_long_code_from_git(postil, repo):
    text = "".join(f"line {n} of a long file\n" for n in range(2000))
    repo.commit({"long.txt": text})
    postil("attach", "rounding", "long.txt")
    repo.write({"long.txt": text.replace("line 1500 ", "row 1500 ")})
    assert "-line 1500 of a long file" in postil("diff", "rounding")["anchors"][0]["diff"]


def test_query_and_prime_show_the_state_and_rank_by_it(postil, repo):
    postil("save", "--name", "bills", "--content", NOTE, "--at", f"{CART}::Invoice.total", "--keep-similar")
    postil("update", "rounding", "--importance", "5")
    assert [card["name"] for card in postil("query", "half up")["results"]] == ["rounding", "bills"]
    repo.write({CART: PYTHON.text(edited=True)})
    states = [(card["name"], card["anchors"][0]["state"]) for card in postil("query", "half up")["results"]]
    assert states == [("rounding", "changed"), ("bills", "fresh")]
    assert "Cart.total: changed" in postil("prime")["text"]
    repo.write({CART: PYTHON.text().replace("round_cents", "truncate", 1)})
    assert [card["name"] for card in postil("query", "half up")["results"]] == ["bills", "rounding"]
    repo.write({CART: WITHOUT})
    assert "Cart.total" not in postil("prime")["text"]


def test_query_finds_a_memory_by_the_new_name(postil, repo):
    repo.write({CART: PYTHON.text(Basket=["size", "payable"], Invoice=["total"])})
    assert postil.contents("query", "payable") == postil.contents("query", "Basket") == [NOTE]


def test_check_keeps_to_what_a_branch_touches(postil, repo):
    repo.commit({"old.py": "def gone():\n    return 1\n"})
    postil("add", "Counts lines, not units.", "--at", f"{CART}::Cart.size")
    postil("add", "Kept for the importer.", "--at", "old.py::gone")
    repo.commit({"old.py": "X = 1\n"})
    repo.git("switch", "-qc", "feature")
    assert places(postil, "--diff", "main", "--strict") == []
    repo.commit({CART: PYTHON.text(edited=True), "old.py": "X = 2\n"})
    assert places(postil, "--diff", "main") == CHANGED
    repo.write({CART: WITHOUT})
    assert ("detached", CART, "Cart.total") in places(postil, "--diff", "main")
    assert postil("check", "--diff", "nowhere", status=2)["error"]["code"] == "unknown_base"


def test_at_lists_the_memories_of_a_file_or_a_symbol(postil):
    postil("add", "Everything in `src/*.py` is typed.")
    postil("add", "Sent by post.", "--at", f"{CART}::Invoice")
    assert postil.contents("at", CART) == ["Everything in `src/*.py` is typed.", NOTE, "Sent by post."]
    assert postil.contents("at", TOTAL) == postil.contents("at", f"{CART}:5") == [NOTE]
    assert len(postil.contents("at", "src")) == 3
    assert postil.contents("at", "README.md") == []


def test_only_files_that_changed_are_read_again(postil, repo, monkeypatch):
    repo.commit({"tax.py": "RATE = 21\n"})
    postil("add", "Set by law.", "--at", "tax.py::RATE")
    let_files_settle()
    postil("check")
    read, original = [], LiveTree._read_file
    monkeypatch.setattr(LiveTree, "_read_file", lambda tree, path: read.append(path) or original(tree, path))
    repo.write({CART: PYTHON.text(edited=True)})
    let_files_settle()
    assert places(postil, "--stale") == CHANGED
    assert read == [CART]


def test_a_warm_read_loads_no_parser(postil, repo):
    repo.write({CART: PYTHON.text(edited=True)})
    let_files_settle()
    postil("check")
    script = (
        "import sys; from postil_server.cli.main import run; run(['query', 'half up']); run(['at', 'src/cart.py']);"
        "assert not {'tree_sitter', 'git', 'rapidfuzz'} & set(sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=repo.root, env=postil.env(), capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert b"changed" in done.stdout


@pytest.mark.parametrize("damage", [b"", b"[1, 2", b'[3, "0-0", 1]\n[["a", 3]]', b'[3, "0-0", 1]', b"null"])
def test_a_damaged_cache_is_made_again(postil, repo, damage):
    repo.write({CART: PYTHON.text(edited=True)})
    postil("check")
    files = list(postil.home.glob("runtime/*/anchors/**/*.json*"))
    assert len(files) == 1
    for file in files:
        file.write_bytes(damage)
    assert places(postil) == CHANGED


def test_a_purge_leaves_nothing_in_the_cache(postil, repo):
    repo.write({CART: PYTHON.text(edited=True)})
    postil("check")
    postil("purge", "rounding")
    assert postil.files_holding("Cart.total") == postil.files_holding("round_cents") == []
    assert places(postil) == []


def test_an_anchor_cannot_lead_out_of_the_project(repo):
    (repo.root.parent / "outside.txt").write_text("private")
    (repo.root / "link.txt").symlink_to(repo.root.parent / "outside.txt")
    tree = LiveTree(repo.root)
    for path in ("../outside.txt", str(repo.root.parent / "outside.txt"), "link.txt", "a\0b", ""):
        assert tree.file(path) is None


@pytest.mark.parametrize("read_as", ["shift_jis", "latin-1", "utf-8"])
def test_an_unedited_buffer_is_the_file_on_disk(postil, repo, sidecar, read_as):
    def state(text):
        sidecar.change(uri, text)
        return sidecar.request("memory/get", {"name": "greeting"})["anchors"][0]["state"]

    saved = 'def greet():\r\n    return "表示ソフト"\r\n\r\ndef part():\r\n    return "終了"\r\n'.encode(
        "shift_jis"
    )
    repo.commit({"ui.py": saved})
    postil("save", "--name", "greeting", "--content", "Shown once.", "--at", "ui.py::greet")
    opened = saved.decode(read_as, "replace")
    uri = sidecar.open(repo.root / "ui.py", opened)
    assert state(opened) == state(opened.replace("def part", "\r\ndef leave")) == "fresh"
    assert state(opened.replace("return", "yield", 1)) == "changed"
