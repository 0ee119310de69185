"""The `postil` command, run in this process for speed or as a real one."""

import io
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from postil_server.cli.main import run

POSTIL = str(Path(sys.executable).with_name("postil"))
DEADLINE_S = 180


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def error(self):
        return self.json["error"]


@dataclass
class Postil:
    """`postil("add", "text")` gives the JSON result, and fails the test on any other exit status."""

    home: Path
    cwd: Path

    def __call__(self, *args, status=0, stdin=b"", person=False):
        ran = self.run("--json", *(["--user-confirmed"] if person else []), *args, stdin=stdin)
        assert ran.status == status, ran.out + ran.err
        return ran.json

    def at(self, cwd):
        return Postil(self.home, Path(cwd))

    def run(self, *args, stdin=b""):
        out, err = io.StringIO(), io.StringIO()
        typed = io.TextIOWrapper(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin))
        with (
            chdir(self.cwd),
            redirect_stdout(out),
            redirect_stderr(err),
            mock.patch.object(sys, "stdin", typed),
            mock.patch.dict(os.environ, POSTIL_HOME=str(self.home)),
            # In a thread, so that it has an event loop of its own inside an async test.
            ThreadPoolExecutor(1) as pool,
        ):
            status = pool.submit(run, list(map(str, args))).result()
        return Ran(status, out.getvalue(), err.getvalue())

    def env(self, **more):
        return {**os.environ, "POSTIL_HOME": str(self.home), **more}

    def process(self, *args, stdin=b"", env=None, before=(), **options):
        """As a real process. `before` is a command to wrap it in."""
        done = subprocess.run(
            [*before, POSTIL, *map(str, args)],
            input=stdin,
            cwd=self.cwd,
            env=self.env(**(env or {})),
            capture_output=True,
            timeout=DEADLINE_S,
            **options,
        )
        return Ran(done.returncode, done.stdout.decode(), done.stderr.decode())

    def contents(self, *args):
        """The texts that `query` or `list` gives."""
        return [card.get("content") for card in self(*args)["results"]]

    @property
    def summary(self):
        """The project's MEMORY.md."""
        return Path(self("path")["project"]["memoryFile"])

    def files_holding(self, text):
        return [
            file for file in self.home.rglob("*") if file.is_file() and text.encode() in file.read_bytes()
        ]
