"""How the cost of syncing one change grows with the store.

    python tests/bench/sync_cost.py [SMALL LARGE]

Each step is a whole `postil` process with its git processes, on a bare repository on the same disk. The ratios are
of CPU time, which other work on the machine disturbs less than it does the clock.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

POSTIL = Path(sys.executable).with_name("postil")
CHANGES = 3


def main():
    small, large = map(int, sys.argv[1:] or (10, 10_000))
    few, many = measure(small), measure(large)
    for step in few:
        print(f"{step}: {many[step] / few[step]:.2f} times the CPU with {large:,} memories as with {small:,}")


def measure(count):
    with tempfile.TemporaryDirectory() as name:

        def cpu_s(home, *args):
            before = os.times()
            env = {**os.environ, "HOME": name, "XDG_CONFIG_HOME": name}
            subprocess.run(
                [POSTIL, "--home", home, *args], cwd=name, env=env, check=True, capture_output=True
            )
            after = os.times()
            return after.children_user + after.children_system - before.children_user - before.children_system

        notes = (
            {"name": f"note-{number}", "content": os.urandom(4).hex(" ") + " and so on" * 12 + f" {number}"}
            for number in range(count)
        )
        Path(name, "notes.jsonl").write_text("\n".join(map(json.dumps, notes)))
        subprocess.run(["git", "init", "-q", "--bare", Path(name, "remote.git")], check=True)
        cpu_s("a", "import", "notes.jsonl", "--keep-similar")
        first = {
            "the first push": cpu_s("a", "sync", "init", "remote.git", "--push"),
            "joining": cpu_s("b", "sync", "init", "remote.git"),
        }
        sent, received = [], []
        for number in range(CHANGES):
            cpu_s("a", "update", f"note-{number}", "--content", f"Changed {number}", "--keep-similar")
            sent.append(cpu_s("a", "sync", "--push"))
            received.append(cpu_s("b", "sync"))
    return {**first, "pushing one change": median(sent), "merging one change": median(received)}


if __name__ == "__main__":
    main()
