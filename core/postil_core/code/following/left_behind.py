"""What the file that a definition left says about where it went."""

import posixpath
from collections import defaultdict
from functools import lru_cache

from postil_core.code.files.file import File
from postil_core.code.following.tree_diff import TreeDiff
from postil_core.code.parsing.definitions import Definition

_words = lru_cache(maxsize=32)(File.words)


def refers_to(path: str, file: File, definition: Definition, change: TreeDiff) -> bool:
    """Whether it names that definition's file or class, as it would to import, call or extend it."""
    names = {posixpath.basename(file.path).partition(".")[0], definition.symbol.partition(".")[0]}
    home = change.after.file(path)
    return bool(home and names & _words(home))


def calls_instead(path: str, old_name: str, new_name: str, change: TreeDiff) -> bool:
    """Whether one of its functions stopped using the one name, and began to use the other."""
    if not change.is_one_step or not (earlier := change.earlier(path)):
        return False
    home = change.after.file(change.successor(path) or path)
    return bool(home and any(new_name in gained for gained in _replacements(earlier, home).get(old_name, [])))


@lru_cache(maxsize=32)
def _replacements(earlier: File, later: File) -> dict[str, list[set[str]]]:
    """For each token that functions lost, what each of them gained."""
    found = defaultdict(list)
    for was in earlier.definitions:
        if was.kind in ("function", "method") and (namesakes := later.by_symbol.get(was.symbol)):
            old, new = set(was.tokens), {token for each in namesakes for token in each.tokens}
            gained = new - old
            for token in old - new:
                found[token].append(gained)
    return found
