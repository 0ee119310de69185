"""Times `postil check` on 1,000 anchors, as the repository and the number of changed files grow.

python -m tests.bench.anchors_scale
"""

import asyncio
import json
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from postil_core.api.table import hooks, operations
from postil_core.base.home import Home
from postil_core.code.files.file import Spot
from postil_core.code.files.trees import LiveTree
from postil_core.code.following.snapshot import anchor_at
from postil_core.engine.context import Context
from postil_core.engine.writing.drafts import draft
from postil_core.engine.writing.writer import writing
from postil_core.store.store import Store
from tests.support.repos import Repo

ANCHORS, SIZES, RUNS = 1000, (1000, 5000), 3


def main():
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HOME"] = folder
            print(json.dumps({"files": size, **asyncio.run(measure(Path(folder), size))}))


def module(number):
    chance = random.Random(number)

    def call():
        return f"step_{chance.randrange(5000)}(value, limit_{chance.randrange(5000)})"

    bodies = ("".join(f"    value = {call()}\n" for _ in range(8)) for _ in range(10))
    return "\n".join(
        f"def task_{number}_{n}(value):\n{body}    return value\n" for n, body in enumerate(bodies)
    )


def path_of(number):
    return f"package_{number // 50}/module_{number}.py"


async def measure(folder, size):
    repo, home = Repo.create(folder / "repo"), Home(folder / "store")
    repo.commit({path_of(number): module(number) for number in range(size)})
    await save_anchors(repo, home)

    async def check_ms():
        """With a store opened anew, as a command has."""
        store, started = Store(home), time.perf_counter()
        result = await operations()["check"].run(Context(store, hooks, repo.root), {})
        elapsed = time.perf_counter() - started
        await store.aclose()
        assert [anchor.state for anchor in result.anchors] == ["fresh"] * ANCHORS
        return 1000 * elapsed

    async def after_renaming(count):
        times = []
        for run in range(RUNS):
            repo.write({path_of(n): module(n).replace(f"task_{n}_0", f"job_{run}_{n}") for n in range(count)})
            times.append(await check_ms())
        return round(statistics.median(times))

    first = round(await check_ms())
    return {
        "first_ms": first,
        **{f"{count}_changed_ms": await after_renaming(count) for count in (0, 10, 100)},
    }


async def save_anchors(repo, home):
    store = Store(home)
    context = Context(store, hooks, repo.root)
    scope, memories = (await context.project()).id, []
    with LiveTree(repo.root) as tree:
        for number in range(ANCHORS):
            file = tree.file(path_of(number))
            anchors = [anchor_at(Spot(file, file.definitions[0]), tree.head)]
            memories.append(draft(f"Note {number}", scope, "agent", name=f"note-{number}", anchors=anchors))
    async with writing(context) as writer:
        await writer.create(memories)
    await store.aclose()


if __name__ == "__main__":
    main()
