"""Asking git about a repository that is not trusted, without changing anything in it."""

import os
import subprocess
from pathlib import Path

from postil_core.errors import PostilError
from postil_core.projects.worktree import find_work_tree

# A repository's own config may name programs for these, and reading must run none of them.
_SAFE = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "--no-optional-locks")
# A git hook sets these for the work tree that it runs in, which need not be this one.
_HOOK_SETTINGS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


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
    # Not through GitPython, whose import alone costs more than the reads that come this way may take.
    env = {name: value for name, value in os.environ.items() if name not in _HOOK_SETTINGS}
    env["GIT_NO_LAZY_FETCH"] = "1"  # A partial clone would otherwise contact its remote.
    try:
        done = subprocess.run(
            ["git", *_SAFE, *args], cwd=root, env=env, stdin=subprocess.DEVNULL, capture_output=True
        )
    except FileNotFoundError:
        raise PostilError("git_failed", "git was not found. Install it, or put it on PATH.") from None
    output, complaint = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
    return done.returncode, output.removesuffix("\n"), complaint
