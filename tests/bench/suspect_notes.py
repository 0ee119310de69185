"""How many notes that have become false raise an alarm, and how many that still hold.

    python -m tests.bench.suspect_notes CASES CLONES [--only NAME...] [--show]

CASES is a folder of JSONL files. A row has `repo` (owner/name), the commits `before` and `after`, a `path` and a
`line` at `before`, a `note`, and its `label` at `after`: true, false, or unclear, which is left out. With
`last_line` the note is on lines, and with no `line` on the file. CLONES holds a clone of each, as owner+name.
Every note is saved at `before` and checked at `after`. Suspect or detached is an alarm.
"""

import argparse
import asyncio
import json
import os
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from postil_core.api.table import hooks, operations
from postil_core.base.home import Home
from postil_core.engine.context import Context
from postil_core.store.store import Store


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--only", nargs="+", default=[], help="repositories, by the name after the slash")
    parser.add_argument("--show", action="store_true", help="print each miss and each false alarm")
    options = parser.parse_args()

    groups = defaultdict(list)
    for file in sorted(options.cases.glob("*.jsonl")):
        for case in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            is_wanted = not options.only or case["repo"].partition("/")[2] in options.only
            if is_wanted and case["label"] != "unclear":
                groups[case["repo"], case["before"], case["after"]].append(case)
    if not groups:
        parser.error("there are no such cases in that folder")
    total = Counter()
    for (repo, before, after), cases in groups.items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["HOME"] = folder
            clone = options.clones.resolve() / repo.replace("/", "+")
            checked = asyncio.run(replay(Path(folder), clone, before, after, cases))
        counts = Counter()
        for case, anchor in zip(cases, checked, strict=True):
            counts[case["label"], anchor.is_alarm] += 1
            if options.show and anchor.is_alarm == (case["label"] == "true"):
                print(f"  {case['label']}, {anchor.verdict} {anchor.reasons}: {case['note']}")
        print(f"{repo}: {rates(counts)}")
        total += counts
    print(f"all: {rates(total)}")


async def replay(folder, clone, before, after, cases):
    """The anchor of each case, as `check` gives it."""
    root, found = folder / "repo", defaultdict(list)
    subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", clone, root], check=True)
    subprocess.run(["git", "checkout", "-q", "--detach", before], cwd=root, check=True)
    store = Store(Home(folder / "store"))

    async def run(operation, **request):
        return await operations()[operation].run(Context(store, hooks, root), request)

    try:
        for number, case in enumerate(cases):
            lines = "-".join(str(case[key]) for key in ("line", "last_line") if case.get(key))
            place = f"{case['path']}:{lines}" if lines else case["path"]
            await run("save", name=f"note-{number}", content=case["note"], at=place, keep_similar=True)
        await asyncio.to_thread(subprocess.run, ["git", "checkout", "-q", after], cwd=root, check=True)
        for anchor in (await run("check")).anchors:
            found[anchor.name].append(anchor)
    finally:
        await store.aclose()
    # A name in backticks is an anchor too, and an alarm on any of them is an alarm on the note.
    return [max(found[f"note-{number}"], key=lambda each: each.is_alarm) for number in range(len(cases))]


def rates(counts):
    def rate(label):
        cases = counts[label, True] + counts[label, False]
        return f"{counts[label, True]} of {cases} {label} notes ({counts[label, True] / (cases or 1):.0%})"

    return f"alarms on {rate('false')} and on {rate('true')}"


if __name__ == "__main__":
    main()
