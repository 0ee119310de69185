"""Looking after a store: checking it, counting it and rebuilding what is derived."""
