"""What the repository index says of itself. The facts are kept beside this, in a database."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from postil_core import __version__
from postil_core.base.home import Home
from postil_core.base.json_models import Model
from postil_core.code.files.repo_settings import FILE_NAME
from postil_core.engine.projects.identify import Project
from postil_core.git.snapshot import Snapshot
from postil_core.git.worktree import tree_key

INDEXES = "repo-index"
MANIFEST = "index.json"
WAITING = "Waiting for another process that is indexing"
IndexMode = Literal["reuse", "refresh", "rebuild"]


class Commit(Model):
    hash: str
    time: str
    message: str
    paths: list[str]


class ChosenFile(Model):
    path: str
    role: str
    digest: str = Field(description="SHA-256 of the text, whatever its line ends.")
    bytes: int = Field(description="How much of it a model is shown.")
    truncated: bool


class Excerpt(ChosenFile):
    text: str
    is_outline: bool = Field(
        False, description="The text is chosen lines of the file, and not its beginning."
    )


class LanguageCoverage(Model):
    language: str
    files: int
    analyzed: int
    chosen: int


class Evidence(Model):
    files: int = 0
    symbols: int = 0
    imports: int = 0
    references: int = 0
    calls: int = 0
    tests: int = Field(0, description="Links from a test to what it exercises.")


class AnalyzerSummary(Evidence):
    analyzer: str


class RepoIndex(Model):
    root: str
    built: str
    head: str | None
    since: str | None
    files: list[ChosenFile]
    commits: list[Commit]
    languages: list[LanguageCoverage]
    analyzers: list[AnalyzerSummary]
    evidence: Evidence
    parsers: str
    settings_digest: str
    work_tree_state: str | None
    complete: bool = Field(description="False while some files still wait to be parsed.")


@dataclass(frozen=True)
class IndexJob:
    """`reuse` keeps an index whose dossier holds; `refresh` parses what changed, and `rebuild` all."""

    root: Path
    folder: Path
    store: Path
    mode: IndexMode
    since: str | None
    input_bytes: int
    parsing_s: float = math.inf


@dataclass(frozen=True)
class Indexed:
    index: RepoIndex
    manifest: Path
    reused: bool
    parsed: int
    excerpts: list[Excerpt]
    warnings: tuple[str, ...]


def index_dir(home: Home, project: Project) -> Path:
    """Each work tree of a project has its own files and HEAD, and so its own index."""
    return home.runtime(project.id) / INDEXES / tree_key(project.root)


def work_tree_state(root: Path, store: Path) -> str | None:
    """Differs after a commit, a checkout or an edit. Outside git there is no cheap way to know."""
    snapshot, inside = Snapshot(root), store if root in store.parents else None
    return (
        f"{__version__} {snapshot.all_files(inside)} {snapshot.stamp(FILE_NAME)}"
        if snapshot.tree.git_dir
        else None
    )


def load_index(folder: Path) -> RepoIndex | None:
    try:
        return RepoIndex.model_validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValueError):
        return None
