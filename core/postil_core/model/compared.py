"""The code of one anchor as it was accepted, beside the code as it is now."""

from pydantic import Field

from postil_core.base.json_models import Model
from postil_core.model.anchor import CommitSummary, Location


class Focus(Model):
    """Where a diff opens: at what bears on the note, or else at the first difference."""

    then_line: int = Field(description="A line of `then`, from 1.")
    now_line: int = Field(description="A line of `now`, from 1.")
    hunks: list[int] = Field(description="The hunks of `diff` that bear on the note, counted from 0.")


class Compared(Location):
    then: str | None = Field(description="Null if the code was not kept, and git does not have it.")
    now: str | None = Field(description="Null if it is detached.")
    diff: str = Field(description="The two as a unified diff.")
    focus: Focus | None = Field(None, description="Null unless there are two versions, and they differ.")
    commits: list[CommitSummary] = Field([], description="Those that changed the code since, newest first.")
