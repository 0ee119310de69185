"""Memories as a hover card, in Markdown that a memory's own text cannot turn into HTML, links or images."""

import re
from collections.abc import Sequence

from postil_core import clock
from postil_core.memories.memory import GLOBAL, Memory

_SHOWN_CHARS = 700
# Only spans that every Markdown parser reads as code: single backticks, on one line.
_CODE_SPAN = re.compile(r"((?<![`\\])`[^`\n]+`(?!`))")
_FENCED = re.compile(r"(?ms)^ {0,3}```([\w+#-]*)[ \t]*\n(.*?)(?:^ {0,3}```[ \t]*$|\Z)")
_ACTIVE = re.compile(r"[\\`<>\[\]|~]|\$(?=\()|&(?=#?\w+;)")


def hover_card(memories: Sequence[Memory]) -> str:
    return "\n\n---\n\n".join(
        f"{inert(_shortened(memory.content))}\n\n{_footer(memory)}" for memory in memories
    )


def inert(text: str) -> str:
    """Emphasis, lists and code stay; whatever could load or run something is escaped."""
    parts, start = [], 0
    for block in _FENCED.finditer(text):
        # Longer than any run of backticks inside, so that the code cannot close it.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block[2]))])
        parts += [
            _inert_prose(text[start : block.start()]),
            f"{fence}{block[1]}\n{block[2].rstrip()}\n{fence}",
        ]
        start = block.end()
    return "\n\n".join(part for part in [*parts, _inert_prose(text[start:])] if part)


def _inert_prose(text: str) -> str:
    pieces = _CODE_SPAN.split(text.strip("\n"))
    return "".join(
        piece if index % 2 else _ACTIVE.sub(r"\\\g<0>", piece) for index, piece in enumerate(pieces)
    )


def _shortened(content: str) -> str:
    return content if len(content) <= _SHOWN_CHARS else content[:_SHOWN_CHARS].rstrip() + "…"


def _footer(memory: Memory) -> str:
    facts = [
        memory.type,
        *(["global"] if memory.scope == GLOBAL else []),
        memory.source,
        clock.age(memory.updated),
    ]
    return f"*Memory · {' · '.join(facts).replace('_', ' ')}*"
