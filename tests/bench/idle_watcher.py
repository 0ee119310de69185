"""What an idle watcher costs beside many ignored files, as a share of one core.

    python -m tests.bench.idle_watcher [--ignored 50000] [--seconds 60]

It counts the CPU time of the watcher and of every process that it starts, and fails at 0.5% or more.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.support.cli import Postil
from tests.support.repos import Repo
from tests.support.watching import CART, FIXED, WITHOUT_FILE_EVENTS, Shop, Watcher

TARGET = 0.005
SOURCE_FILES = 1000
SETTLE_S = 10


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--ignored", type=int, default=50_000)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ.update(HOME=scratch, XDG_CONFIG_HOME=scratch)
        repo = Repo.create(folder / "shop")
        repo.write({f"src/{number // 10}/{number}.py": CART for number in range(SOURCE_FILES)})
        shop = Shop.create(repo, Postil(folder / "store", repo.root))
        repo.write({f"output/{number // 10}/{number}.js": "1" for number in range(options.ignored)})
        shop.edit(FIXED)
        with (
            Watcher(shop.postil, folder / "events.log") as listening,
            Watcher(
                Postil(folder / "other", repo.root), folder / "polling.log", command=WITHOUT_FILE_EVENTS
            ) as polling,
        ):
            watchers = {"file events": listening.says("Watching"), "polling": polling.says("polling")}
            shares = measure(
                {name: psutil.Process(each.process.pid) for name, each in watchers.items()}, options.seconds
            )
    return 0 if shares["file events"] < TARGET else 1


def measure(processes, seconds):
    time.sleep(SETTLE_S)
    started, before = time.monotonic(), {name: cpu_s(process) for name, process in processes.items()}
    time.sleep(seconds)
    elapsed_s = time.monotonic() - started
    shares = {name: (cpu_s(process) - before[name]) / elapsed_s for name, process in processes.items()}
    for name, process in processes.items():
        print(f"{name}: {shares[name]:.2%} of a core, {process.memory_info().rss / 1e6:.0f} MB resident")
    return shares


def cpu_s(process):
    times = process.cpu_times()
    return times.user + times.system + times.children_user + times.children_system


if __name__ == "__main__":
    sys.exit(main())
