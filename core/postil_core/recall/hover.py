"""The memories for the symbol under the cursor."""

from postil_core.context import Context
from postil_core.memories.memory import Memory
from postil_core.store import memories

SHOWN = 5

# Words that stand in backticks often enough, and that nobody hovers to learn about.
_KEYWORDS = frozenset(
    """and as assert async await bool break case catch class cls const continue def default defer del do elif else
    elseif end enum except export extends false False final finally fn for from func function if impl import in int
    interface is lambda let local match mod mut namespace new nil None not null or package pass private protected pub
    public raise return self Self static str string struct super switch then this throw trait true True try type
    undefined use using var void when while with yield""".split()  # noqa: SIM905
)


async def memories_naming(context: Context, word: str) -> list[Memory]:
    """Best first."""
    if word in _KEYWORDS:
        return []
    return (await memories.linked(await context.read(), "mention", word, await context.scopes(), SHOWN))[
        :SHOWN
    ]
