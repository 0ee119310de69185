"""Real watchers: as processes of their own, and hosted by sidecars."""

import json
import subprocess
import sys

import psutil
import pytest

from tests.support.cli import DEADLINE_S, POSTIL
from tests.support.waiting import eventually
from tests.support.watching import BROKEN, CART, ERROR, FIXED, WITHOUT_FILE_EVENTS, Shop, Watcher


@pytest.fixture
def program():
    """These tests look at the sidecar's children."""
    return POSTIL


@pytest.fixture
def shop(repo, postil):
    return Shop.create(repo, postil)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "watcher.log"


def idle_decision(shop, reason, files=None):
    """Only a watcher that heard of an edit by itself makes one."""
    return eventually(
        lambda: [
            each
            for each in shop.decisions()
            if (each["trigger"], each["reason"]) == ("idle", reason) and files in (None, each["files"])
        ]
    )[-1]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_edit_red_fix_green_flush_and_the_memory_shows_on_hover(shop, postil, log, sidecar):
    pytest_x = ("run", "--", sys.executable, "-B", "-m", "pytest", "-x", "-p", "no:cacheprovider")
    plain = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    shop.repo.commit(
        {"test_cart.py": "from cart import Cart\ndef test_total():\n    assert Cart().total([3]) == 3\n"}
    )
    with Watcher(postil, log, "--mode", "auto") as watcher:
        watcher.says("Watching")
        shop.edit(BROKEN)
        assert postil.process(*pytest_x, env=plain).status == 1
        shop.edit(FIXED)
        assert postil.process(*pytest_x, env=plain).status == 0
        assert "1 saved" in postil.run("watch", "flush").out
        shop.edit(FIXED.replace("len(prices)", "len(set(prices))"))
        assert postil.process(*pytest_x, env=plain).status == 0
        shop.flush()
        assert "Changed Cart.count in cart.py" in postil.run("activity").out and len(shop.memories()) == 1
        watcher.process.terminate()
        assert watcher.process.wait(DEADLINE_S) == 0
    uri = sidecar.open(shop.repo.root / "cart.py")
    assert ERROR in str(eventually(lambda: sidecar.hover(uri, 5, 10)))
    assert not sidecar.hover(uri, 8, 10)
    assert shop.repo.git("status", "--short", "--ignored") == "M cart.py"


def test_a_formatter_a_branch_switch_and_a_flood_of_ignored_files_leave_no_memory(shop, postil, log):
    repo = shop.repo
    repo.commit({"cart.py": CART.replace("sum(prices)", "sum( prices )") + "NAME='cart';VAT=(2)"})
    repo.git("checkout", "-qb", "theirs")
    repo.commit({"cart.py": FIXED}, "Round last\n\nWe round after summing because the tax office does.")
    repo.git("checkout", "-q", "main")
    shop.configure("idle_s = 0.5")
    with Watcher(postil, log, "--mode", "auto") as watcher:
        watcher.says("Watching")
        subprocess.run([sys.executable, "-m", "ruff", "format", "--no-cache"], cwd=repo.root, check=True)
        idle_decision(shop, "whitespace_only")
        shop.test()
        repo.git("checkout", "-qf", "theirs")
        shop.test()
        shop.flush()
        repo.write({f"output/{number // 100}/{number}.py": "A = 1" for number in range(10_000)})
        shop.test()
        eventually(lambda: shop.flush()["reason"] == "ignored_only")
    assert {each["outcome"] for each in shop.decisions()} == {"skipped"}
    assert shop.memories() == postil("activity")["events"] == []


def test_it_hears_of_new_folders_and_of_commits_and_outlasts_bad_settings(shop, postil, log):
    shop.configure("idle_s = 0.5")
    with Watcher(postil, log) as watcher:
        watcher.says("in suggest mode")
        shop.repo.write({"new/deep/a.py": "A = 1\n"})
        idle_decision(shop, "untested_changes", ["new/deep/a.py"])
        shop.repo.write({"new/deep/b.py": "B = 1\n"})
        idle_decision(shop, "untested_changes", ["new/deep/a.py", "new/deep/b.py"])
        shop.repo.write({".postil.toml": "[paths"})
        watcher.says(".postil.toml cannot be used")
        (shop.repo.root / ".postil.toml").unlink()
        shop.repo.commit(message="Add two\n\nThey are constants because nothing may change them.")
        assert idle_decision(shop, "durable_note")["outcome"] == "suggested"


def test_one_watcher_at_a_time_and_the_next_takes_over_the_window(shop, postil, log, tmp_path):
    with Watcher(postil, log) as first:
        first.says("Watching")
        shop.edit(BROKEN)
        shop.test(1)
        with Watcher(postil, tmp_path / "second.log", "--mode", "auto") as second:
            second.says("takes over")
            before = shop.status()
            assert (before["pid"], before["mode"]) == (first.process.pid, "suggest")
            first.process.kill()
            second.says("in auto mode")
            assert (shop.status()["pid"], shop.status()["window"]) == (second.process.pid, before["window"])
            shop.edit(FIXED)
            shop.test()
            assert shop.decisions()[-1]["outcome"] == "persisted"
    assert not shop.status()["running"]


def test_out_of_file_watches_it_says_so_and_polls(shop, postil, log):
    shop.configure("idle_s = 0.5")
    with Watcher(postil, log, command=WITHOUT_FILE_EVENTS) as watcher:
        watcher.says("(OS file watch limit reached.), so polling")
        eventually(lambda: shop.status()["polling"])
        shop.edit(FIXED)
        idle_decision(shop, "untested_changes")
        assert "is polling" in json.dumps(postil.run("--json", "doctor").json)


def test_sidecars_host_one_watcher_follow_the_mode_and_leave_no_child(shop, start_sidecar):
    shop.configure("idle_s = 0.5")
    sidecars = {
        each.process.pid: each for each in (start_sidecar().initialize(shop.repo.root) for _ in range(2))
    }
    some = next(iter(sidecars.values()))
    assert some.request("memory/watch/mode") == {"mode": "off"} and not shop.status()["running"]

    assert some.request("memory/watch/mode", {"mode": "suggest"}) == {"mode": "suggest"}
    first = psutil.Process(eventually(lambda: shop.status()["pid"]))
    sidecars.pop(first.ppid()).process.kill()
    eventually(lambda: has_ended(first))
    second = psutil.Process(eventually(lambda: (pid := shop.status()["pid"]) != first.pid and pid))
    other = sidecars[second.ppid()]

    other.request("memory/watch/mode", {"mode": "auto"})
    shop.edit(FIXED)
    other.request("memory/watch/note", {"text": "Round last"})
    assert idle_decision(shop, "durable_note")["outcome"] == "persisted"

    other.request("memory/watch/mode", {"mode": "off"})
    eventually(lambda: has_ended(second))


def test_hover_answers_while_the_hosted_watcher_is_stuck(shop, postil, sidecar):
    postil("add", "`total` is in cents")
    postil("watch", "mode", "auto")
    watcher = psutil.Process(eventually(lambda: shop.status()["pid"]))
    watcher.suspend()
    try:
        uri = sidecar.open(shop.repo.root / "cart.py")
        assert "cents" in str(sidecar.hover(uri, 5, 10))
    finally:
        watcher.resume()
    sidecar.close()
    eventually(lambda: has_ended(watcher))
