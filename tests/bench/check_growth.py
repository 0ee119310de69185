"""How a cold `check --diff` grows with the repository and with the change: python -m tests.bench.check_growth"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from tests.bench.table import HEAD, in_turn, report
from tests.support.cli import POSTIL
from tests.support.repos import Repo

NOTES, RULES, ROUNDS = 200, 50, 3


def path_of(number):
    return f"src/part_{number // 100}/module_{number}.py"


def code_of(number, factor=2):
    return "".join(
        f"def {verb}_item_{number}(order):\n"
        f"    rows = load_{verb}(order, {number})\n    return scale(rows, {factor})\n\n\n"
        for verb in ("price", "weigh", "label")
    )


class Branch:
    """It edits the first files. The notes and the rules of AGENTS.md are on every tenth of the first 2,000."""

    def __init__(self, folder, files, changed):
        self.repo, self.home = Repo.create(folder / "repo"), folder / "store"
        noted = range(0, 10 * NOTES, 10)
        rules = "".join(f"- Never cache what `weigh_item_{n}` returns.\n" for n in noted[:RULES])
        self.repo.commit({path_of(n): code_of(n) for n in range(files)} | {"AGENTS.md": rules})
        note = "---\nat: {}::price_item_{}\n---\nIt must call `scale`, for order {}.\n"
        self.repo.commit({f".postil/notes/n{n}.md": note.format(path_of(n), n, n) for n in noted})
        self.repo.git("checkout", "-q", "-b", "work")
        self.repo.commit({path_of(n): code_of(n, factor=3) for n in range(changed)})
        self.expected = sum(n < changed for n in [*noted, *noted[:RULES]])

    def check(self):
        shutil.rmtree(self.home, ignore_errors=True)
        command = [POSTIL, "--home", self.home, "--json", "check", "--diff", "main"]
        env = os.environ | {"XDG_CONFIG_HOME": str(self.home)}
        done = subprocess.run(command, cwd=self.repo.root, env=env, capture_output=True, check=True)
        assert len(json.loads(done.stdout)["findings"]) == self.expected


def main():
    with tempfile.TemporaryDirectory() as scratch:
        sizes = [(5_000, 500), (50_000, 500), (50_000, 5_000)]
        branches = [Branch(Path(scratch, str(number)), *size) for number, size in enumerate(sizes)]
        small, large, wide = map(median, in_turn([branch.check for branch in branches], ROUNDS))
    print(HEAD)
    report("a change of 500 files among 50,000, against among 5,000", large, small, 2)
    report("a change of 5,000 files among 50,000, against one of 500", wide, large, 10)


if __name__ == "__main__":
    main()
