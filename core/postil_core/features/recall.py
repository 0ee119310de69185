"""Finding and reading memories."""

from postil_core.operations import Feature, Operation

FEATURE = Feature(
    section="Recall",
    operations=[
        Operation("query", "recall.query:query", "Search this project's and the global memories."),
        Operation("list", "memories.read:list_memories", "List memories, the last changed first."),
        Operation("get", "memories.read:get", "Show one memory, whole."),
        Operation("related", "graph.related:related", "List a memory's neighbours, and why each is one."),
        Operation("history", "memories.read:history", "Show every revision of a memory."),
        Operation("prime", "recall.prime:prime", "Make the block that an agent reads before it starts."),
        Operation("show", "summary.loaded:show", "Show the global and the project MEMORY.md as loaded."),
        Operation("path", "summary.locations:path", "Show where the store and the MEMORY.md files are."),
    ],
    error_codes=["budget_too_small", "invalid_cursor"],
)
