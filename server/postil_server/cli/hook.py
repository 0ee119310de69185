"""Answering an agent's hook: whatever happens, one JSON reply in time, and the exit status 0.

A hook runs after every tool call, mostly to say nothing, so until it has to ask the store it imports little.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from postil_core.base.config_files import find_home
from postil_core.base.errors import explain
from postil_core.features.integrations.agents.hooks.events import Event, read_event
from postil_core.features.integrations.agents.hooks.shortcut import answers as shortcut
from postil_core.features.integrations.agents.skill_version import require_skill

if TYPE_CHECKING:
    from postil_core.engine.context import Context

# Half of the timeout that setup gives the agent, which would show the user an error.
DEADLINE_S = 5.0
# The part of that after which no further anchor is followed. The rest is for the one in hand, and the reply.
_FOLLOWING = 0.4
_FLAGS = ("--home", "--agent", "--skill-version")


class Call(NamedTuple):
    is_start: bool
    home: str | None = None
    agent: str | None = None
    skill_version: str | None = None
    project: str | None = None
    read_only: bool = False


def parse_hook_argv(arguments: Sequence[str]) -> Call | None:
    """A command line of the form that `setup` writes, read without click. None for any other."""
    flags, values = arguments[2::2], arguments[3::2]
    is_hook = list(arguments[:2]) in (["hook", "start"], ["hook", "file"], ["hook", "error"])
    if not is_hook or len(flags) != len(values) or not set(flags) <= set(_FLAGS):
        return None
    home, agent, skill_version = map(dict(zip(flags, values, strict=True)).get, _FLAGS)
    return Call(arguments[1] == "start", home, agent, skill_version)


def answer(call: Call, *, shortcuts: bool = False, before_asking: Callable[[], None] = lambda: None) -> None:
    first, event, began = threading.Lock(), Event(call.agent), time.time()

    def reply(text: str) -> None:
        if first.acquire(blocking=False):
            print(event.reply(text, is_start=call.is_start), flush=True)

    def failure_text(reason: str) -> str:
        said = " ".join(reason.split())[:600]
        return (
            f"Postil could not prime this session. {said} Tell the user once, and carry on." * call.is_start
        )

    def time_out() -> None:
        reply(failure_text("It took too long."))
        os._exit(0)

    late = threading.Timer(DEADLINE_S, time_out)
    late.start()
    try:
        event = read_event(
            b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read(), call.agent
        )
        require_skill(call.skill_version)
        if (text := _by_shortcut(call, event) if shortcuts else None) is None:
            before_asking()
            text = _from_store(call, event, began)
        reply(text)
    except Exception as error:
        reply(failure_text(explain(error).message))
    finally:
        late.cancel()
        late.join()


def _by_shortcut(call: Call, event: Event) -> str | None:
    # Whatever is wrong, the ordinary path will meet it too, and can say what it is.
    with suppress(Exception):
        return (shortcut.on_start if call.is_start else shortcut.on_tool)(find_home(call.home).home, event)
    return None


def _from_store(call: Call, event: Event, began: float) -> str:
    from dataclasses import replace

    from postil_core.base.workers import Offload
    from postil_core.features.integrations.agents.hooks.answers import HookCall
    from postil_server.cli.running import in_context
    from postil_server.launch import Launch

    # On a busy machine the imports alone may have taken that long, and no call would ever get further.
    following_s = DEADLINE_S * _FOLLOWING
    deadline = max(began + following_s, time.time() + following_s / 2)

    async def work(context: "Context") -> str:
        answering = HookCall(replace(context, hides_secrets=True), event)
        return await (answering.on_start() if call.is_start else answering.on_tool())

    return in_context(
        Launch(call.home, call.project or str(event.folder), read_only=call.read_only),
        work,
        Offload(deadline=deadline),
    )
