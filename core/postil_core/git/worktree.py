"""Finding the work tree around a folder. Every read does this, so it looks at files and does not start git."""

import os
from pathlib import Path
from typing import NamedTuple

from postil_core.base.files import is_text

# Outside git nothing says what is ignored, and the folder may be somebody's whole home.
_WALKED_FILES = 20_000
_UNWALKED = frozenset({"node_modules", "target", "build", "dist", "vendor", "venv", "__pycache__"})


class WorkTree(NamedTuple):
    root: Path
    """The top of this work tree, or the folder itself outside git."""
    main_root: Path
    """The same, unless this is a linked worktree."""
    git_dir: Path | None = None
    common_dir: Path | None = None

    def identity_files(self, folder: Path) -> list[str]:
        """Files of which one changes when this folder may have come to be in another repository or project."""
        start = folder.resolve()
        above = [
            each for each in (start, *start.parents) if not self.git_dir or each.is_relative_to(self.root)
        ]
        inside = (
            [self.common_dir / "config", self.git_dir / "logs" / "HEAD"]
            if self.common_dir and self.git_dir
            else []
        )
        return [str(file) for file in (*(each / ".git" for each in above), *inside)]

    def head_files(self) -> list[str]:
        """Files of which one changes when HEAD moves, or a shallow clone is deepened."""
        if self.git_dir is None:
            return []
        try:
            pointer = (self.git_dir / "HEAD").read_text("utf-8", "replace").strip()
        except OSError:
            pointer = "HEAD"
        # With reftable, a linked work tree keeps its HEAD in tables of its own.
        own = (f"{self.git_dir}/{name}" for name in ("HEAD", "reftable/tables.list"))
        common = (pointer.removeprefix("ref: "), "packed-refs", "reftable/tables.list", "shallow")
        return [*own, *(f"{self.common_dir}/{name}" for name in common)]

    def fetch_files(self) -> list[str]:
        """Files of which one changes when a fetch may have brought a commit or a blob that was missing."""
        common = (f"{self.common_dir}/{name}" for name in ("shallow", "objects/pack"))
        return [f"{self.git_dir}/FETCH_HEAD", *common] if self.git_dir else []

    @property
    def may_be_sparse(self) -> bool:
        return self.git_dir is not None and (self.git_dir / "info" / "sparse-checkout").exists()

    def walk(self) -> list[str]:
        """Its files, where git cannot list them."""
        found: list[str] = []
        for visited, (folder, folders, names) in enumerate(os.walk(self.root)):
            folders[:] = sorted(name for name in folders if name[0] != "." and name not in _UNWALKED)
            prefix = Path(folder).relative_to(self.root)
            found += filter(is_text, ((prefix / name).as_posix() for name in names))
            if len(found) + visited > _WALKED_FILES:
                break
        return found

    def config_digest(self) -> str:
        """Changes when the remotes may have, or the repository was replaced."""
        import hashlib

        if self.common_dir is None:
            return ""
        try:
            config = (self.common_dir / "config").read_bytes()
        except OSError:
            config = b""
        return hashlib.sha256(config).hexdigest()[:16]


def tree_key(root: Path) -> str:
    """Names what is kept for one work tree under `runtime/`."""
    import hashlib

    return hashlib.sha256(os.fsencode(root)).hexdigest()[:12]


def find_work_tree(folder: Path) -> WorkTree:
    start = folder.resolve()
    for root in (start, *start.parents):
        if git_dir := _git_dir_of(root):
            shared = git_dir / "commondir"
            if not shared.is_file():
                return WorkTree(root, root, git_dir, git_dir)
            common = (git_dir / shared.read_text("utf-8", "surrogateescape").strip()).resolve()
            return WorkTree(root, common.parent if common.name == ".git" else common, git_dir, common)
    return WorkTree(start, start)


def _git_dir_of(root: Path) -> Path | None:
    entry = root / ".git"
    try:
        if entry.is_file():
            pointer = entry.read_text("utf-8", "surrogateescape").removeprefix("gitdir:").strip()
            entry = (root / pointer).resolve()
        return entry if (entry / "HEAD").is_file() else None
    except OSError:
        return None


def is_under_git(root: Path) -> bool:
    return find_work_tree(root).git_dir is not None
