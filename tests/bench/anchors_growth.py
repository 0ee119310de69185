"""How the CPU time of `postil check` grows with ten times the input. Twelve times the time is the limit.

python -m tests.bench.anchors_growth
"""

import asyncio
import json
import os
import resource
import statistics
import sys
import tempfile
from pathlib import Path

from postil_core.api.table import hooks, operations
from postil_core.base.home import Home
from postil_core.code.files.file import Spot
from postil_core.code.files.trees import LiveTree
from postil_core.code.following.serialize_places import serialize_places
from postil_core.code.following.snapshot import anchor_at
from postil_core.engine.context import Context
from postil_core.engine.writing.drafts import draft
from postil_core.engine.writing.writer import writing
from postil_core.formats.shared_note import parse_note
from postil_core.store.store import Store
from tests.support.repos import Repo

LIMIT, RUNS = 12, 5


def renamed_functions(count, run):
    """The file in each run, and the spots that are noted in the first."""
    text = "".join(f"def step{run}_{n}(value):\n    return scale(value, {n})\n\n" for n in range(count))
    return "steps.py", text, lambda file: [Spot(file, definition) for definition in file.definitions]


def equal_rows(count, run):
    rows, middle = ["0,0,0\n"] * count, count // 2
    rows[middle - 1] = f"0,{run},0\n"
    return "rows.csv", "".join(rows), lambda file: [Spot(file, lines=(middle, middle))]


def edited_settings(count, run):
    text = "".join(f"job_{n}:\n  image: base\n  retries: {run + 3}\n  stage: test\n" for n in range(count))
    return "jobs.yml", text, lambda file: [Spot(file, lines=(4 * n + 3,) * 2) for n in range(count)]


def edited_rows(count, run):
    text = "# More\n" * run + "".join(f"limit_{n} = {n} times {run} in all\n" for n in range(count))
    return "limits.conf", text, lambda file: [Spot(file, lines=(n + 1,) * 2) for n in range(count)]


def edited_statements(count, run):
    text = "".join(
        f"def step_{n}(value):\n    value += {n}\n    return scale(value, {run})\n\n" for n in range(count)
    )
    return "steps.py", text, lambda file: [Spot(file, lines=(4 * n + 3,) * 2) for n in range(count)]


# Each with its smaller size, the state that it ends in, and whether its notes are shared.
CASES = [
    (renamed_functions, 150, "fresh", False),
    (equal_rows, 20_000, "changed", False),
    *((case, 20, "changed", True) for case in (edited_settings, edited_rows, edited_statements)),
]


def main():
    ratios = []
    for case, size, state, is_shared in CASES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HOME"] = folder
            small, large = asyncio.run(in_turns(Path(folder), case, (size, 10 * size), state, is_shared))
        ratios.append(round(large / small, 1))
        times = {size: round(small, 2), 10 * size: round(large, 2)}
        print(json.dumps({"case": case.__name__, "cpu_s": times, "ratio": ratios[-1]}))
    sys.exit(max(ratios) > LIMIT)


async def in_turns(folder, case, counts, state, is_shared):
    subjects = [(Repo.create(folder / f"repo-{n}"), Home(folder / f"store-{n}"), n, []) for n in counts]
    for repo, home, count, _ in subjects:
        path, text, spots = case(count, 0)
        repo.commit({path: text})
        await (share if is_shared else note)(repo, home, path, spots)
    for run in range(1, RUNS + 1):
        for repo, home, count, times in subjects:
            repo.write({path: case(count, run)[1]})
            store, started = Store(home), cpu_s()
            result = await operations()["check"].run(Context(store, hooks, repo.root), {})
            times.append(cpu_s() - started)
            await store.aclose()
            assert {anchor.state for anchor in result.anchors} == {state}
    return [statistics.median(times) for *_, times in subjects]


def cpu_s():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


async def note(repo, home, path, spots):
    store = Store(home)
    context = Context(store, hooks, repo.root)
    scope = (await context.project()).id
    with LiveTree(repo.root) as tree:
        memories = [
            draft(f"Note {n}", scope, "agent", name=f"note-{n}", anchors=[anchor_at(spot, tree.head)])
            for n, spot in enumerate(spots(tree.file(path)))
        ]
    async with writing(context) as writer:
        await writer.create(memories)
    await store.aclose()


async def share(repo, _home, path, spots):
    notes = {}
    with LiveTree(repo.root) as tree:
        for n, spot in enumerate(spots(tree.file(path))):
            places, seen = serialize_places(repo.root, {}, [anchor_at(spot, tree.head)])
            values = {"at": places, "seen": " ".join(seen)}
            notes[f".postil/notes/note-{n}.md"] = parse_note("").edited(values, f"Keep number {n} as it is.")
    repo.commit(notes)


if __name__ == "__main__":
    main()
