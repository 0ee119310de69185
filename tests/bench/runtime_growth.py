"""What work trees and branches that are gone leave under `runtime/`.

    python -m tests.bench.runtime_growth [WORK_TREES SWITCHES]

The repository has 200 shared notes on 40 files, and an AGENTS.md of 200 rules. Each work tree and each branch is
used as an agent's session uses it. Each branch rewords a quarter of the notes and rules, and is deleted afterwards.
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.agent_events import tell, was_read
from tests.support.cli import Postil
from tests.support.notes import distinct_note
from tests.support.repos import Repo

FILES, NOTES = 40, 200


def main():
    trees, switches = map(int, sys.argv[1:] or (20, 60))
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(HOME=name, XDG_CONFIG_HOME=name)
        repo = Repo.create(Path(name, "shop"))
        code = "".join(
            f"def step_{n}(cart):\n    return cart.total + {n}\n\n\n" for n in range(NOTES // FILES)
        )
        repo.commit({f"shop/part_{n}.py": code for n in range(FILES)} | notes_and_rules("main"))
        postil = Postil(Path(name, "store"), repo.root)
        postil("add", "Amounts are cents")
        before = use(postil)
        print(f"One work tree: {before.total() / 1000:,.0f} kB")
        for number in range(trees):
            repo.git("worktree", "add", "-q", "--detach", tree := Path(name, f"tree {number}"))
            use(postil.at(tree))
            repo.git("worktree", "remove", tree)
        report(f"{trees} work trees", before, before := use(postil))
        for number in range(switches // 2):
            repo.git("checkout", "-q", "-b", "work")
            repo.commit(notes_and_rules(number))
            use(postil)
            repo.git("checkout", "-q", "main")
            repo.git("branch", "-q", "-D", "work")
            after = use(postil)
        report(f"{switches} branch switches", before, after)


def notes_and_rules(branch):
    texts = [distinct_note((n, branch if n % 4 == 0 else "")) for n in range(NOTES)]
    notes = {
        f".postil/notes/{text.split()[0]}.md": f"---\nat: shop/part_{n % FILES}.py::step_{n // FILES}\n---\n{text}\n"
        for n, text in enumerate(texts)
    }
    return notes | {"AGENTS.md": "".join(f"- Never {text}\n" for text in texts)}


def use(postil):
    """Gives the bytes in each kind of folder afterwards."""
    tell(postil, {"hook_event_name": "SessionStart"})
    tell(postil, was_read(postil.cwd / "shop/part_0.py"))
    for command in (["check"], ["query", "never total"], ["repo", "index"]):
        postil(*command)
    sizes, runtime = Counter(), postil.home / "runtime"
    for file in filter(Path.is_file, runtime.rglob("*")):
        parts = file.relative_to(runtime).parts
        sizes[parts[len(parts) > 2]] += file.stat().st_size
    return sizes


def report(what, before, after):
    parts = ", ".join(f"{kind} {size / 1000:,.0f}" for kind, size in (after - before).most_common(4))
    print(f"{what}: {(after.total() - before.total()) / 1000:+,.0f} kB ({parts})")


if __name__ == "__main__":
    main()
