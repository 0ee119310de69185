"""Whether many writers, with kills among them, lose anything that was acknowledged.

    python -m tests.bench.many_writers [WRITERS SAVES]
    python -m tests.bench.many_writers --shared [WRITERS CHANGES KILLS]

Each writer is a real sidecar on one store, which saves until it has that many acknowledgements. One save in 50 is
pinned, and so rewrites MEMORY.md. Each writer is killed three times, at a random moment of a save, and started again.

With --shared, two sidecars and the rest as MCP servers change 64 shared notes of one work tree, half of them through a
second store. CHANGES and KILLS are those of all together. Most changes read a note and add a line to it with
`expectedRev`, so that a lost update shows as a missing line. The rest overwrite a note blindly, or retire and restore
one, and must then be in its history.
"""

import os
import random
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

from tests.support.cli import POSTIL, Postil
from tests.support.notes import distinct_note
from tests.support.repos import Repo
from tests.support.wire import Wire

KILLS = 3
PINNED_EVERY = 50
EDITORS = 2
APPENDED_TO = [f"log-{number}" for number in range(48)]
OVERWRITTEN = [f"note-{number}" for number in range(16)]


def main():
    writers, saves = map(int, sys.argv[1:] or (16, 1000))
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(HOME=name, XDG_CONFIG_HOME=name)
        postil, began = Postil(Path(name, "store"), Path(name)), time.monotonic()
        with ThreadPoolExecutor(writers) as pool:
            written = list(pool.map(lambda number: write(postil, number, saves), range(writers)))
        took_s = time.monotonic() - began
        acknowledged = {text: method for each in written for text, method in each.items()}
        postil("edit")
        exported, summary = postil.run("export").out, postil.summary.read_text()
        stored = {line.partition('"content": "')[2].partition('"')[0] for line in exported.splitlines()}
        sample = random.Random(0).sample(sorted(acknowledged), min(100, len(acknowledged)))
        faults = {
            "lost": len(acknowledged.keys() - stored),
            "missing from MEMORY.md": sum(m == "add" and t not in summary for t, m in acknowledged.items()),
            "of a sample not found by query": sum(
                text not in postil.contents("query", text) for text in sample
            ),
            "failed checks of doctor": int(not postil.run("--json", "doctor").json["ok"]),
        }
    print(f"{len(acknowledged):,} saves acknowledged in {took_s:.0f} s, with {writers * KILLS} kills")
    print(
        f"{len(stored - acknowledged.keys())} more were stored by a writer that was killed before it answered"
    )
    print(", ".join(f"{number} {fault}" for fault, number in faults.items()))
    sys.exit(any(faults.values()))


