"""A repository with a real test in it, and real watchers on it."""

import subprocess
import sys
from dataclasses import dataclass

from tests.support.cli import DEADLINE_S, POSTIL, Postil
from tests.support.repos import Repo
from tests.support.waiting import eventually

CART = """import os
import sys


class Cart:
    def total(self, prices):
        return sum(prices)

    def count(self, prices):
        return len(prices)
"""
BROKEN = CART.replace("sum(prices)", "sum(prices) / 0")
FIXED = CART.replace("sum(prices)", "round(sum(prices), 2)")
ERROR = "ZeroDivisionError: division by zero"
TEST = (sys.executable, "-B", "test_cart.py")
# The command on a machine that has run out of file watches, with the error that watchfiles gives there.
WITHOUT_FILE_EVENTS = (
    sys.executable,
    "-c",
    """
import watchfiles.main
def refuse(*args):
    raise OSError('OS file watch limit reached. about ["/some/folder"] (Error { kind: MaxFilesWatch })')
watchfiles.main.RustNotify = refuse
from postil_server.cli.main import main
main()
""",
)


@dataclass
class Shop:
    repo: Repo
    postil: Postil

    @classmethod
    def create(cls, repo, postil):
        test = "from cart import Cart\n\nassert Cart().total([1, 2]) == 3\n"
        repo.commit({"cart.py": CART, "test_cart.py": test, ".gitignore": "output/\n*.cache\n"})
        return cls(repo, postil)

    def edit(self, text):
        self.repo.write({"cart.py": text})

    def test(self, status=0):
        ran = self.postil.run("run", "--", *TEST)
        assert ran.status == status, ran.err

    def flush(self):
        return self.postil("watch", "flush")

    def status(self):
        return self.postil("watch", "status")

    def decisions(self):
        return self.postil("watch", "audit")["decisions"]

    def memories(self):
        return [self.postil("get", card["id"]) for card in self.postil("list")["results"]]

    def configure(self, text):
        self.postil.home.mkdir(exist_ok=True)
        (self.postil.home / "config.toml").write_text(f"[watch]\n{text}\n")


class Watcher:
    """A `postil watch` process, ended when the `with` is."""

    def __init__(self, postil, log, *flags, command=(POSTIL,)):
        self.log = log
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [*command, "watch", *flags], cwd=postil.cwd, env=postil.env(), stdout=output, stderr=output
            )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait(DEADLINE_S)

    def says(self, words):
        eventually(lambda: words in self.log.read_text() or self.process.poll() is not None)
        assert words in self.log.read_text()
        return self
