"""The remote: its address, fetching from it and pushing to it."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from postil_core.base.errors import PostilError, RefusedError
from postil_core.base.secrets import redact
from postil_core.features.exchange.sync.repository import Repository
from postil_core.git.store_runner import Ran, run_git, without_credentials

_FETCHED = "refs/postil/fetched"
_IS_ADDRESS = re.compile(r"[a-zA-Z][\w+.-]*://|[^/\\]{2,}?:")
_REFUSED_LOGIN = re.compile(
    r"authentication|could not read (username|password)|permission denied \(|host key verification|error: 40[13]"
    r"|access denied|permission to .* denied",
    re.IGNORECASE,
)
_OVERTAKEN = re.compile(r"\[rejected]|failed to update ref|cannot lock ref|incorrect old value")
_SAFE = "Nothing is lost, and the next sync catches up."


class Tip(NamedTuple):
    """Where the remote stands. Both are None while it is empty."""

    branch: str | None = None
    commit: str | None = None


def checked_url(given: str, folder: Path) -> str:
    url = given.strip()
    if not url or url.startswith("-") or re.search(r"[\x00-\x1f]|^\w+::", url):
        raise RefusedError("invalid_params", "That is not the address of a git repository.")
    has_password = re.match(r"[\w+.-]+://[^/@]*:[^/@]*@", url)
    if has_password or redact(url) != url:
        message = "The address holds a password or a token, which git would keep in a file."
        raise RefusedError(
            "secret_detected", f"{message} Take it out, and use ssh or a credential helper.", field="url"
        )
    return url if _IS_ADDRESS.match(url) else str((folder / Path(url).expanduser()).resolve())


async def url_of(repository: Repository) -> str | None:
    return (await repository.git("config", "--local", "remote.origin.url")).text or None


async def set_url(repository: Repository, url: str) -> None:
    await repository.git("remote", "remove", "origin")
    await repository.require("remote", "add", "origin", url)


async def fetch(repository: Repository, url: str) -> Tip:
    """Follows the remote's default branch."""
    listed = await repository.git(
        "ls-remote", "--symref", "--", url, "HEAD", "refs/heads/*", over_network=True
    )
    _require(listed, url)
    branches = {
        name: id_ for id_, name in re.findall(r"^(\w+)\t(refs/heads/\S+)$", listed.text, re.MULTILINE)
    }
    default = re.findall(r"^ref: (\S+)\tHEAD$", listed.text, re.MULTILINE)
    branch = next((name for name in [*default, "refs/heads/main", *branches] if name in branches), None)
    if branch is None:
        return Tip()
    commit = branches[branch]
    # What a ref leads to is whole, but a killed fetch may have left a commit without its files.
    if await repository.merge_base(commit, "HEAD") != commit:
        flags = ("--progress", "--no-tags", "--no-recurse-submodules")
        _require(
            await repository.git("fetch", *flags, "--", url, f"+{branch}:{_FETCHED}", over_network=True), url
        )
        commit = (await repository.require("rev-parse", _FETCHED)).text
    if not await repository.is_ours(commit):
        message = (
            f"{without_credentials(url)} holds something other than a Postil store. Give an empty repository."
        )
        raise RefusedError("foreign_repository", message)
    return Tip(branch, commit)


async def push(repository: Repository, url: str, tip: Tip, commit: str) -> bool:
    """Never by force. False if another machine pushed first."""
    target = f"{commit}:{tip.branch or await _first_branch(url)}"
    flags = ("--porcelain", "--progress", "--no-follow-tags", "--no-recurse-submodules")
    # A repository on this machine may be shared, so what lands there keeps the user's own permissions.
    pushed = await repository.git("push", *flags, "origin", target, over_network=True, private=False)
    if not pushed.ok and _OVERTAKEN.search(pushed.text + pushed.complaint):
        return False
    if "[remote rejected]" in pushed.text:
        raise rejected(url, pushed.complaint)
    _require(pushed, url)
    return True


def rejected(url: str, cause: str) -> PostilError:
    message = f"{without_credentials(url)} rejected the push ({cause}). What came in is merged. {_SAFE}"
    return PostilError("push_rejected", message)


async def _first_branch(url: str) -> str:
    """The name that an empty remote expects, which git tells only to a clone. Under another it would look empty."""
    with TemporaryDirectory() as scratch:
        await run_git(
            Path(scratch),
            "-c",
            "init.defaultBranch=main",
            "clone",
            "--bare",
            "--",
            url,
            ".git",
            over_network=True,
        )
        return (await Repository(Path(scratch)).git("symbolic-ref", "HEAD")).text or "refs/heads/main"


def _require(ran: Ran, url: str) -> None:
    if ran.ok:
        return
    remote = without_credentials(url)
    if _REFUSED_LOGIN.search(ran.complaint):
        message = f"{remote} refused the login ({ran.complaint}). Postil never asks for a password: "
        raise PostilError(
            "login_refused", f"{message}make `git ls-remote {remote}` work without a prompt. {_SAFE}"
        )
    raise PostilError("remote_unreachable", f"Could not reach {remote} ({ran.complaint}). {_SAFE}")
