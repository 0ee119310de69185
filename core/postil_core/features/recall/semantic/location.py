"""Whether there is a model, and where. Every query asks, so this imports nothing heavy."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from postil_core.base.files import stat_of
from postil_core.base.home import Home
from postil_core.store.store import Store

TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


@dataclass(frozen=True)
class ModelFiles:
    network: Path
    tokenizer: Path

    @property
    def version(self) -> str:
        """Vectors from another model mean nothing to this one."""
        found = stat_of(self.network)
        return f"{found.st_size}-{found.st_mtime_ns}" if found else ""


def downloads(home: Home) -> Path:
    return home.runtime("model")


def model_folder(store: Store) -> Path:
    configured = store.config.get().settings.semantic.model_dir
    return store.home.root / Path(configured).expanduser() if configured else downloads(store.home)


def find_model(store: Store) -> ModelFiles | None:
    """None unless both the files and the `semantic` extra are there."""
    folder = model_folder(store)
    if stat_of(f"{folder}/{TOKENIZER}") is None or not has_extra():
        return None
    return next(
        (ModelFiles(folder / name, folder / TOKENIZER) for name in NETWORKS if (folder / name).is_file()),
        None,
    )


def has_extra() -> bool:
    return all(find_spec(name) for name in ("numpy", "onnxruntime", "tokenizers"))
