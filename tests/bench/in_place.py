"""The speed of reading in place, as ratios from one run.

python -m tests.bench.in_place [--documents REPOSITORY | --growth]
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from postil_core.code.files.trees import LiveTree
from postil_core.code.following.marks import mark_of
from postil_core.code.following.written import spots_named
from postil_core.formats.shared_note import parse_note
from postil_core.model.marks import seen_words
from postil_core.model.place import split_place
from tests.bench.subject import Subject, seconds
from tests.support.cli import POSTIL, Postil
from tests.support.documents import REPEATING
from tests.support.repos import Repo
from tests.support.wire import Wire


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--documents", type=Path, help="A clone that has instruction files.")
    parser.add_argument("--growth", action="store_true", help="Documents that repeat much in each item.")
    options = parser.parse_args()
    print("| What | Read in place | Against | Ratio | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        if options.growth:
            measure_growth(Path(scratch))
        elif options.documents:
            measure_documents(options.documents.resolve(), Path(scratch))
        else:
            measure_notes(Path(scratch), options.size)


def share_all(subject):
    """Writes each memory as a shared note, with the marks that `share` would give it."""
    folder = subject.root / ".postil/notes"
    folder.mkdir(parents=True)
    rows = map(json.loads, (subject.folder / "memories.jsonl").read_text().splitlines())
    with LiveTree(subject.root) as tree:
        for number, memory in enumerate(rows):
            at = memory.get("at")
            seen = at and " ".join(seen_words({at: mark_of(spots_named(tree, split_place(at))[0])}))
            values = {"at": at, "tags": memory["tags"], "seen": seen}
            (folder / f"note-{number}.md").write_text(parse_note("").edited(values, memory["content"]))


def measure_notes(folder, size):
    stored, team, small = (
        Subject(folder / name, n) for name, n in (("a", size), ("b", size), ("c", size // 10))
    )
    stored.run("import", stored.folder / "memories.jsonl", "--keep-similar")
    for subject in (team, small):
        share_all(subject)
        Repo(subject.root).commit()
    for subject in (stored, team, small):
        subject.run("check")
        subject.run("query", subject.question())
    editors = [team.editor(), stored.editor()]
    for editor in editors:
        while not editor.hit():
            time.sleep(0.1)
    time.sleep(3)
    compare(f"hover p50, {size:,} notes, against a store", [e.hit for e in editors], 400, "1.5")
    asking = [
        lambda e=e, s=s: e.wire.request("memory/query", {"text": s.question()})
        for e, s in zip(editors, (team, stored), strict=True)
    ]
    compare("query p50, the same", asking, 200, "1.5")
    for editor in editors:
        editor.wire.close()

    def after_a_pull(count):
        notes = {
            f".postil/notes/note-{number}.md": f"{team.corpus.note()}\n"
            for number in range(1, 10 * count, 10)
        }
        Repo(team.root).commit(notes)
        return seconds(lambda: team.run("query", "anything"))

    row(
        "a command after a pull of 10 notes, against none",
        *medians([lambda: after_a_pull(10), lambda: after_a_pull(0)], 3),
        "",
    )

    def cold_check(subject):
        shutil.rmtree(subject.folder / "store", ignore_errors=True)
        return seconds(lambda: subject.run("check", "--diff", "HEAD"))

    for subject in (team, small):
        file = subject.root / subject.corpus.path(0)
        file.write_text(file.read_text().replace(" * 0 ", " * 7 "))
    many, few = medians([lambda: cold_check(team), lambda: cold_check(small)], 1)
    row(f"cold `check --diff`, {size:,} notes against {size // 10:,}", many, few, "12")
    Repo(small.root).write(
        {f"more/{n // 100}/file_{n}.py": f"def unnoted_{n}():\n    pass\n" for n in range(10_000)}
    )
    Repo(small.root).git("add", "more")
    Repo(small.root).git("commit", "-qm", "Grow")
    row("the same with 10,000 more source files, against without", cold_check(small), few, "")


def measure_documents(root, folder):
    subject = Subject(folder / "a", 10)
    subject.root, config = root, folder / "a/postil/config.toml"
    config.parent.mkdir()
    listed = subprocess.run(
        ["git", "ls-files", "*.py", "*.ts", "*.go"], cwd=root, capture_output=True, text=True
    )
    document = {"uri": (root / listed.stdout.split("\n")[0]).as_uri()}

    def first_hover(enabled):
        config.write_text(f"[documents]\nenabled = {enabled}\n")
        shutil.rmtree(subject.folder / "store", ignore_errors=True)
        start = time.perf_counter()
        wire = Wire.lsp([POSTIL, "lsp"], root, env=subject.env)
        wire.request(
            "textDocument/hover", {"textDocument": document, "position": {"line": 0, "character": 1}}
        )
        spent = time.perf_counter() - start
        wire.close()
        return spent

    row(
        "spawn to first hover, against reading turned off",
        *medians([lambda: first_hover("true"), lambda: first_hover("false")], 7),
        "1.25",
    )

    def imported(*flags):
        shutil.rmtree(subject.folder / "store", ignore_errors=True)
        return seconds(lambda: subject.run("import", "--discover", *flags))

    row(
        "`import --discover --apply`, against its preview",
        *medians([lambda: imported("--apply"), imported], 3),
        "5",
    )


def measure_growth(folder):
    """In this process and by CPU time, since a command's start would hide most of the growth."""
    repo = Repo.create(folder / "repo")

    def cost(text, *command):
        repo.write({"AGENTS.md": text})
        with tempfile.TemporaryDirectory(dir=folder) as home:
            start = time.process_time()
            Postil(Path(home), repo.root).run(*command)
            return time.process_time() - start

    for name, write in REPEATING.items():
        for command in (("list", "--origin", "document"), ("import", "AGENTS.md", "--keep-similar")):
            sizes = [partial(cost, write(size), *command) for size in (2000, 200)]
            row(f"`{command[0]}`, {name}", *medians(sizes, 3), "12")


def compare(name, actions, rounds, target):
    row(name, *medians([lambda action=action: seconds(action) for action in actions], rounds), target)


def medians(measures, rounds):
    """They take turns."""
    return map(median, zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True))


def row(name, ours, theirs, target):
    shown = [f"{each:.2f} s" if each >= 1 else f"{each * 1000:.3g} ms" for each in (ours, theirs)]
    print(f"| {name} | {' | '.join(shown)} | {ours / theirs:.2f} | {target and f'≤ {target}'} |", flush=True)


if __name__ == "__main__":
    main()
