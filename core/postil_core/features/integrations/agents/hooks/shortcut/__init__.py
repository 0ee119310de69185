"""Repeating a hook's answer, or showing that none is due, from what the ordinary path left under `runtime/`.

Only `survey` may import pydantic, asyncio or dataclasses: each costs more than a whole shortcut.
"""
