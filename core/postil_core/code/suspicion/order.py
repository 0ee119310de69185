"""The rule for a note that describes an order which has changed."""

from collections.abc import Iterator
from itertools import combinations

from postil_core.code.suspicion import wording
from postil_core.code.suspicion.claims import Claim, significant_terms
from postil_core.code.suspicion.comparison import Comparison
from postil_core.code.suspicion.reason import Reason, quoted
from postil_core.code.suspicion.version import Line, is_message
from postil_core.model.words import words_of

_MOST_STEPS = 200


def order_changed(claim: Claim, change: Comparison) -> Iterator[Reason]:
    """Two things that it names have changed places; or one has, that it puts first or last."""
    if not claim.says(wording.ORDER) or not change.edits:
        return
    # What stands before the first edit is the same in both, and often declares the names in another order.
    start = change.edits[0].at
    then, now = _steps(change.then.lines[start:]), _steps(change.now.lines[start:])
    # A word that has more uses than it had, or fewer, did not merely move.
    steps = [each for each in then if each in now and change.then.tokens[each] == change.now.tokens[each]]
    calls = {each for each in steps if each in now[each][1].calls}
    named = {each for each in steps if _is_named(each, claim, is_call=each in calls)}
    others = calls if claim.says(wording.AT_AN_END) else set()
    pairs = combinations([each for each in steps if each in named or each in others][:_MOST_STEPS], 2)
    swapped = [
        (first, second)
        for first, second in pairs
        if now[second][0] < now[first][0] and named & {first, second}
        # Within a line, the order of anything but calls is the syntax's.
        if calls >= {first, second} or now[first][1] is not now[second][1]
    ]
    if swapped:
        first, second = max(swapped, key=lambda pair: len(calls.intersection(pair)))
        text = f"{quoted(first)} and {quoted(second)} have changed places"
        yield Reason(text, then[first][1].number, now[second][1].number)


def _is_named(token: str, claim: Claim, *, is_call: bool) -> bool:
    """By its name, or by all its words; a call by any of them, as "validates" for `validate_order()`."""
    words = words_of(token)
    parts = significant_terms(" ".join(words[1:] or words)) if not is_message(token) else frozenset()
    return token in claim.names or bool(parts & claim.terms and (is_call or parts <= claim.terms))


def _steps(lines: list[Line]) -> dict[str, tuple[int, Line]]:
    """Where each word first stands."""
    steps: dict[str, tuple[int, Line]] = {}
    for line in lines:
        for token in line.tokens:
            steps.setdefault(token, (len(steps), line))
    return steps
