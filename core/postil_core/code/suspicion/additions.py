"""Rules for a note that rules out something which the code has gained, other than a branch."""

from collections.abc import Iterable, Iterator

from postil_core.code.suspicion import wording
from postil_core.code.suspicion.claims import Claim, significant_terms
from postil_core.code.suspicion.comparison import Comparison
from postil_core.code.suspicion.reason import Reason, despite, quoted
from postil_core.code.suspicion.version import is_literal, is_message, terms_in, terms_of


def denied_thing(claim: Claim, change: Comparison) -> Iterator[Reason]:
    """It says that there is no limit, and a word for one has appeared, or is passed where it was not."""
    if not (denial := claim.says(wording.DENIAL)):
        return
    denied = significant_terms(claim.text[denial.start() :].partition(",")[0])
    # "Links are not tracked" denies its subject too.
    absent = (claim.terms if claim.says(wording.PASSIVE_DENIAL) else denied) - change.then.terms.keys()
    for edit in change.edits:
        is_argument = edit.old and not edit.removed and any(line.calls for line in edit.old)
        terms = denied | absent if is_argument else absent
        for line in edit.new:
            if token := _token_with(terms, [each for each in line.tokens if each in edit.added]):
                yield despite(denial, line, token if terms_of(token) & absent else None)
                return
    for helper in change.helpers:
        if _token_with(absent, helper.tokens):
            yield despite(denial, change.now.names[helper.name], helper.name)


def new_item(claim: Claim, change: Comparison) -> Iterator[Reason]:
    """One more in a list, a table or a run of like lines, where the claim gave them all."""
    if not (closed := claim.says(wording.CLOSED_LIST)):
        return
    for edit in change.edits:
        siblings = change.siblings_of(edit)
        is_longer = edit.old and edit.added and not edit.removed and all(map(is_literal, edit.added))
        is_the_code = 2 * len(siblings) > len(change.then.lines)
        if is_the_code or ((siblings or is_longer) and claim.terms & terms_in([*edit.new, *siblings])):
            line = next((line for line in edit.new if edit.added.keys() & line.tokens), edit.new[0])
            yield despite(closed, line, ", ".join(edit.added) if is_longer else None)


def new_step(claim: Claim, change: Comparison) -> Iterator[Reason]:
    """A new call on what the claim is about, where it gave all the steps, or said that there were none."""
    untouched, absolute = claim.says(wording.UNTOUCHED), claim.says(wording.ABSOLUTE)
    for edit in change.edits:
        word = (
            (untouched if claim.terms & terms_in(edit.old) else None) if edit.old else absolute or untouched
        )
        for line in edit.new:
            calls = line.calls - change.then.names.keys()
            if word and calls and _token_with(claim.terms, line.tokens):
                yield despite(word, line, min(calls))
                return


def done_again(claim: Claim, change: Comparison) -> Iterator[Reason]:
    """It says "once" of something that is now called in more places."""
    for name in change.then.names if claim.says(wording.ONCE) else ():
        if claim.terms & terms_of(name):
            then, now = (
                [line for line in each.lines if name in line.calls] for each in (change.then, change.now)
            )
            if len(then) == 1 < len(now):
                line = next((each for each in now if each.tokens != then[0].tokens), now[1])
                text = f'it says "once", and {quoted(name)} is called {len(now)} times'
                yield Reason(text, now_line=line.number)


def _token_with(terms: frozenset[str], tokens: Iterable[str]) -> str | None:
    return next((token for token in tokens if not is_message(token) and terms & terms_of(token)), None)
