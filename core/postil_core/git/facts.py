"""What git knows of a work tree. Where git is missing or refuses, nothing is known."""

from typing import NamedTuple

from postil_core.base.errors import PostilError
from postil_core.git.runner import Git
from postil_core.git.snapshot import UntilHeadMoves
from postil_core.git.worktree import WorkTree


class Head(NamedTuple):
    branch: str | None = None
    commit: str | None = None


def remote_url(tree: WorkTree) -> str | None:
    """Origin's, else the first remote's."""
    if tree.common_dir is None:
        return None
    # Read as a file, so that the project is the same where git distrusts the repository's owner.
    config = ("config", "--file", tree.common_dir / "config", "--includes")
    listed = _git(tree, *config, "--get-regexp", r"^remote\..*\.url$")
    urls: dict[str, str] = {}
    for line in listed.splitlines():
        key, _, url = line.partition(" ")
        urls.setdefault(key, url)
    url = urls.get("remote.origin.url") or next(iter(urls.values()), "")
    return str((tree.main_root / url).resolve()) if url.startswith(".") else url or None


def first_commit(tree: WorkTree) -> str | None:
    """The root of HEAD's first-parent line. A shallow clone does not have it."""
    if tree.common_dir is None or (tree.common_dir / "shallow").exists():
        return None
    return _git(tree, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--") or None


def refusal_of(tree: WorkTree) -> str | None:
    """git's own words, if it will not work in this repository, as when another user owns it."""
    try:
        if tree.git_dir:
            Git(tree.root).require("rev-parse", "--git-dir")
    except PostilError as error:
        return error.message
    return None


def has_commit(tree: WorkTree, commit: str) -> bool:
    return _git(tree, "cat-file", "-t", commit) == "commit"


async def head(tree: WorkTree) -> Head:
    """Asked on every save, so git is started only when a file that could move HEAD has changed."""
    return await _heads.of(tree) if tree.git_dir else Head()


def _ask_for_head(tree: WorkTree) -> Head:
    branch = _git(tree, "symbolic-ref", "--short", "-q", "HEAD")
    return Head(branch or None, _git(tree, "rev-parse", "-q", "--verify", "HEAD") or None)


_heads = UntilHeadMoves(_ask_for_head)


def _git(tree: WorkTree, *arguments: object) -> str:
    # Named outright, so that git answers also where it distrusts the repository's owner.
    return Git(tree.root).line(f"--git-dir={tree.git_dir}", *map(str, arguments)) or ""
