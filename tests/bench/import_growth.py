"""How import and export grow with the number of memories.

    python tests/bench/import_growth.py [SMALL LARGE]

Each step is a whole `postil` process on a fresh store, with every gate on. The notes are made up: 8 to 30 words
drawn by Zipf's law from 20,000, and every tenth names a function of a repository of 200 files. The ratios are of
CPU time, which other work on the machine disturbs less than it does the clock.
"""

import json
import os
import random
import string
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

POSTIL = Path(sys.executable).with_name("postil")
STEPS = {
    "import": ["--home", "first", "import", "notes.jsonl"],
    "import again": ["--home", "first", "import", "notes.jsonl"],
    "export": ["--home", "first", "export", "export.jsonl"],
    "import the export": ["--home", "second", "import", "export.jsonl"],
}


def main():
    small, large = map(int, sys.argv[1:] or (10_000, 100_000))
    few, many = measure(small), measure(large)
    for step in STEPS:
        print(f"{step}: {many[step] / few[step]:.1f} times the CPU for {large / small:g} times the memories")


def measure(count):
    cpu_s = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_repository(folder / "shop")
        (folder / "notes.jsonl").write_text(
            "".join(json.dumps({"content": note}) + "\n" for note in notes(count))
        )
        for step, words in STEPS.items():
            arguments = [
                str(folder / word) if word in ("first", "second") or "." in word else word for word in words
            ]
            started, used = time.monotonic(), children_cpu_s()
            done = subprocess.run(
                [POSTIL, "--json", *arguments],
                cwd=folder / "shop",
                env={**os.environ, "HOME": name},
                check=True,
                capture_output=True,
            )
            cpu_s[step], result = children_cpu_s() - used, json.loads(done.stdout)
            outcome = (
                {key: n for key, n in result["counts"].items() if n}
                if "counts" in result
                else result["memories"]
            )
            print(
                f"{count:,} {step}: {cpu_s[step]:.1f} s CPU, {time.monotonic() - started:.1f} s, {outcome}",
                flush=True,
            )
    return cpu_s


def children_cpu_s():
    times = os.times()
    return times.children_user + times.children_system


def make_repository(root):
    root.mkdir()
    for file in range(200):
        functions = (
            f"def step_{file}_{number}(value):\n    return value + {number}\n" for number in range(10)
        )
        (root / f"part_{file}.py").write_text("\n\n".join(functions))
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)


def notes(count):
    chance = random.Random(1)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 9))) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(count):
        text = " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(8, 30)))
        yield text if number % 10 else f"`step_{chance.randrange(200)}_{chance.randrange(10)}` {text}"


if __name__ == "__main__":
    main()
