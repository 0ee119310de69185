"""What an edit did to a file, formatting and comments aside."""

from collections import defaultdict

from postil_core.code.definitions import Definition
from postil_core.code.source import parse
from postil_core.code.tokens import tokenize_text


def changed_definitions(path: str, before: str, after: str) -> list[Definition]:
    """The definitions of `after` that are new or differ. An owner is left out if a member accounts for it."""
    old, new = parse(path, before), parse(path, after)
    known = defaultdict(set)
    for definition in old.definitions if old else []:
        known[definition.symbol].add(definition.digest)
    changed = [d for d in (new.definitions if new else []) if d.digest not in known[d.symbol]]
    owners = {definition.symbol.rpartition(".")[0] for definition in changed}
    return [definition for definition in changed if definition.symbol not in owners]


def only_formatting(path: str, before: str, after: str) -> bool:
    """Whether the two texts are the same code. Without a parser, only white space is ignored."""
    old, new = parse(path, before), parse(path, after)
    if old and new:
        return old.tokens.texts == new.tokens.texts
    return tokenize_text(before).texts == tokenize_text(after).texts
