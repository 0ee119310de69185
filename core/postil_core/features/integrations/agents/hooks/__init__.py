"""What an agent is told as it starts, reads, edits and runs commands."""
