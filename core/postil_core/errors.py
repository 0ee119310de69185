"""The core's few kinds of error. Each front door translates them in one place.

A message says what happened and what to do. A code is listed by the feature that raises it.
"""

from typing import Any


class PostilError(Exception):
    """Something failed, and it was not the input's fault."""

    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.details = details

    def as_json(self) -> dict[str, Any]:
        from pydantic.alias_generators import to_camel

        details = {to_camel(key): value for key, value in self.details.items()}
        return {"code": self.code, "message": self.message, "details": details}


class RefusedError(PostilError):
    """The input was refused, and nothing was written."""


class ConflictError(PostilError):
    """Nothing was saved, and someone has to decide."""


class NotFoundError(PostilError):
    """What was named does not exist."""
