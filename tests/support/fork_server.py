"""A `postil` that starts at once: each call is a fork of one process that has done the imports.

The fork runs the real entry point with the caller's arguments, folder, environment and streams. It is not the
caller's child, so tests of how a process starts, signals or ends use the installed program instead.
"""

import gc
import json
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from tests.support.tools import ROOT

_CALLER = """\
#!{python} -IS
import json, os, socket, sys
server = socket.socket(socket.AF_UNIX)
server.connect({address!r})
socket.send_fds(server, [b"."], [0, 1, 2])
server.sendall(json.dumps([sys.argv, os.getcwd(), dict(os.environ)]).encode() + b"\\n")
sys.exit(server.recv(1)[0])
"""


@contextmanager
def forking_postil():
    """Gives the program's path. Its folder is a short one, since a socket's address has little room."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{folder}/socket")
        listener.listen()
        program = Path(folder) / "postil"
        program.write_text(_CALLER.format(python=sys.executable, address=address))
        program.chmod(0o755)
        with subprocess.Popen([sys.executable, "-m", __name__], cwd=ROOT, stdin=listener) as server:
            try:
                yield program
            finally:
                server.kill()


def _serve(listener):
    from postil_core.base.json_models import Model

    for package in ("postil_core", "postil_server.cli", "postil_server.lsp"):
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            if ".semantic." not in module.name:  # NumPy starts threads, which a fork would lose.
                import_module(module.name)
    for library in ("filelock", "psutil"):
        import_module(library)
    models = [Model]
    for model in models:
        models += model.__subclasses__()
        model.model_rebuild()
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        with listener.accept()[0] as caller:
            if not os.fork():
                _supervise(caller)


def _supervise(caller):
    """Tell the caller the exit status, and kill the program if the caller is killed."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    streams = socket.recv_fds(caller, 1, 3)[1]
    request = json.loads(caller.makefile("rb").readline())
    if not (program := os.fork()):
        _run(streams, *request)
    threading.Thread(target=lambda: caller.recv(1) or os.kill(program, signal.SIGKILL), daemon=True).start()
    with suppress(OSError):
        caller.send(bytes([os.waitstatus_to_exitcode(os.waitpid(program, 0)[1]) % 256]))
    os._exit(0)


def _run(streams, arguments, folder, environment):
    from postil_server.cli.main import main

    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    sys.stdin, sys.stdout, sys.stderr = map(os.fdopen, range(3), "rww")
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = arguments
    try:
        main()
    except SystemExit as ended:
        # Taking the interpreter apart would copy every page that the fork shares.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(ended.code)


if __name__ == "__main__":
    _serve(socket.socket(fileno=os.dup(0)))
