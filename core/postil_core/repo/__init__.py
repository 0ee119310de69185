"""What a repository holds: its readable files, its history, and an index of its code."""
