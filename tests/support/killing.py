"""A `postil` that is killed at a chosen step: just before or after it renames or deletes a file that is no cache."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import count

from tests.support.tools import ROOT


@contextmanager
def killable():
    """Gives `run(postil, step, *arguments)`, which is False if the command ended before that step."""

    def run(postil, step, *arguments):
        request = [["--user-confirmed", *arguments], str(postil.cwd), postil.env(), step]
        print(json.dumps(request), file=server.stdin, flush=True)
        status = int(server.stdout.readline())
        assert status in (0, -signal.SIGKILL)
        return status != 0

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", __name__], cwd=ROOT, **pipes) as server:
        yield run


def _serve():
    """Each command is a fork of this process, which has paid for the imports."""
    from postil_core.api.table import operations
    from postil_server.cli.main import run

    for name in ("update", "restore", "share", "purge"):
        operations()[name].request_type.model_rebuild()
    for line in sys.stdin:
        arguments, folder, environment, step = json.loads(line)
        if not (child := os.fork()):
            os.dup2(2, 1)
            os.chdir(folder)
            os.environ.update(environment)
            _die_at(step)
            try:
                os._exit(run(arguments))
            finally:
                os._exit(1)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _die_at(step):
    steps = count()

    def watched(call):
        def counted(path, *rest, **options):
            counts = os.path.lexists(path) and not {"runtime", "index"} & set(str(path).split("/"))
            if counts and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            call(path, *rest, **options)
            if counts and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        return counted

    os.replace, os.unlink = watched(os.replace), watched(os.unlink)


if __name__ == "__main__":
    _serve()
