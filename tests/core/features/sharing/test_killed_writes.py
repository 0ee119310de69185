"""A write to a shared note that is killed at any step leaves the old state or the new, and can be run again."""

import shutil
from itertools import count

import pytest

OLD, NEW = "Amounts are whole cents", "Prices carry their currency"
SHARED = ["save", "--shared", "--name", "bank", "--content", OLD]
OWN = ["save", "--name", "bank", "--content", OLD]


def each_kill(killed, postil, command):
    """Yields after the kill at each step in turn, always from the state that there is now."""
    folders = {folder: folder.with_name(f"{folder.name} as it was") for folder in (postil.home, postil.cwd)}
    postil.home.mkdir(exist_ok=True)
    for folder, copy in folders.items():
        shutil.copytree(folder, copy)
    for step in count():
        if not killed(postil, step, *command):
            assert step >= 2
            return
        yield
        for folder, copy in folders.items():
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)


def notes(postil):
    return [(card["origin"], card["name"], card["content"]) for card in postil("list")["results"]]


def what_git_would_add(repo):
    return repo.git("ls-files", "--others").splitlines()


@pytest.mark.parametrize(
    ("before", "command", "after"),
    [
        ([], SHARED, [("shared", "bank", OLD)]),
        ([SHARED], ["update", "bank", "--content", NEW], [("shared", "bank", NEW)]),
        ([SHARED], ["retire", "bank"], []),
        ([SHARED, ["retire", "bank"]], ["restore", "bank"], [("shared", "bank", OLD)]),
        ([SHARED], ["supersede", "bank", "--new-name", "till", "--content", NEW], [("shared", "till", NEW)]),
        ([OWN], ["share", "bank"], [("shared", "bank", OLD)]),
        ([SHARED], ["unshare", "bank"], [("store", "bank", OLD)]),
    ],
    ids=["save", "update", "retire", "restore", "supersede", "share", "unshare"],
)
def test_a_kill_at_any_step(killed, postil, repo, before, command, after):
    for each in before:
        rev = postil(*each)["rev"]
    if command[0] == "supersede":
        command = [*command, "--expected-rev", rev]
    texts = [{text for *_, text in state} for state in (notes(postil), after)]
    for _ in each_kill(killed, postil, command):
        now = notes(postil)
        assert {text for *_, text in now} in texts
        assert what_git_would_add(repo) == [f".postil/notes/{n}.md" for o, n, _ in now if o == "shared"]
        if now != after:
            postil(*command, person=True)
            assert notes(postil) == after
            assert list(repo.root.rglob("*.tmp")) == []
        assert postil("history", "bank")["revisions"][-1]["content"] == OLD
    if command[0] == "supersede":
        postil("restore", "bank")
        assert postil("get", "bank")["content"] == OLD


@pytest.mark.parametrize("git_came", ["before", "after"])
def test_a_purge_finds_what_a_killed_share_left(killed, postil, repo, git_came):
    if git_came == "after":
        shutil.rmtree(repo.root / ".git")
    postil(*OWN)
    assert killed(postil, 2, "share", "bank")
    (left,) = [file for file in repo.root.rglob("*") if file.is_file() and OLD.encode() in file.read_bytes()]
    if git_came == "after":
        repo.git("init", "-q")
    assert [path for path in what_git_would_add(repo) if path != "README.md"] == []
    assert postil("purge", "bank")["remaining"] == []
    assert (left.exists(), list(postil.home.glob("kept/*"))) == (False, [])


@pytest.mark.parametrize("command", [["purge", "bank"], ["add", "--shared", NEW]], ids=["purge", "write"])
def test_what_a_killed_0_2_0_left_among_the_notes_is_removed(postil, repo, command):
    postil(*OWN)
    repo.write({".postil/notes/.bank.md.0a1b2c3d.tmp": OLD, ".postil/notes/.mine.tmp": "Not Postil's"})
    postil(*command)
    assert [file.name for file in repo.root.rglob("*.tmp")] == [".mine.tmp"]


def test_a_killed_purge_can_be_run_again(killed, postil):
    for command in (SHARED, ["update", "bank", "--content", NEW], ["retire", "bank"]):
        postil(*command)
    for _ in each_kill(killed, postil, ["purge", "bank"]):
        postil.run("--user-confirmed", "purge", "bank")
        assert postil.files_holding(OLD) + postil.files_holding(NEW) == []
