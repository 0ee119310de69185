"""Memories: what one is, and the operations on its life."""
