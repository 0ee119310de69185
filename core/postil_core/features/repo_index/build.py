"""Bringing a work tree's index up to date, parsing only what changed."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from postil_core import __version__
from postil_core.base import clock
from postil_core.base.files import make_private_dir, write_atomically
from postil_core.base.progress import Progress
from postil_core.base.secrets import redact
from postil_core.code.files.listing import list_files, read_file
from postil_core.code.files.path_kinds import language_of
from postil_core.code.files.repo_settings import RepoSettings, load_settings
from postil_core.code.names.linking import link, weigh
from postil_core.code.names.modules import Modules
from postil_core.features.repo_index.excerpts import FILE_BYTES, choose_excerpts
from postil_core.features.repo_index.history import head_of, recent_commits
from postil_core.features.repo_index.index import (
    MANIFEST,
    WAITING,
    AnalyzerSummary,
    ChosenFile,
    Commit,
    Evidence,
    Excerpt,
    Indexed,
    IndexJob,
    LanguageCoverage,
    RepoIndex,
    load_index,
    work_tree_state,
)
from postil_core.model.code_facts import Edge, FileFacts
from postil_core.store.repo_facts import FactsFile

# Raise it when the stored facts change shape or meaning.
_FORMAT = 2
_PARSERS = f"{__version__}/{_FORMAT}"


@dataclass(frozen=True)
class _Survey:
    """What can be learnt of a work tree without parsing it."""

    settings: RepoSettings
    state: str | None
    head: str | None
    commits: list[Commit]
    paths: list[str]

    @property
    def settings_digest(self) -> str:
        chosen = (self.settings.analyzers, self.settings.include, self.settings.ignore)
        return hashlib.sha256(repr(chosen).encode()).hexdigest()


def update_index(job: IndexJob, progress: Progress) -> Indexed:
    """`progress` may raise to stop the work, which leaves the earlier index whole."""
    progress("Listing files", None, None)
    survey = _survey(job)
    with _locked(job.folder, progress):
        old = _usable_index(job) if job.mode != "rebuild" else None
        if old and job.mode == "reuse" and (excerpts := _excerpts_if_unchanged(job, survey, old)):
            return Indexed(old, job.folder / MANIFEST, True, 0, excerpts, survey.settings.warnings)
        return _build(job, survey, FactsFile(job.folder).facts() if old else {}, progress)


def is_fresh(job: IndexJob) -> bool:
    old = _usable_index(job)
    return old is not None and _excerpts_if_unchanged(job, _survey(job), old) is not None


def _survey(job: IndexJob) -> _Survey:
    settings = load_settings(job.root)
    # First, so that an edit made while indexing shows as a change afterwards.
    state = work_tree_state(job.root, job.store)
    commits = recent_commits(job.root, job.since, settings)
    paths = list_files(job.root, settings)
    # A store inside the work tree holds every project's memories, and is none of this one's files.
    if job.root in job.store.parents:
        paths = [path for path in paths if not (job.root / path).is_relative_to(job.store)]
    return _Survey(settings, state, head_of(job.root), commits, paths)


@contextmanager
def _locked(folder: Path, progress: Progress) -> Iterator[None]:
    lock = FileLock(make_private_dir(folder) / "lock", mode=0o600, timeout=0.5)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            progress(WAITING, None, None)
    try:
        yield
    finally:
        lock.release()


def _usable_index(job: IndexJob) -> RepoIndex | None:
    old = load_index(job.folder)
    return old if old and old.parsers == _PARSERS and FactsFile(job.folder).is_sound() else None


def _excerpts_if_unchanged(job: IndexJob, survey: _Survey, old: RepoIndex) -> list[Excerpt] | None:
    then = (old.head, old.since, old.commits, old.settings_digest)
    if not old.complete or then != (survey.head, job.since, survey.commits, survey.settings_digest):
        return None
    excerpts = choose_excerpts(job.root, survey.paths, FactsFile(job.folder).weights(), job.input_bytes)
    return excerpts if _chosen(excerpts) == old.files else None


def _build(job: IndexJob, survey: _Survey, known: Mapping[str, FileFacts], progress: Progress) -> Indexed:
    facts, weights, complete = _read_sources(job, survey, known, progress)
    edges: list[Edge] = []
    for done, found in enumerate(link(facts, _modules(job.root, survey.paths)), 1):
        edges += found
        progress("Following imports and calls", done, len(facts))
    for path, weight in weigh(edges).items():
        weights[path] += weight
    excerpts = choose_excerpts(job.root, survey.paths, weights, job.input_bytes)
    analyzers = _summarise(facts, edges)
    index = RepoIndex(
        root=redact(str(job.root)),
        built=clock.stamp(),
        head=survey.head,
        since=job.since,
        files=_chosen(excerpts),
        commits=survey.commits,
        languages=_coverage(weights, facts, excerpts),
        analyzers=analyzers,
        evidence=Evidence(**{key: sum(getattr(a, key) for a in analyzers) for key in Evidence.model_fields}),
        parsers=_PARSERS,
        settings_digest=survey.settings_digest,
        work_tree_state=survey.state,
        complete=complete,
    )
    # The manifest goes last: after a crash between the two, the older one only costs another pass.
    FactsFile(job.folder).replace(facts, edges, weights)
    write_atomically(job.folder / MANIFEST, index.model_dump_json(indent=2).encode(), durable=False)
    parsed = sum(file is not known.get(path) for path, file in facts.items())
    return Indexed(index, job.folder / MANIFEST, False, parsed, excerpts, survey.settings.warnings)


def _read_sources(
    job: IndexJob, survey: _Survey, known: Mapping[str, FileFacts], progress: Progress
) -> tuple[dict[str, FileFacts], dict[str, float], bool]:
    """Each analyzed file's facts, a first weight by size for every source file, and whether time sufficed."""
    from postil_core.code.names.reading.facts import facts_to_store
    from postil_core.code.parsing.source import parse

    sources = [path for path in survey.paths if language_of(path)]
    facts, weights, complete, left_s = {}, {}, True, job.parsing_s
    for done, path in enumerate(sources, 1):
        if file := read_file(job.root, path):
            weights[path] = min(len(file.text) / FILE_BYTES, 1)
            if language_of(path) in survey.settings.analyzers and file.whole:
                if path in known and known[path].digest == file.digest:
                    facts[path] = known[path]
                elif left_s <= 0:
                    complete = False
                else:
                    started = time.process_time()
                    if source := parse(path, file.text):
                        facts[path] = facts_to_store(source, file.digest)
                    left_s -= time.process_time() - started
        progress("Reading source files", done, len(sources))
    return facts, weights, complete


