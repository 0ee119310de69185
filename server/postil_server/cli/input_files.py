"""Reading a document that a command is pointed at: a file, or `-` for stdin."""

import json
from pathlib import Path
from typing import Any

from postil_core.base import limits
from postil_core.base.errors import NotFoundError, RefusedError, explain_os_error
from postil_core.base.files import decode_text
from postil_server.cli.parameters import read_stdin

_LARGEST_BYTES = 4 * limits.CONTENT_BYTES


def read_document(name: str) -> str:
    if name == "-":
        return read_stdin()
    try:
        with Path(name).expanduser().open("rb") as file:
            data = file.read(_LARGEST_BYTES + 1)
        limits.enforce("input", len(data), _LARGEST_BYTES, "bytes or more")
        return decode_text(data)
    except FileNotFoundError:
        raise NotFoundError("file_not_found", f"There is no file {name}.") from None
    except OSError as error:
        raise explain_os_error(error) from None
    except UnicodeDecodeError:
        raise RefusedError(
            "invalid_content", f"{name} is not UTF-8 text. Convert it, and try again."
        ) from None


def read_json_object(name: str) -> dict[str, Any]:
    try:
        value = json.loads(read_document(name))
    except (ValueError, RecursionError) as error:
        raise RefusedError("invalid_content", f"The input is not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise RefusedError("invalid_content", "The input must be one JSON object.")
    return value
