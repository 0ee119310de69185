"""The one gate for whatever is made for others. It knows what is personal, local only, secret or purged."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from postil_core.base.secrets import find_secrets
from postil_core.model.admit import secrets_in
from postil_core.model.memory import Memory
from postil_core.model.revision import Revision, heads_of

Audience = Literal["store", "shared_note", "pull_request"]
"""`store` is a sync, a bundle, an export or a merge. Only for a pull request did nobody choose what goes."""
Withheld = Literal["personal", "local_only", "secret", "purged"]

# Runs of this many words survive rewrapping and a small edit, and seldom meet by chance.
_RUN_WORDS = 4
# A shorter text would be found in files that never held the memory.
_TELLING_CHARS = 8
_ID_COMMENT = re.compile(r"<!--\s*id:\s*([0-9a-f]{10})\s*-->")


def why_withheld(
    item: Memory | Sequence[Revision] | str,
    audience: Audience,
    *,
    already_out: Collection[str] = (),
    private: "PrivateTexts | None" = None,
) -> Withheld | None:
    """Why a memory, a memory's history or a loose text may not go there; None if it may.

    A history leaves whole or not at all. The revs that are `already_out` cannot leak again.
    A loose text, such as a topic file, is also searched for the `private` memories.
    """
    if isinstance(item, str):
        return "secret" if find_secrets(item) else private.found_in(item) if private else None
    if isinstance(item, Memory):
        if audience == "pull_request":
            # What is read in place is the repository's own word, and was cleared of secrets when it was read.
            return None if item.in_file else "personal"
        return "secret" if _holds_secret(item) else "local_only" if item.local_only else None
    if audience == "pull_request":
        return "personal"
    if any(has_secret(revision) for revision in item if revision.rev not in already_out):
        return "secret"
    heads = heads_of({revision.rev: revision for revision in item})
    return "local_only" if any(head.snapshot.local_only for head in heads) else None


def has_secret(revision: Revision) -> bool:
    return _holds_secret(revision.snapshot) or bool(
        revision.model_extra and find_secrets(json.dumps(revision.model_extra))
    )


def _holds_secret(memory: Memory) -> bool:
    """Searched afresh, since the rules may know more kinds of secret than when it was written."""
    return memory.holds_secret or any(secrets_in(memory))


class PrivateTexts:
    """Recognises the memories that stay here in other text: by a bullet's id, or by most of their words."""

    def __init__(self, withheld: Iterable[Memory], purged_ids: Iterable[str]) -> None:
        self._by_short_id: dict[str, Withheld] = {id_[:10]: "purged" for id_ in purged_ids}
        self._texts: list[tuple[Withheld, int]] = []
        """Each with how many runs it has."""
        self._by_run: dict[tuple[str, ...], list[int]] = {}
        for memory in withheld:
            reason: Withheld = "secret" if memory.holds_secret else "local_only"
            self._by_short_id[memory.id[:10]] = reason
            if len("".join(words := _words(memory.content))) >= _TELLING_CHARS:
                runs = _runs(words, min(len(words), _RUN_WORDS))
                for run in runs:
                    self._by_run.setdefault(run, []).append(len(self._texts))
                self._texts.append((reason, len(runs)))
        self._lengths = set(map(len, self._by_run))

    def found_in(self, text: str) -> Withheld | None:
        if reason := next(filter(None, map(self._by_short_id.get, _ID_COMMENT.findall(text))), None):
            return reason
        words = _words(_ID_COMMENT.sub("", text)) if self._texts else []
        runs = (run for length in self._lengths for run in _runs(words, length))
        hits = Counter(number for run in runs for number in self._by_run.get(run, ()))
        return next(
            (self._texts[at][0] for at, count in hits.items() if 2 * count > self._texts[at][1]), None
        )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _runs(words: Sequence[str], length: int) -> set[tuple[str, ...]]:
    return {tuple(words[start : start + length]) for start in range(len(words) - length + 1)}
