"""Finding and reading memories."""

from postil_core.api.operation import Feature, rows_in

row = rows_in("features.recall")
memories_row = rows_in("features.memories")

FEATURE = Feature(
    section="Recall",
    operations=[
        row("query", "query:query", "Search this project's and the global memories."),
        memories_row("list", "read:list_memories", "List memories, the last changed first."),
        memories_row("get", "read:get", "Show one memory, whole."),
        row("related", "related:related", "List a memory's neighbours, and why each is one."),
        memories_row("history", "history:history", "Show every revision of a memory."),
        row("prime", "prime:prime", "Make the block that an agent reads before it starts."),
        row("show", "show:show", "Show the global and the project MEMORY.md as loaded."),
        memories_row("path", "paths:path", "Show where the store and the MEMORY.md files are."),
    ],
)
