"""Anchors lines at an old commit of a clone, looks for each at HEAD, and compares that with `git blame --reverse`.

python -m tests.bench.anchors_lines CLONE [--commits 200] [--lines 600] [--show]

Half the lines are of files that have a grammar. All are of files that changed, and that kept their names.
"""

import argparse
import json
import random
import re
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

from postil_core.code.files.file import Spot
from postil_core.code.files.trees import CommitTree, LiveTree
from postil_core.code.following.follow import Follower, sighting_of
from postil_core.model.anchor import Anchor
from tests.bench.anchor_answers import git


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--lines", type=int, default=600)
    parser.add_argument("--show", action="store_true", help="print each answer that differs from git's")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        git(folder, "clone", "-q", "--shared", str(options.clone.resolve()), ".")
        start = git(folder, "rev-list", "--first-parent", f"-{options.commits + 1}", "HEAD").split()[-1]
        with LiveTree(Path(folder)) as tree:
            print(json.dumps(dict(sorted(Counter(verdicts(tree, start, options)).items()))))


def verdicts(tree, start, options):
    follower, kept = Follower(tree), cache(lambda path: kept_lines(tree, start, path))
    for file, line in sample(tree, start, options.lines):
        at = follower.follow(Anchor(**dict(sighting_of(Spot(file, lines=(line, line)), start)))).location
        if not (now := kept(file.path).get(line)):
            verdict = f"edited or gone: {at.state}"
        elif at.state == "detached" or (at.path == file.path and at.line <= now <= at.last_line):
            verdict = f"kept: {at.state}"
        else:
            verdict = "kept: on another line"
        if options.show and verdict not in (
            "kept: fresh",
            "edited or gone: changed",
            "edited or gone: detached",
        ):
            print(
                f"{verdict}: {file.path}:{line}, git {now}, Postil {at.path}:{at.line}: {file.lines[line - 1][:80]}"
            )
        yield verdict


def sample(tree, start, count):
    paths = git(
        tree.root, "diff", "--name-only", "--no-renames", "--diff-filter=M", start, "HEAD"
    ).splitlines()
    files = [file for file in map(CommitTree(tree, start).file, paths) if file and "lock" not in file.path]
    for has_grammar in (True, False):
        lines = [
            (file, number)
            for file in files
            if bool(file.source) == has_grammar
            for number, text in enumerate(file.lines, 1)
            if re.search(r"\w\w", text)
        ]
        chosen = random.Random(1).sample(lines, min(count // 2, len(lines)))
        yield from sorted(chosen, key=lambda pair: (pair[0].path, pair[1]))


def kept_lines(tree, start, path):
    """For each old line that git finds at HEAD, its number there."""
    blame = git(
        tree.root, "blame", "--reverse", "--first-parent", "--porcelain", f"{start}..HEAD", "--", path
    )
    return {int(old): int(new) for new, old in re.findall(rf"(?m)^{tree.head} (\d+) (\d+)", blame)}


if __name__ == "__main__":
    main()
