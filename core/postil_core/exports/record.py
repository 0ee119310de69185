"""One memory in an export: its fields as they are now and, under `postil`, all that a merge needs."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from postil_core.memories.revision import Revision
from postil_core.model import Stored

FORMAT = 1
ENVELOPE = "postil"


class ExportedProject(Stored):
    name: str
    keys: list[str]
    first_commit: str | None = None


class Record(Stored):
    """An export's line, once read. The first revision is the one that is shown."""

    revisions: list[Revision] = Field(min_length=1)
    project: ExportedProject | None = None


def as_row(shown: Revision, others: Sequence[Revision], project: ExportedProject | None) -> dict[str, Any]:
    revision = shown.as_json()
    row: dict[str, Any] = revision.pop("snapshot")
    row[ENVELOPE] = {
        "format": FORMAT,
        "revision": revision,
        "history": [other.as_json() for other in others],
        "project": project and project.as_json(),
    }
    row[ENVELOPE]["check"] = _check(row)
    return row


def is_intact(row: dict[str, Any]) -> bool:
    """A revision never changes, so a row that someone has edited is one no longer."""
    envelope = dict(row[ENVELOPE])
    return bool(envelope.pop("check", None) == _check({**row, ENVELOPE: envelope}))


def from_row(row: dict[str, Any]) -> Record:
    """Raises a ValueError, KeyError or TypeError for a row of another shape."""
    snapshot = dict(row)
    envelope = snapshot.pop(ENVELOPE)
    shown = {**envelope["revision"], "snapshot": snapshot}
    return Record.model_validate({"revisions": [shown, *envelope["history"]], "project": envelope["project"]})


def _check(row: dict[str, Any]) -> str:
    # Tools such as jq sort keys and write 1.0 as 1. Neither is an edit.
    text = json.dumps(row, sort_keys=True, separators=(",", ":")).replace(".0,", ",").replace(".0}", "}")
    return hashlib.sha256(text.encode()).hexdigest()[:16]
