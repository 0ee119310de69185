"""Checking an installation. It changes nothing. Features add their own checks through a hook."""

import asyncio
import os
import re
import shutil
from collections.abc import Awaitable, Callable

from postil_core.base.children import DEVNULL, PIPE, TimeoutExpired, find_program, start
from postil_core.base.errors import PostilError, explain_os_error
from postil_core.base.files import decode_text
from postil_core.base.json_models import Model, Request
from postil_core.base.settings import load_config
from postil_core.engine.context import Context
from postil_core.engine.memory_md import folder
from postil_core.engine.memory_md.reconcile import refused_lines
from postil_core.features.maintenance.config_show import describe
from postil_core.git import version as git_version
from postil_core.git.facts import refusal_of
from postil_core.model.diagnosis import Diagnosis, ok, warning
from postil_core.store import backups, health, schema
from postil_core.store.db import damaged
from postil_core.store.search.index import SearchIndex

_OLDEST_NEOVIM = (0, 11)

Check = Callable[[Context], Awaitable[list[Diagnosis]]]


class DoctorResult(Model):
    ok: bool
    findings: list[Diagnosis]


async def doctor(context: Context, request: Request) -> DoctorResult:
    checks: list[Check] = [
        _store,
        _integrity,
        _index,
        _memory_md,
        _config,
        _git,
        _editors,
        *context.hooks("diagnose"),
    ]
    findings: list[Diagnosis] = []
    for check in checks:
        try:
            findings += await check(context)
        except (PostilError, OSError) as error:
            message = str(explain_os_error(error) if isinstance(error, OSError) else error)
            problem, _, remedy = message.partition(". ")
            # A store that does not open fails most checks in the same way.
            if all(finding.message != f"{problem}." for finding in findings):
                name = "config" if getattr(error, "code", "") == "invalid_config" else "store"
                findings.append(
                    Diagnosis(check=name, status="error", message=f"{problem}.", remedy=remedy or None)
                )
    return DoctorResult(ok=all(finding.status != "error" for finding in findings), findings=findings)


async def _store(context: Context) -> list[Diagnosis]:
    root = context.home.root
    found = await schema.format_of(await context.store.reader())
    if not context.store.exists():
        return [ok("store", f"There is no store yet. The first write makes it, at {root}.")]
    findings = [ok("store", f"{root}, format {found}; backups: {len(backups.snapshots(context.home))}.")]
    if not os.access(root, os.W_OK):
        findings.append(
            warning("store", "The store cannot be written to.", f"Check the permissions of {root}.")
        )
    elif os.name == "posix" and root.stat().st_mode & 0o077:
        findings.append(
            warning("store", "Other users can open the store's folder.", f"Run: chmod 700 {root}")
        )
    return findings


async def _integrity(context: Context) -> list[Diagnosis]:
    if problems := await health.integrity_problems(await context.store.reader()):
        raise damaged(context.home, " ".join(problems[0].split()))
    return [ok("integrity", "SQLite finds no damage.")] if context.store.exists() else []


async def _index(context: Context) -> list[Diagnosis]:
    if not context.store.exists():
        return []
    if await context.store.singleton(SearchIndex).lag() is None:
        message = "The search index is missing or damaged."
        return [warning("index", message, "The next search rebuilds it, or run: postil reindex")]
    return [ok("index", "The search index follows the record.")]


async def _memory_md(context: Context) -> list[Diagnosis]:
    findings = []
    for scope in await context.scopes():
        text = folder.read_memory_md(context.home.memory_dir(scope)).text
        for refused in await refused_lines(await context.store.reader(), scope, text):
            place = f"{context.home.memory_md_file(scope)}:{refused.line}"
            findings.append(
                warning("MEMORY.md", f"{place}: {refused.message}", "Correct or remove that bullet.")
            )
        for file in folder.topic_files(context.home.memory_dir(scope)):
            if folder.is_copy(file.name, folder.read_topic(file)):
                remedy = "Move any line that you want into MEMORY.md, and delete the copy."
                findings.append(warning("MEMORY.md", f"{file} is a copy of it, and is not read.", remedy))
    return findings


async def _config(context: Context) -> list[Diagnosis]:
    unknown = describe(context, load_config(context.home)).unknown
    remedy = "Correct or remove it; `postil config show` lists the keys."
    findings = [
        warning("config", f"{file} sets {key}, which does nothing.", remedy) for key, file in unknown.items()
    ]
    return findings or [ok("config", "The settings are valid.")]


async def _git(context: Context) -> list[Diagnosis]:
    if not (version := _version_line("git")):
        return [
            warning("git", "git was not found, so a project is known by its folder alone.", "Install git.")
        ]
    if git_version.is_too_old(version):
        return [
            Diagnosis(
                check="git", status="error", message=f"{version} is too old.", remedy=git_version.REMEDY
            )
        ]
    if context.has_project and (
        refusal := await asyncio.to_thread(refusal_of, (await context.project()).tree)
    ):
        return [
            Diagnosis(check="git", status="error", message=refusal, remedy="Do as git says, and try again.")
        ]
    project = f"; this project is {(await context.project()).id}" if context.has_project else ""
    return [ok("git", f"{version}{project}.")]


async def _editors(context: Context) -> list[Diagnosis]:
    found = [name for name in ("code", "code-insiders", "codium", "code-server") if shutil.which(name)]
    if neovim := _version_line("nvim"):
        if tuple(map(int, re.findall(r"\d+", neovim)[:2])) < _OLDEST_NEOVIM:
            return [
                warning("editors", f"{neovim} is too old for the plugin.", "Install Neovim 0.11 or newer.")
            ]
        found.append(neovim)
    findings = [ok("editors", f"On PATH: {', '.join(found) or 'neither VS Code nor Neovim'}.")]
    if not shutil.which("postil"):
        remedy = "Add its folder to PATH, or name it in the editor's settings."
        findings.append(warning("editors", "`postil` is not on PATH, where the editors look for it.", remedy))
    return findings


def _version_line(program: str) -> str | None:
    try:
        child = start([find_program(program), "--version"], stdout=PIPE, stderr=DEVNULL)
    except OSError:
        return None
    try:
        return decode_text(child.communicate(timeout=20)[0], "replace").partition("\n")[0].strip() or None
    except TimeoutExpired:
        child.kill()
        return None
