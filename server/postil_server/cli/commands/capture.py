"""Capturing work, curating it, and the timeline of both."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from postil_core.base import clock
from postil_core.base.errors import RefusedError, describe_invalid
from postil_server.cli.registry import command
from postil_server.cli.spec import Values
from postil_server.cli.terminal import hint, say, table, warn

if TYPE_CHECKING:
    from postil_core.features.capture.captures.activity import Activity, EventDetail
    from postil_core.features.capture.captures.capturing import CaptureResult
    from postil_core.features.capture.captures.curation import CurateResult, RememberResult
    from postil_core.model.capture import Curated


def _read_record(values: Values) -> None:
    """Flags count over the file."""
    from pydantic import ValidationError

    from postil_core.model.capture import CaptureRequest
    from postil_server.cli.input_files import read_json_object

    if "record" in values:
        try:
            given = CaptureRequest.model_validate(read_json_object(values["record"]))
        except ValidationError as error:
            raise RefusedError("invalid_params", f"{describe_invalid(error)}.") from None
        values.update(dict(given) | values)


def _record_flags() -> dict[str, Any]:
    several = {
        "file": "A file that it came from.",
        "commit": "The hash of a commit that it came from.",
        "note": "Something learnt, which becomes a memory.",
    }
    flags = [
        click.Option([f"--{name}", f"{name}s"], multiple=True, metavar=name.upper(), help=text)
        for name, text in several.items()
    ]
    whole = "The record as JSON, which can also hold tests and candidates; - for stdin."
    return {
        "hide": ["files", "commits", "notes", "tests", "candidates"],
        "extra": [*flags, click.Option(["--from", "record"], metavar="FILE", help=whole)],
        "prepare": _read_record,
    }


def _status(result: CurateResult, values: Values) -> int:
    return 3 if {each.outcome for each in result.curated} - {"skipped"} == {"proposed"} else 0


@command(
    "capture",
    examples=[
        "capture --title 'Fix rounding' --file cart.py --note 'Round once, at the end.'",
        "capture --from -",
    ],
    **_record_flags(),
)
def capture(result: CaptureResult) -> None:
    """It must name a file or a commit. No memory is made until `postil curate`; `postil remember` does both
    at once. For a single fact, use `postil add`, or `postil save` to give it a name and tags.
    """
    say(f"{'Captured' if result.status == 'captured' else 'Already captured'} as {result.capture_id[:8]}.")
    hint("`postil curate` turns the waiting captures into memories.")


@command("curate", status=_status)
def curate(result: CurateResult) -> None:
    """No model is used, and nothing is replaced: a likely replacement waits in `postil review`."""
    _show_run(result, "No capture is waiting.")


@command(
    "remember",
    examples=["remember --file cart.py --note 'Round once, at the end.'"],
    status=_status,
    **_record_flags(),
)
def remember(result: RememberResult) -> None:
    """Use it after a piece of work, whose files or commits it must name. To keep the record and make its
    memories later, use `postil capture`. For a single fact, use `postil add`, or `postil save` to give it a
    name and tags.
    """
    _show_run(result, f"Already remembered, as capture {result.capture_id[:8]}.")


@command("activity")
def activity(result: Activity) -> None:
    rows = [[event.id[:8], clock.age(event.time), event.kind, event.summary] for event in result.events]
    table(["id", "when", "what", "summary"], rows)
    hint("`postil activity show ID` has more." if rows else "Nothing has been captured or scanned here yet.")


@command("activity show", arguments=["id"], examples=["activity show 3f9a1c2e"])
def activity_show(result: EventDetail) -> None:
    event, record = result.event, result.capture
    say(f"{event.kind} {event.id}, {clock.age(event.time)}: {event.summary}", bold=True)
    facts: list[tuple[str, str | None]] = [
        ("capture", each) for each in event.capture_ids if each != event.id
    ]
    if record:
        facts += [("source", record.source), ("prompt", record.prompt), ("summary", record.summary)]
        facts += [("files", ", ".join(record.files)), ("commits", ", ".join(record.commits))]
        facts += [("git", record.git_summary), ("curation", record.run_id)]
        facts += [("passed" if t.passed else "failed", f"{t.command}  {t.error or ''}") for t in record.tests]
        facts += [("candidate", draft.content) for draft in record.candidates]
    for name, value in [*facts, ("report", event.report)]:
        if value:
            say(f"  {name}: {value.strip()}")
    _show_curated(event.curated)


def _show_run(result: CurateResult, when_none: str) -> None:
    say(f"Curation run {result.run_id[:8]}:" if result.run_id else when_none)
    _show_curated(result.curated)
    for warning in result.warnings:
        warn(warning.message)


def _show_curated(curated: Sequence[Curated]) -> None:
    for each in curated:
        memory = (each.id or "")[:8]
        said = {
            "saved": f"saved as {memory}",
            "merged": f"already known: added its provenance to {memory}",
            "proposed": f"may replace {memory}: waits in `postil review` as {(each.proposal or '')[:8]}",
            "skipped": f"skipped. {each.reason}",
        }
        say(f"  {said[each.outcome]}")