def _modules(root: Path, paths: list[str]) -> Modules:
    readable = set(paths)
    return Modules(
        paths, lambda path: file.text if path in readable and (file := read_file(root, path)) else ""
    )


def _chosen(excerpts: list[Excerpt]) -> list[ChosenFile]:
    return [ChosenFile(**excerpt.model_dump(include=set(ChosenFile.model_fields))) for excerpt in excerpts]


def _summarise(facts: Mapping[str, FileFacts], edges: list[Edge]) -> list[AnalyzerSummary]:
    languages = {path: language_of(path) or "" for path in facts}
    linked = Counter((languages[edge.path], edge.kind) for edge in edges)
    summaries = []
    for analyzer in sorted(set(languages.values())):
        files = [file for path, file in facts.items() if languages[path] == analyzer]
        summaries.append(
            AnalyzerSummary(
                analyzer=analyzer,
                files=len(files),
                symbols=sum(len(file.symbols) for file in files),
                imports=sum(len(file.imports) for file in files),
                references=linked[analyzer, "reference"],
                calls=linked[analyzer, "call"],
                tests=linked[analyzer, "test"],
            )
        )
    return summaries


def _coverage(
    sources: Mapping[str, float], facts: Mapping[str, FileFacts], excerpts: list[Excerpt]
) -> list[LanguageCoverage]:
    analyzed = Counter(map(language_of, facts))
    chosen = Counter(language_of(excerpt.path) for excerpt in excerpts)
    return [
        LanguageCoverage(language=language, files=files, analyzed=analyzed[language], chosen=chosen[language])
        for language, files in Counter(map(language_of, sources)).most_common()
        if language
    ]
