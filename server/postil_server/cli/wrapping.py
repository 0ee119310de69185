"""`postil run`: a command that behaves as if it were not wrapped, and whose outcome joins the window.

Nothing heavy is imported until the command has ended, and nothing that fails here changes its exit status.
"""

import logging
import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from postil_core.base.children import Child, start
from postil_core.base.errors import PostilError
from postil_core.features.capture.watch import commands
from postil_server.cli.relay import Relay
from postil_server.cli.terminal import complain, say, warn
from postil_server.launch import Launch

if TYPE_CHECKING:
    from postil_core.features.capture.watch.signals import Ended

log = logging.getLogger(__name__)

_TOLD_CHARS = 1200
_FROM_KEYBOARD = ("SIGINT", "SIGQUIT", "SIGBREAK")
_STOPPING = (*_FROM_KEYBOARD, "SIGTERM", "SIGHUP")
_SIGNAL_CHECK_S = 0.2
_PASSED_ON = (*_STOPPING, "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGWINCH")


def run_wrapped(launch: Launch, argv: Sequence[str], is_test: bool | None) -> int:
    is_test = commands.is_test(argv) if is_test is None else is_test
    started_ns = time.time_ns()
    try:
        # Any other command gets the terminal itself: a pager, for one, reads its keys from stderr.
        may_tell = sys.stderr.isatty() and commands.is_build_or_script(argv)
        with Relay(stdout=is_test, stderr=is_test or may_tell) as relay:
            status, was_interrupted = _run(argv, relay)
    except OSError as error:
        from postil_core.base.secrets import redact

        complain(redact(f"Cannot run {argv[0]}: {error.strerror}."))
        return 127 if isinstance(error, FileNotFoundError) else 126
    ended_ns = time.time_ns()
    with suppress(KeyboardInterrupt):
        from postil_core.features.capture.watch.signals import Ended

        line = relay.error_line if is_test else None
        _record(launch, Ended(argv, is_test, started_ns, ended_ns, status, was_interrupted, line))
        if status and not was_interrupted and sys.stderr.isatty() and relay.last_output:
            _tell_of_known_error(launch, " ".join(argv), relay.last_output)
    if status < 0:
        _die_of(-status)
    return status if status >= 0 else 128 - status


def _run(argv: Sequence[str], relay: Relay) -> tuple[int, bool]:
    received: list[signal.Signals] = []
    children: list[Child] = []

    def pass_on(number: int, frame: object) -> None:
        received.append(sent := signal.Signals(number))
        if sent.name == "SIGWINCH":
            relay.resize()
        # The terminal sends those to the command too, and twice means "now" to many programs.
        if children and not (sent.name in _FROM_KEYBOARD and _is_in_foreground()):
            children[0].send_signal(sent)

    with _handling(pass_on):
        # On Windows only `which` finds npm.cmd. Inherited descriptors may be make's job server.
        program = shutil.which(argv[0]) if sys.platform == "win32" else None
        child = start(
            argv, executable=program, stdin=None, stdout=relay.stdout, stderr=relay.stderr, close_fds=False
        )
        early = list(received)
        children.append(child)
        relay.start()
        for sent in early:
            child.send_signal(sent)
        # A signal that comes just before a wait, or to another thread, does not interrupt it. So this one wakes up.
        (waiting := threading.Thread(target=child.wait, daemon=True)).start()
        while waiting.is_alive():
            waiting.join(_SIGNAL_CHECK_S)
        return child.wait(), any(sent.name in _STOPPING for sent in received)


@contextmanager
def _handling(handler: "signal._HANDLER") -> Iterator[None]:
    """A signal that is ignored, as under nohup, stays so for the command."""
    with ExitStack() as stack:
        for number in (getattr(signal, name) for name in _PASSED_ON if hasattr(signal, name)):
            if signal.getsignal(number) != signal.SIG_IGN:
                with suppress(ValueError):  # Off the main thread.
                    stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


def _is_in_foreground() -> bool:
    if sys.platform == "win32":
        return True
    for descriptor in (0, 1, 2):
        with suppress(OSError):
            return os.tcgetpgrp(descriptor) == os.getpgrp()
    return False


def _record(launch: Launch, ended: "Ended") -> None:
    from postil_core.features.capture.watch.signals import record_run
    from postil_server.cli.running import in_context

    try:
        decision = in_context(launch, lambda context: record_run(context, ended))
    except Exception as error:
        log.debug("The run was not recorded", exc_info=error)
        # In a pipe, stderr is the command's alone.
        if sys.stderr.isatty():
            cause = error if isinstance(error, PostilError | OSError) else "POSTIL_DEBUG=1 shows why."
            warn(f"This run was not recorded. {cause}")
        return
    if decision and decision.outcome != "skipped" and sys.stderr.isatty():
        say(f"postil: {decision.message}", aside=True, dim=True)


def _tell_of_known_error(launch: Launch, command: str, output: str) -> None:
    from postil_core.features.recall.known_errors import memories_on_error
    from postil_core.model.excerpt import excerpt
    from postil_server.cli.running import in_context

    try:
        known = in_context(launch, lambda context: memories_on_error(context, command, output))
    except Exception as error:
        log.debug("Known errors could not be looked up", exc_info=error)
        return
    for memory in known:
        name = memory.name or "not reviewed yet"
        say(
            f"postil: This error is known ({name}): {excerpt(memory.content, _TOLD_CHARS)}",
            aside=True,
            fg="cyan",
        )


def _die_of(number: int) -> None:
    """As the command did: a shell stops a loop for a child that SIGINT killed, and not for one that exited."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(OSError, ValueError):  # SIGKILL has no handler to reset.
            signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)
