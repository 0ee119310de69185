"""Making a name from a text, one that no other memory has."""

import re
import unicodedata
from collections.abc import Sequence

from postil_core.base.errors import RefusedError
from postil_core.base.home import GLOBAL
from postil_core.model.memory import Memory
from postil_core.store import memories
from postil_core.store.db import Db

_WORDS = 6
_CHARS = 48
_FILLER = frozenset(["a", "an", "the", "trigger", "is", "are", "of", "to", "that", "its", "it"])


async def with_names(db: Db, drafts: Sequence[Memory]) -> list[Memory]:
    """The same memories, with a name on those that had none."""
    wanted = {memory.id: _name_for(memory) for memory in drafts if not memory.name}
    if not wanted:
        return list(drafts)
    taken = await memories.names_in_use(db, wanted.values()) | {(each.scope, each.name) for each in drafts}
    taken_anywhere = {name for _, name in taken}
    named = []
    for memory in drafts:
        if name := wanted.get(memory.id):
            # A project reads the global scope too, so a name must be free in both.
            clashes = (
                name in taken_anywhere
                if memory.scope == GLOBAL
                else {(memory.scope, name), (GLOBAL, name)} & taken
            )
            name = f"{name}-{memory.id[:8]}" if clashes else name
            taken.add((memory.scope, name))
            taken_anywhere.add(name)
        named.append(memory.model_copy(update={"name": name}) if name else memory)
    return named


def present_name(memory: Memory, versions: Sequence[Memory]) -> str:
    """Its name, unless that was made from an earlier wording, which would be told by it."""

    def is_made_from(version: Memory) -> bool:
        return bool(re.fullmatch(rf"{re.escape(_name_for(version))}(-[0-9a-f]{{4,8}})*", memory.name))

    if is_made_from(memory) or not any(map(is_made_from, versions)):
        return memory.name
    return f"{_name_for(memory)}-{memory.id[:4]}"


def ambiguous(name: str, matches: Sequence[Memory]) -> RefusedError:
    choices = ", ".join(
        f"{each.id} ({each.file or ('global' if each.scope == GLOBAL else 'project')})" for each in matches
    )
    message = f"More than one memory is called {name!r}. Give the id of the one that you mean: {choices}."
    return RefusedError("ambiguous_name", message, ids=[each.id for each in matches])


def _name_for(memory: Memory) -> str:
    if memory.holds_secret:
        return f"secret-{memory.id[:8]}"
    # Only Latin accents go: other scripts need their marks.
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", memory.content[:400]))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain).lower())
    name = ""
    for word in [word for word in words if word not in _FILLER][:_WORDS]:
        if name and len(name) + len(word) >= _CHARS:
            break
        name = f"{name}-{word}" if name else word[:_CHARS]
    return name or "memory"
