"""Scanning a repository, its index, and the model's settings."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from postil_core.base import clock
from postil_server.cli.registry import branch, command
from postil_server.cli.spec import Values
from postil_server.cli.terminal import count_of, hint, is_console, say, table, warn
from postil_server.launch import Launch

if TYPE_CHECKING:
    from postil_core.features.capture.scan.configure import InitResult
    from postil_core.features.capture.scan.result import ScanResult
    from postil_core.features.repo_index.index import RepoIndex
    from postil_core.features.repo_index.indexing import IndexResult, IndexStatus

_OUTCOMES = {
    "saved": ("saved", "green"),
    "merged": ("already known", None),
    "proposed": ("waits in review", "yellow"),
    "skipped": ("skipped", None),
}

branch("repo", "Index the repository, or show its index.")


def _read_reply(values: Values) -> None:
    from postil_server.cli.input_files import read_document

    if "reply" in values:
        values["reply"] = read_document(values["reply"])


def _read_preview(values: Values) -> None:
    from postil_server.cli.input_files import read_json_object

    values["preview"] = read_json_object(values["file"])


def _ask_for_settings(values: Values) -> None:
    launch = click.get_current_context().ensure_object(Launch)
    if launch.json or launch.read_only or {"base_url", "model"} <= values.keys():
        return
    from postil_core.base.config_files import find_home
    from postil_core.base.settings import load_config

    old = load_config(find_home(launch.home).home).settings.llm
    # Flags that change one of the settings that are already there need no questions.
    if values and (values.get("base_url") or old.base_url) and (values.get("model") or old.model):
        return
    try:
        _ask(values, "base_url", "Base URL of an OpenAI-compatible API", old.base_url)
        _ask(values, "model", "Model", old.model)
        variable = old.api_key_env if values["base_url"] == old.base_url else None
        _ask(values, "api_key_env", "Variable that holds the key (empty for no key)", variable or "")
        if values["api_key_env"] and values["api_key_env"] not in os.environ and is_console(sys.stdin):
            _ask(values, "api_key", "The key, to keep in postil.env (empty if it is there)", "", hidden=True)
    except click.Abort:
        # At the end of piped input, the operation says what is missing.
        if is_console(sys.stdin):
            raise
        say(aside=True)


def _ask(values: Values, name: str, question: str, default: str | None, *, hidden: bool = False) -> None:
    if name not in values:
        values[name] = click.prompt(
            question, default, hide_input=hidden, show_default=bool(default), err=True
        )


@command(
    "init",
    examples=["init", "init --base-url http://127.0.0.1:8080/v1 --model qwen"],
    hide=["api_key"],
    prepare=_ask_for_settings,
)
def init(result: InitResult) -> None:
    """It asks for what the flags leave out, tries it, and writes your config. Only scan needs a model."""
    say(f"{result.model} at {result.base_url} {'answers' if result.checked else 'was not tried'}.")
    say(f"Wrote {' and '.join(filter(None, [result.config, result.key_file]))}.")
    hint("Next, in a repository: postil scan --dry-run")


@command(
    "scan",
    examples=[
        "scan --dry-run",
        "scan --since '2 weeks ago'",
        "scan --print-prompt",
        "scan --reply reply.json",
    ],
    hide=["reply"],
    extra=[click.Option(["--reply"], metavar="FILE", help="The answer to that prompt, or - for stdin.")],
    prepare=_read_reply,
)
def scan(result: ScanResult) -> None:
    """Parts of up to 18 files and 20 commit messages go, redacted, to the model that `postil init` set."""
    for warning in result.warnings:
        warn(warning)
    if result.prompt is not None:
        say(result.prompt)
        hint("Save the answer in a file, and run: postil scan --reply FILE")
    elif result.status == "unchanged":
        say(
            f"Nothing has changed since the scan in capture {(result.capture_id or '')[:8]}, so nothing was added."
        )
    else:
        _show_candidates(result)


@command(
    "scan save",
    examples=["scan --dry-run --json > preview.json", "scan save preview.json"],
    hide=["preview"],
    extra=[click.Argument(["file"])],
    prepare=_read_preview,
)
def scan_save(result: ScanResult) -> None:
    """FILE is the JSON of a dry run, less the candidates that you do not want. No model is called."""
    scan(result)


@command("repo index", examples=["repo index", "repo index --rebuild"])
def repo_index(result: IndexResult) -> None:
    for warning in result.warnings:
        warn(warning)
    say(
        f"Indexed {count_of(result.index.evidence.files, 'source file')}, parsing {result.parsed:,}.",
        bold=True,
    )
    _show_index(result.index, result.path)


@command("repo status")
def repo_status(result: IndexStatus) -> None:
    if result.index is None:
        say("This work tree has no index. `postil repo index` makes it, and so does a scan.")
        return
    say(f"The index is {result.state}; it was built {clock.age(result.index.built)}.", bold=True)
    _show_index(result.index, result.path)


def _show_candidates(result: ScanResult) -> None:
    if result.summary:
        say(f"{result.summary}\n")
    for position, candidate in enumerate(result.candidates):
        outcome, colour = _OUTCOMES[result.curated[position].outcome] if result.curated else ("", None)
        say(candidate.summary, end="", bold=True)
        say(outcome and f"  ({outcome})", fg=colour)
        say(f"  {candidate.canonical_text}")
        sources = [*candidate.provenance_files, *(commit[:12] for commit in candidate.provenance_commits)]
        say(f"  from {', '.join(sources)}\n", dim=True)
    for rejection in result.rejected:
        say(f"Rejected “{rejection.summary or rejection.canonical_text}”. {rejection.detail}", dim=True)
    counts = f"{count_of(len(result.candidates), 'candidate')} held up, {len(result.rejected)} rejected."
    if result.status == "previewed":
        say(f"{counts} This was a dry run: nothing was saved.")
    else:
        say(counts + (f" Report: {result.report}" if result.report else ""))


def _show_index(index: RepoIndex, path: str) -> None:
    commits = count_of(len(index.commits), "commit") + (f" since {index.since}" if index.since else "")
    say(f"{path}\nHEAD {(index.head or 'none')[:12]}, {commits}")
    say(f"A scan reads {', '.join(file.path for file in index.files) or 'no file'}\n")
    facts = ("symbols", "imports", "references", "calls", "tests")
    analyzers = {each.analyzer: each for each in index.analyzers}
    rows = [
        [
            each.language,
            each.files,
            each.analyzed,
            *(getattr(analyzers.get(each.language), f, "-") for f in facts),
        ]
        for each in index.languages
    ]
    table(["language", "files", "analyzed", *facts], rows, wrap=0)
