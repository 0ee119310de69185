"""The edges from a memory or a piece of code, each with its weight and its reason. Pure."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from postil_core.model.anchor import Location
from postil_core.model.code_facts import Edge
from postil_core.model.edges import symbol_target
from postil_core.store.graph import Node

# How likely a memory at the other end is to matter, were it the only one there. Set by judgement: the same
# code, then the code that it calls, then whatever is merely said of both.
_SAME_CODE, _SAME_FILE, _SYMBOL_NAMED = 0.9, 0.4, 0.6
_SHARED = {"artifact": (0.7, "both use the artifact {}"), "tag": (0.3, "both are tagged {}")}
_OUTWARD = {
    "call": (0.7, "calls"),
    "reference": (0.5, "uses"),
    "test": (0.5, "tests"),
    "import": (0.3, "imports"),
}
# A caller can break on a change, but a callee's warning holds for whoever calls it.
_INWARD = 0.6


class Code(NamedTuple):
    """Where a memory's code must be now. No symbol is anywhere in the file, and an empty one is on none."""

    path: str
    symbol: str | None = None


@dataclass(frozen=True)
class Tie:
    to: Node | Code
    weight: float
    reason: str


def ties_of_memory(nodes: Sequence[Node], locations: Sequence[Location]) -> Iterator[Tie]:
    for node in nodes:
        if node.kind in _SHARED:
            weight, reason = _SHARED[node.kind]
            yield Tie(node, weight, reason.format(node.target))
        elif node.kind == "mention":
            yield from ties_of_name(node.target, "both are about {}")
        elif node.kind == "path" and not locations:  # A workflow's script.
            yield from _to_file(node.target)
    for location in locations:
        yield from _to_file(location.path)
        if location.symbol and location.state != "detached":
            yield from _to_code(location.path, location.symbol, _SAME_CODE, f"both are on {location.symbol}")


def ties_of_name(name: str, reason: str) -> Iterator[Tie]:
    for kind in ("mention", "symbol"):
        yield Tie(Node(kind, name), _SYMBOL_NAMED, reason.format(name))


def ties_along(outward: Iterable[Edge], inward: Iterable[Edge]) -> Iterator[Tie]:
    """To the code that some code uses, and to the code that uses it."""
    for edges, is_outward in ((outward, True), (inward, False)):
        for edge in edges:
            weight, verb = _OUTWARD[edge.kind]
            reason = f"{edge.symbol or edge.path} {verb} {edge.target_symbol or edge.target_path}"
            path, symbol = (edge.target_path, edge.target_symbol) if is_outward else (edge.path, edge.symbol)
            yield from _to_code(path, symbol, weight if is_outward else weight * _INWARD, reason)


def _to_file(path: str) -> Iterator[Tie]:
    yield from (Tie(to, _SAME_FILE, f"both are on {path}") for to in (Code(path), Node("path", path)))


def _to_code(path: str, symbol: str, weight: float, reason: str) -> Iterator[Tie]:
    yield Tie(Code(path, symbol), weight, reason)
    if symbol:
        yield Tie(Node("mention", symbol_target(symbol)), weight * _SYMBOL_NAMED, reason)
