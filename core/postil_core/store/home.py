"""Where things are in a store. Nothing here touches the disk."""

from dataclasses import dataclass
from pathlib import Path

from postil_core.memories.memory import GLOBAL


@dataclass(frozen=True)
class Home:
    root: Path

    @property
    def database(self) -> Path:
        return self.root / "memory.db"

    @property
    def index(self) -> Path:
        return self.root / "index"

    @property
    def backups(self) -> Path:
        return self.root / "backups"

    @property
    def config(self) -> Path:
        return self.root / "config.toml"

    def memory_dir(self, scope: str) -> Path:
        return self.root / ("memories/global" if scope == GLOBAL else f"memories/projects/{scope}")

    def summary_file(self, scope: str) -> Path:
        return self.memory_dir(scope) / "MEMORY.md"

    def runtime(self, project_id: str) -> Path:
        return self.root / "runtime" / project_id

    def lock_file(self, name: str) -> Path:
        return self.root / "runtime" / f"{name}.lock"
