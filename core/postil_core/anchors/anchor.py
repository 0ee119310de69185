"""What an author saw when they tied a memory to code, and where that code is now."""

from typing import Literal

from pydantic import Field

from postil_core.model import Model, Request, Stored

AnchorState = Literal["fresh", "changed", "detached", "unknown"]


class Anchor(Stored):
    """Part of a revision: it never changes when the code moves."""

    path: str
    symbol: str | None = None
    line: int | None = None


class Selection(Request):
    """A cursor or a selection in an editor. Lines count from 1, and columns are code points from 0."""

    path: str
    first_line: int = Field(ge=1)
    last_line: int = Field(ge=1)
    first_column: int = Field(0, ge=0)
    last_column: int = Field(0, ge=0)
    text: str | None = Field(None, description="The whole buffer, which may be unsaved.")


Place = str | Selection


class Location(Model):
    """Where an anchor is in one work tree."""

    state: AnchorState
    path: str
    line: int | None = None
    symbol: str | None = None
