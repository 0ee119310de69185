"""Anchors the methods that real commits moved, renamed or deleted, and looks for each after its commit.

python -m tests.bench.anchors_refactorings CLONE_OF_REFACTORINGMINER [--set liu] [--tuned-on] [--show-errors]
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from postil_core.code.files.file import Spot
from postil_core.code.files.trees import LiveTree
from postil_core.code.following.follow import Follower, sighting_of
from postil_core.git.runner import Git
from postil_core.model.anchor import Anchor
from tests.bench.refactoring_oracle import SETS, commits, fates, methods_in
from tests.bench.unlisted_moves import completed
from tests.support.repos import Repo


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--set", choices=SETS, default="tsantalis")
    parser.add_argument("--tuned-on", action="store_true", help="those commits, and not the held-out ones")
    parser.add_argument("--show-errors", action="store_true")
    options = parser.parse_args()
    tallies = {"published": Counter(), "completed": Counter()}
    objects = options.clone / Git(options.clone).line("rev-parse", "--git-path", "objects")
    for commit in commits(options.clone, options.set):
        if commit.is_held_out == options.tuned_on:
            continue
        with tempfile.TemporaryDirectory() as folder:
            for symbol, answer, verdicts in replay(Path(folder, "repo"), objects.resolve(), commit):
                for tally, (group, right) in zip(tallies.values(), verdicts, strict=True):
                    mark = "right" if answer in (right or {None}) else "wrong" if answer else "missed"
                    tally[f"{group or 'undecided'}_{mark}"] += 1
                if options.show_errors and mark != "right":
                    print(commit.name, group, mark, symbol, "is", sorted(right), "got", answer)
    for labels, tally in tallies.items():
        print(labels, json.dumps(dict(sorted(tally.items()))))


def replay(folder, objects, commit):
    repo = Repo.create(folder)
    (folder / ".git/objects/info/alternates").write_text(f"{objects}\n")
    base = check_out(repo, commit.before)
    with LiveTree(folder) as tree:
        before = methods_in(map(tree.file, commit.before))
    check_out(repo, commit.after)
    with LiveTree(folder) as tree:
        follower = Follower(tree)
        after = methods_in(map(tree.file, commit.after))
        for fate in fates(commit, before, after):
            group, file, definition, right = fate
            at = follower.follow(Anchor(**dict(sighting_of(Spot(file, definition), base)))).location
            answer = None if at.state == "detached" else (at.path, at.symbol, at.line)
            yield definition.symbol, answer, [(group, right), completed(commit, fate, before, after)]


def check_out(repo, blobs):
    repo.git("rm", "-rq", "--ignore-unmatch", ".")
    entries = [part for path, blob in blobs.items() for part in ("--cacheinfo", f"100644,{blob},{path}")]
    repo.git("update-index", "--add", *entries)
    repo.git("checkout-index", "-a")
    return repo.commit()


if __name__ == "__main__":
    main()
