"""Real git repositories in temporary folders."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "maintenance.auto=false"]


@dataclass
class Repo:
    root: Path

    @classmethod
    def create(cls, root, remote=None):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "-q", "-b", "main")
        if remote:
            repo.git("remote", "add", "origin", remote)
        return repo

    def git(self, *args):
        command = ["git", *IDENTITY, *map(str, args)]
        return subprocess.run(
            command, cwd=self.root, check=True, capture_output=True, text=True
        ).stdout.strip()

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")
