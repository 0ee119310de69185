"""Asking git about a repository that is not trusted, without changing anything in it."""

import shutil
from pathlib import Path

from postil_core.errors import PostilError
from postil_core.projects.worktree import find_work_tree

# A repository's own config may name programs for these, and reading must run none of them.
_SAFE = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "--no-optional-locks")


def ask_git(root: Path, *args: str) -> str | None:
    """What git prints, or None when it says no."""
    status, output, _ = _run(root, args)
    return output if status == 0 else None


def read_git(root: Path, *args: str) -> str:
    status, output, complaint = _run(root, args)
    if status != 0:
        raise PostilError("git_failed", f"git {args[0]} failed: {complaint.strip()}")
    return output


def is_under_git(root: Path) -> bool:
    return find_work_tree(root).git_dir is not None


def _run(root: Path, args: tuple[str, ...]) -> tuple[int, str, str]:
    if not shutil.which("git"):
        raise PostilError("git_failed", "git was not found. Install it, or put it on PATH.")
    from git import Git

    status, output, complaint = Git(root).execute(
        ["git", *_SAFE, *args], with_extended_output=True, with_exceptions=False, stdout_as_string=False
    )
    return status, output.decode(errors="replace"), complaint
