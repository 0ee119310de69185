"""After every kind of change, a hook's shortcut gives the ordinary answer or none."""

import json
import shutil
import subprocess
import sys
import time

import pytest

from postil_core.base.home import Home
from postil_core.features.integrations.agents.hooks.events import read_event
from postil_core.features.integrations.agents.hooks.shortcut import answers as shortcut
from postil_core.features.integrations.agents.hooks.shortcut import prepared
from tests.support.agent_events import edited, ran, tell, was_read
from tests.support.repos import Repo
from tests.support.team import NOTE
from tests.support.waiting import eventually, let_files_settle

TOTAL = (
    "def total(prices):\n    cents = sum(price.cents for price in prices)\n    return round_cents(cents)\n"
)
CART = f"import os\n\nLIMIT = 1\nSTEP = 1\n\n\n{TOTAL}\n\ndef count(prices):\n    return len(prices)\n"
ERROR = "KeyError: 'tenant'"


@pytest.fixture
def shop(postil, repo):
    repo.commit({"shop/cart.py": CART, "shop/plain.py": "x = 1\n", "free.py": "y = 2\n"})
    postil(
        "save",
        "--name",
        "total",
        "--content",
        "Call `round_cents` once",
        "--at",
        "shop/cart.py::total",
        person=True,
    )
    postil("save", "--name", "rule", "--content", "Check the region", "--at", "shop")
    postil("add", "Amounts are in euros")
    return repo


def questions(repo):
    reads = [was_read(repo.root / path) for path in ("shop/cart.py", "shop/plain.py", "free.py")]
    return [{}, *reads, ran("claude-code", "make", ERROR)]


def by_shortcut(postil, event, session_id):
    data = json.dumps({"cwd": str(postil.cwd), "session_id": session_id, **event}).encode()
    return (shortcut.on_tool if event else shortcut.on_start)(Home(postil.home), read_event(data, None))


def prepare(postil, repo):
    """Until the files are older than a tick of the clock, nothing is kept."""
    start, *_, free, failure = questions(repo)

    def is_ready():
        tell(postil, start, "earlier"), tell(postil, failure, "earlier")
        return all(by_shortcut(postil, each, "earlier") is not None for each in (start, free, failure))

    eventually(is_ready)


def move_total(postil, repo):
    repo.write({"shop/cart.py": CART.replace(TOTAL, ""), "free.py": TOTAL})


def bring_back_total(postil, repo):
    repo.write({"shop/cart.py": CART.replace(TOTAL, "")})
    prepare(postil, repo)
    repo.write({"free.py": TOTAL})


def expire(postil, repo):
    postil("save", "--content", "Frozen for the release", "--at", "free.py", "--expires", "3 seconds")
    prepare(postil, repo)
    eventually(lambda: not postil.contents("at", "free.py"))


def reject(postil, repo):
    proposal = postil("update", "total", "--content", "Never round", status=3)["proposal"]
    prepare(postil, repo)
    postil("review", "reject", proposal, person=True)


def replace_repository(postil, repo):
    shutil.rmtree(repo.root)
    Repo.create(repo.root, "https://example.test/other.git").commit({"free.py": "", "shop/cart.py": CART})


def edit_shared_note(postil, repo):
    repo.write({NOTE: "---\nat: free.py\n---\nKeep it free.\n"})
    prepare(postil, repo)
    repo.write({NOTE: f"---\nat: shop/plain.py\n---\n`{ERROR}` means logged out.\n"})


def type_in_memory_md(postil, repo):
    postil.summary.write_text(f"{postil.summary.read_text()}- `{ERROR}` means logged out\n")


