"""Anchors every definition in a clone, runs a formatter over it, and counts the anchors that are not fresh.

python -m tests.bench.anchors_formatter CLONE -- FORMATTER [ARGUMENT...]

The formatter runs in a throw-away copy of the clone.
"""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from postil_core.code.files.file import Spot
from postil_core.code.files.trees import CommitTree, LiveTree
from postil_core.code.following.follow import Follower, sighting_of
from postil_core.model.anchor import Anchor
from tests.bench.anchor_answers import git


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("formatter", nargs="+")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        git(folder, "clone", "-q", "--shared", str(options.clone.resolve()), ".")
        subprocess.run(options.formatter, cwd=folder, stdout=subprocess.DEVNULL)
        with LiveTree(Path(folder)) as tree:
            print(json.dumps(Counter(states(tree))))


def states(tree):
    """Of the definitions whose text the formatter rewrote."""
    follower = Follower(tree)
    for path in tree.changed_since(tree.head):
        before = CommitTree(tree, tree.head).file(path)
        for definition in before.definitions if before else []:
            spot = Spot(before, definition)
            if spot.code not in tree.file(path).text:
                state = follower.follow(Anchor(**dict(sighting_of(spot, tree.head)))).location.state
                if state != "fresh":
                    print(state, f"{path}::{definition.symbol}")
                yield state


if __name__ == "__main__":
    main()
