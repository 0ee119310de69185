"""Several stores, each with its own clone of one project, and a bare repository between them."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.support.cli import Postil
from tests.support.repos import Repo

SHOP = "git@example.invalid:team/shop.git"


class Machine(Postil):
    @classmethod
    def create(cls, folder, origin=SHOP):
        return cls(folder / "store", Repo.create(folder / "shop", origin).root)

    def in_project(self, name):
        folder = self.home.parent / name
        if not folder.exists():
            Repo.create(folder, f"git@example.invalid:team/{name}.git")
        return Machine(self.home, folder)

    def save(self, name, content, *flags, **options):
        return self("save", "--name", name, "--content", content, "--keep-similar", *flags, **options)

    def update(self, name, content, **options):
        return self("update", name, "--content", content, "--keep-similar", **options)

    def push(self):
        return self("sync", "--push")

    def texts(self):
        return {card["name"]: card["content"] for card in self("list", "--limit", "500")["results"]}

    def pending(self):
        return self("ambiguity", "list", "--pending")["ambiguities"]

    def review(self):
        return self("review", "list")["items"]

    def topic(self, name="debugging.md"):
        self.summary.parent.mkdir(parents=True, exist_ok=True)
        return self.summary.with_name(name)

    def files(self):
        return {file: file.read_bytes() for file in self.home.rglob("*") if file.is_file()}

    def git(self, *args):
        return Repo(self.home).git(*args)


@dataclass
class Remote:
    path: Path

    @classmethod
    def create(cls, path):
        subprocess.run(["git", "init", "-q", "--bare", path], check=True)
        return cls(path)

    def git(self, *args):
        return Repo(self.path).git(*args)

    def paths(self):
        return self.git("ls-tree", "-r", "--name-only", "HEAD").splitlines()

    def ever_had(self, text):
        """In any object, whether a commit leads to it or not."""
        command = ["git", "cat-file", "--batch-all-objects", "--batch"]
        return text.encode() in subprocess.run(command, cwd=self.path, check=True, capture_output=True).stdout

    def clone(self, folder):
        self.git("clone", "-q", self.path, folder)
        return Repo(folder)


def settle(*machines):
    """Until the last has what the first had, and the first what the last had."""
    for machine in (*machines, *machines[:-1]):
        machine.push()