CHANGES = {
    "a save": lambda postil, repo: postil("add", f"`{ERROR}` means logged out", "--at", "free.py"),
    "a global save": lambda postil, repo: postil("add", "--global", f"`{ERROR}` means logged out"),
    "an update": lambda postil, repo: postil("update", "rule", "--content", "Check the zone"),
    "a retirement": lambda postil, repo: postil("retire", "rule"),
    "a purge": lambda postil, repo: postil("purge", "rule", person=True),
    "a proposal": lambda postil, repo: postil("update", "total", "--content", "Never round", status=3),
    "a rejection": reject,
    "a use": lambda postil, repo: postil("query", "region", "--touch"),
    "an expiry": expire,
    "MEMORY.md": type_in_memory_md,
    "a new shared note": lambda postil, repo: repo.write({NOTE: "---\nat: free.py\n---\nKeep it free.\n"}),
    "an edited shared note": edit_shared_note,
    "the config": lambda postil, repo: (postil.home / "config.toml").write_text("[prime]\nbudget = 200\n"),
    "the code": lambda postil, repo: repo.write({"shop/cart.py": CART.replace("round_cents", "floor")}),
    "code above": lambda postil, repo: repo.write({"shop/cart.py": f"import re\n{CART}"}),
    "a move": move_total,
    "a return": bring_back_total,
    "a renamed file": lambda postil, repo: repo.git("mv", "-f", "shop/cart.py", "free.py"),
    "a commit": lambda postil, repo: repo.commit({"shop/cart.py": CART.replace("def total", "def amount")}),
    "another repository": replace_repository,
    "a lost store": lambda postil, repo: (postil.home / "memory.db").unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_after_a_change_it_gives_the_ordinary_answer_or_none(postil, shop, change):
    prepare(postil, shop)
    CHANGES[change](postil, shop)
    # All before the ordinary path, which prepares anew.
    quick = [by_shortcut(postil, event, f"quick {n}") for n, event in enumerate(questions(shop))]
    ordinary = [tell(postil, event, f"ordinary {n}") for n, event in enumerate(questions(shop))]
    assert [
        wanted if given is None else given for given, wanted in zip(quick, ordinary, strict=True)
    ] == ordinary


def test_with_no_change_it_answers_everything_but_an_edit_of_noted_code(postil, shop):
    prepare(postil, shop)
    for n, event in enumerate(questions(shop)):
        assert by_shortcut(postil, event, f"quick {n}") == tell(postil, event, f"ordinary {n}")

    cart = shop.root / "shop/cart.py"
    by_shortcut(postil, was_read(cart), "one")
    for agent, old, new in [("codex", "import os\n", "import re\nimport sys\n"), ("gemini", "len(", "size(")]:
        assert by_shortcut(postil, edited(agent, cart, old, new), "one") == ""
    assert by_shortcut(postil, was_read(shop.root / "free.py"), "one") == ""
    for old, new in [("round_cents(cents)\n", "round_cents(cents)\n\n    pass\n"), ("sum(", "fsum(")]:
        assert by_shortcut(postil, edited("claude-code", cart, old, new), "one") is None


def test_an_age_that_has_moved_on_is_not_given(postil, shop, monkeypatch):
    prepare(postil, shop)
    later = time.time() + 61
    monkeypatch.setattr(prepared.time, "time", lambda: later)
    assert by_shortcut(postil, {}, "one") is None


def test_a_purge_leaves_no_prepared_copy(postil, shop):
    prepare(postil, shop)
    assert postil("purge", "rule", person=True)["remaining"] == []
    assert postil.files_holding("Check the region") == []


def test_the_command_takes_it_without_loading_much_and_survives_damage(postil, shop):
    prepare(postil, shop)
    program = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    program += "from postil_server.cli.main import main; main()"

    def loaded(session_id):
        event = json.dumps({"session_id": session_id, **was_read(shop.root / "shop/cart.py")})
        command = [sys.executable, "-c", program, "hook", "file", "--home", postil.home]
        done = subprocess.run(command, input=event, cwd=shop.root, capture_output=True, text=True, check=True)
        assert "round_cents" in done.stdout
        return {"click", "pydantic", "asyncio", "dataclasses", "logging", "hashlib"} & set(
            done.stdout.split()
        )

    assert loaded("one") == set()
    for file in prepared.prepared_folder(Home(postil.home)).iterdir():
        file.write_text(file.read_text().replace('"sheets"', '"sheers"'))
    assert "pydantic" in loaded("two")


def test_an_index_that_was_mended_in_part_is_the_one_that_is_made_anew(postil, shop):
    postil("save", "--content", "It counts from one", "--at", "shop/plain.py:1")
    postil("save", "--content", "Both are limits", "--at", "free.py:1", "--at", "shop/cart.py:3")
    prepare(postil, shop)
    shop.write({"shop/cart.py": f"import re\n{CART}"})
    let_files_settle()
    tell(postil, was_read(shop.root / "README.md"))
    quick = [by_shortcut(postil, event, f"quick {n}") for n, event in enumerate(questions(shop)[1:4])]
    shutil.rmtree(prepared.prepared_folder(Home(postil.home)))
    assert quick == [tell(postil, event, f"anew {n}") for n, event in enumerate(questions(shop)[1:4])]
