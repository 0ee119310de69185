"""What a definition is known by."""

from functools import lru_cache

from postil_core.code.files.file import File, Spot
from postil_core.code.following.exact_digests import exact_digest
from postil_core.code.following.peers import peers, sketch
from postil_core.code.following.sketch import label, pack
from postil_core.code.parsing.definitions import Definition
from postil_core.code.parsing.tokens import digest_of
from postil_core.model.anchor import Shape, Sighting

_SIBLINGS_KEPT = 200


def shape_of(file: File, definition: Definition) -> Shape:
    others = peers(file, definition.kind)
    siblings = {
        label(d.symbol) for d in others.around(definition, _SIBLINGS_KEPT) if d.symbol != definition.symbol
    }
    overloads = [d for d in others.by_symbol[definition.symbol] if d is not definition]
    siblings |= {label(part) for d in overloads[:_SIBLINGS_KEPT] for part in (d.signature, d.digest)}
    before, after = neighbours(file, definition)
    return Shape(
        digest=definition.digest,
        file_digest=file.digest,
        sketch=pack(sketch(definition)),
        before=before,
        after=after,
        siblings=" ".join(sorted(siblings)),
        signature=definition.signature,
        kind=definition.kind,
        repeated=bool(overloads),
        exact=exact_digest(Spot(file, definition)),
    )


def is_same(seen: Sighting, shape: Shape, definition: Definition) -> bool:
    """Whether it is the code that was seen, once a new name and a new owner are changed back."""
    if definition.digest == shape.digest:
        return True
    old, new = (seen.symbol or "").split("."), definition.symbol.split(".")
    if old == new or definition.name not in (tokens := definition.tokens):
        return False
    owners = dict(zip(reversed(new[:-1]), reversed(old[:-1]), strict=False))
    # The new name may be a recursive call, or may have been in the body all along.
    at = tokens.index(definition.name)
    declared = [*tokens[:at], old[-1], *tokens[at + 1 :]]
    trials: tuple[tuple[list[str], dict[str, str]], ...] = (
        (declared, {}),
        (declared, owners),
        (tokens, owners | {new[-1]: old[-1]}),
    )
    return any(digest_of(back.get(token, token) for token in some) == shape.digest for some, back in trials)


@lru_cache(maxsize=64)
def siblings_in(labels: str) -> frozenset[str]:
    return frozenset(labels.split())


def neighbours(file: File, definition: Definition) -> tuple[str, str]:
    before, after = peers(file, definition.kind).neighbours(definition)
    return label(before.name) if before else "", label(after.name) if after else ""
