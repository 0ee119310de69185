"""Bringing a work tree's index up to date, parsing only what changed."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from posixpath import basename, dirname

from filelock import FileLock

from postil_core import __version__, clock
from postil_core.files import make_private_dir, write_atomically
from postil_core.repo.coverage import language_of
from postil_core.repo.excerpts import FILE_BYTES, choose_excerpts
from postil_core.repo.facts import Edge, FileFacts
from postil_core.repo.history import head_of, recent_commits
from postil_core.repo.index import (
    MANIFEST,
    AnalyzerSummary,
    ChosenFile,
    Evidence,
    Excerpt,
    Indexed,
    IndexJob,
    LanguageCoverage,
    RepoIndex,
    load_index,
)
from postil_core.repo.linking import link, weigh
from postil_core.repo.listing import list_files, read_file
from postil_core.repo.modules import Modules
from postil_core.repo.settings import RepoSettings, load_settings
from postil_core.store.repo_facts import FactsFile

# Raise it when the stored facts change shape or meaning.
_FORMAT = 1
_CRATE_NAME = re.compile(r"""^\[(?:package|lib)\][^\[]*?^name\s*=\s*["']([\w-]+)""", re.MULTILINE)

OnFile = Callable[[int, int], None]


def update_index(job: IndexJob, on_file: OnFile) -> Indexed:
    """`on_file` hears how many source files have been looked at, and of how many."""
    settings = load_settings(job.root)
    head, commits = head_of(job.root), recent_commits(job.root, job.since, settings)
    paths = list_files(job.root, settings)
    stored = FactsFile(job.folder)
    parsers = f"{__version__}/{_FORMAT}"
    scope = hashlib.sha256(repr((settings.analyzers, settings.include, settings.ignore)).encode()).hexdigest()
    with FileLock(make_private_dir(job.folder) / "lock", mode=0o600):
        old = load_index(job.folder) if job.mode != "rebuild" and stored.is_sound() else None
        old = old if old and old.parsers == parsers else None
        if (
            old
            and job.mode == "reuse"
            and (old.head, old.since, old.commits, old.settings_digest) == (head, job.since, commits, scope)
        ):
            excerpts = choose_excerpts(job.root, paths, stored.weights(), job.input_bytes)
            if _chosen(excerpts) == old.files:
                return Indexed(
                    index=old, reused=True, parsed=0, excerpts=excerpts, warnings=settings.warnings
                )
        known = stored.facts() if old else {}
        facts, weights = _read_sources(job.root, paths, settings, known, on_file)
        edges = list(link(facts, Modules(facts, _crates(job.root, paths))))
        for path, weight in weigh(edges).items():
            weights[path] += weight
        excerpts = choose_excerpts(job.root, paths, weights, job.input_bytes)
        analyzers = _summarise(facts, edges)
        index = RepoIndex(
            root=str(job.root),
            built=clock.stamp(),
            head=head,
            since=job.since,
            files=_chosen(excerpts),
            commits=commits,
            languages=_coverage(weights, facts, excerpts),
            analyzers=analyzers,
            evidence=Evidence(
                **{key: sum(getattr(a, key) for a in analyzers) for key in Evidence.model_fields}
            ),
            parsers=parsers,
            settings_digest=scope,
        )
        # The manifest goes last: after a crash between the two, the older one only costs another pass.
        stored.replace(facts, edges, weights)
        write_atomically(job.folder / MANIFEST, index.model_dump_json(indent=2).encode(), durable=False)
    parsed = sum(file is not known.get(path) for path, file in facts.items())
    return Indexed(index=index, reused=False, parsed=parsed, excerpts=excerpts, warnings=settings.warnings)


def _read_sources(
    root: Path, paths: list[str], settings: RepoSettings, known: Mapping[str, FileFacts], on_file: OnFile
) -> tuple[dict[str, FileFacts], dict[str, float]]:
    """The facts of each analyzed file, and for every source file a first weight: stubs say little."""
    from postil_core.code.source import parse
    from postil_core.repo.extract import extract_facts

    sources = [path for path in paths if language_of(path)]
    facts, weights = {}, {}
    for done, path in enumerate(sources, 1):
        if file := read_file(root, path):
            weights[path] = min(len(file.text) / FILE_BYTES, 1)
            if language_of(path) in settings.analyzers and file.whole:
                if path in known and known[path].digest == file.digest:
                    facts[path] = known[path]
                elif source := parse(path, file.text):
                    facts[path] = extract_facts(source, file.digest)
        on_file(done, len(sources))
    return facts, weights


def _crates(root: Path, paths: list[str]) -> dict[str, str]:
    manifests = {path: read_file(root, path) for path in paths if basename(path) == "Cargo.toml"}
    return {
        name.replace("-", "_"): dirname(path)
        for path, file in manifests.items()
        for name in _CRATE_NAME.findall(file.text if file else "")
    }


def _chosen(excerpts: list[Excerpt]) -> list[ChosenFile]:
    return [ChosenFile(**excerpt.model_dump(exclude={"text"})) for excerpt in excerpts]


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
