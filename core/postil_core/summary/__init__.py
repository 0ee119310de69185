"""MEMORY.md: the pinned memories as bullets among a person's own prose, read and written both ways."""