def write(postil, number, saves):
    """Each text that was acknowledged, with the method that saved it."""
    chance, keys, acknowledged = random.Random(number), count(), {}

    def save(wire):
        text = distinct_note(f"{number} {next(keys)}")
        method = "add" if chance.randrange(PINNED_EVERY) == 0 else "save"
        result = wire.request(f"memory/{method}", {"text" if method == "add" else "content": text})
        assert result["status"] == "saved", result
        acknowledged[text] = method

    for goal in [*sorted(chance.sample(range(saves // 2), KILLS)), saves]:
        wire = Wire.lsp([POSTIL, "lsp"], postil.cwd, env=postil.env())
        with suppress(BrokenPipeError), wire:
            while len(acknowledged) < goal:
                save(wire)
            if goal < saves:
                threading.Timer(chance.uniform(0, 0.2), wire.process.kill).start()
                until_killed(wire, save)
    return acknowledged


def main_shared():
    writers, changes, kills = map(int, sys.argv[2:] or (16, 4000, 100))
    with tempfile.TemporaryDirectory() as name:
        os.environ.update(HOME=name, XDG_CONFIG_HOME=name)
        repo = Repo.create(Path(name, "shop"))
        repo.commit({f".postil/notes/{note}.md": distinct_note(note) for note in APPENDED_TO + OVERWRITTEN})
        stores, began = [Postil(Path(name, store), repo.root) for store in ("one", "two")], time.monotonic()
        for postil in stores:
            postil("add", "Amounts are cents")

        def work(number):
            own_changes, own_kills = (len(range(number, total, writers)) for total in (changes, kills))
            return change_shared(stores[number % 2], number, own_changes, own_kills)

        with ThreadPoolExecutor(writers) as pool:
            acknowledged = [change for each in pool.map(work, range(writers)) for change in each]
        took_s = time.monotonic() - began
        kept = {note: stores[0]("get", note)["content"].split("\n") for note in APPENDED_TO}
        for note in OVERWRITTEN:
            kept[note] = [
                each["content"] for postil in stores for each in postil("history", note)["revisions"]
            ]
        faults = {
            "lost": sum(text not in kept[note] for note, text in acknowledged),
            "stray files": len(repo.git("ls-files", "--others").splitlines()),
            "failed checks of doctor": sum(
                not postil.run("--json", "doctor").json["ok"] for postil in stores
            ),
        }
    print(f"{len(acknowledged):,} changes acknowledged in {took_s:.0f} s, with {kills} kills")
    print(", ".join(f"{number} {fault}" for fault, number in faults.items()))
    sys.exit(any(faults.values()))


def change_shared(postil, number, changes, kills):
    """Each change that was acknowledged, as a note's name and a text that it must have kept."""
    chance, keys, acknowledged = random.Random(number), count(), []
    is_editor = number < EDITORS

    def ask(wire, method, **params):
        """None if another writer came first."""
        if is_editor:
            reply = wire.reply_to(f"memory/{method}", params)
            result = reply.get("result") or {"error": reply["error"]["data"]}
        else:
            call = {"name": f"memory_{method}", "arguments": params}
            result = wire.request("tools/call", call)["structuredContent"]
        assert "error" not in result or result["error"]["code"] in ("conflict", "memory_not_found"), result
        return None if "error" in result else result

    def change(wire):
        text, overwrites = (
            distinct_note(f"{number} {next(keys)}"),
            chance.random() < (0.8 if is_editor else 0.3),
        )
        name = chance.choice(OVERWRITTEN if overwrites else APPENDED_TO)
        if not overwrites:
            read = ask(wire, "get", name=name)
            content = f"{read['content']}\n{text}"
            done = ask(wire, "update", name=name, content=content, expectedRev=read["rev"], keepSimilar=True)
        elif not is_editor:
            done = ask(wire, "update", name=name, content=text)
        elif chance.random() < 0.5:
            done = ask(wire, "save", name=name, content=text, shared=True, force=True)
        else:
            read = ask(wire, "get", name=name)
            text, done = (
                read and read["content"],
                read and ask(wire, "retire", name=name, expectedRev=read["rev"]),
            )
            ask(wire, "restore", name=name)
        if done:
            assert done["status"] in ("saved", "updated", "retired"), done
            acknowledged.append((name, text))

    for goal in [*sorted(chance.sample(range(changes * 3 // 4), kills)), changes]:
        start, door = (Wire.lsp, "lsp") if is_editor else (Wire.mcp, "mcp")
        wire = start([POSTIL, door], postil.cwd, env=postil.env())
        with suppress(BrokenPipeError), wire:
            change(wire)
            while len(acknowledged) < goal:
                change(wire)
            if goal < changes:
                threading.Timer(chance.uniform(0, 1), wire.process.kill).start()
                until_killed(wire, change)
    return acknowledged


def until_killed(wire, save):
    try:
        while True:
            save(wire)
    except (BrokenPipeError, ValueError):
        return
    except AssertionError as error:
        if "The server ended" not in str(error):
            raise


if __name__ == "__main__":
    main_shared() if "--shared" in sys.argv else main()
