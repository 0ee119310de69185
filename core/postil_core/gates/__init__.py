"""The pure rules that every write passes."""
