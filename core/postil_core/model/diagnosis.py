"""What `doctor` and a purge report."""

from typing import Literal

from pydantic import Field

from postil_core.base.json_models import Model


class Diagnosis(Model):
    check: str
    status: Literal["ok", "warning", "error"]
    message: str
    remedy: str | None = Field(None, description="What to do, unless all is well.")


class RemainingCopy(Model):
    # A file that a purge could not clear.
    path: str
    reason: str


def ok(check: str, message: str) -> Diagnosis:
    return Diagnosis(check=check, status="ok", message=message)


def warning(check: str, message: str, remedy: str) -> Diagnosis:
    return Diagnosis(check=check, status="warning", message=message, remedy=remedy)
