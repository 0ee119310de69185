"""An error as an editor shows it: with buttons where a terminal would be given a command."""

import re

from postil_core.base.errors import PostilError
from postil_core.features.panel.offers import action
from postil_core.model.action import Action

_SETTLED = "It no longer waits: it was settled or changed elsewhere."
_WORDING = {
    "memory_retired": ("It is retired, so nothing was changed.", ["restore"]),
    "anchor_detached": ("Its code is not in this work tree.", ["attach", "retire"]),
    "not_anchored": ("It is on none of this project's code.", []),
    "proposal_not_found": (_SETTLED, []),
    "ambiguity_not_found": (_SETTLED, []),
}
# A clause about a flag, a last sentence that sends the reader to a command for a list, or the advice to run
# `postil init`, for which the editors ask their own questions.
_FOR_A_TERMINAL = re.compile(
    r"(?s),? or (?:pass --|run `postil init`).*(?=\.$)|(?<=\.) (?:Run `postil init`.*|`postil [^`]*`[^.]*)\.$"
)


def for_editors(error: PostilError, subject: object) -> tuple[str, list[Action]]:
    """`subject` is the name or id that the request gave, if it gave one."""
    message, offers = _WORDING.get(error.code) or (_FOR_A_TERMINAL.sub("", error.message), [])
    id_ = error.details.get("id", subject)
    if error.code == "conflict" and error.details.keys() & {"digest", "rev"}:
        offers = ["diff" if "digest" in error.details else "open"]
    return message, [action(name, id_) for name in offers if isinstance(id_, str)]
