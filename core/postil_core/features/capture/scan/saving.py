"""Filing a scan's accepted candidates: one capture, curated at once, and a report."""

import asyncio
import hashlib
from dataclasses import replace
from pathlib import Path

from postil_core.base import clock
from postil_core.base.errors import explain_os_error
from postil_core.base.files import write_atomically
from postil_core.engine.context import Context
from postil_core.engine.writing.writer import writing
from postil_core.features.capture.captures.capturing import keep, prepare
from postil_core.features.capture.captures.curation import as_machine, run_curation
from postil_core.features.capture.scan.candidates import ScanCandidate
from postil_core.features.capture.scan.citations import Citations
from postil_core.features.capture.scan.prompt import PROMPT_VERSION, Dossier
from postil_core.features.capture.scan.result import REPORTS, Counts, ScanReport, ScanResult
from postil_core.features.repo_index.index import Indexed
from postil_core.model.capture import CaptureCandidate, CaptureRequest, Event
from postil_core.model.memory import new_id
from postil_core.store import captures

_SUMMARISED_COMMITS = 5


async def save_scan(context: Context, result: ScanResult, indexed: Indexed, dossier: Dossier) -> ScanResult:
    context.progress("Saving", None, None)
    project = await context.project()
    machine = as_machine(replace(context, folder=project.root))
    request = await asyncio.to_thread(
        lambda: _capture_request(project.name, result, dossier, Citations(project.root))
    )
    prepared = await prepare(machine, request)
    scan_id = new_id()
    moment = prepared.time[:19].replace(":", "")
    report = context.home.runtime(project.id) / REPORTS / f"{moment}-{scan_id[:8]}.json"
    async with writing(machine) as writer:
        kept = await keep(writer, prepared)
        if kept is not prepared:
            return result.model_copy(update={"status": "unchanged", "capture_id": kept.id})
        run = await run_curation(writer, [kept])
        summary = (
            f"{len(result.candidates)} accepted and {len(result.rejected)} rejected, from {_extent(dossier)}"
        )
        event = Event(
            id=scan_id,
            kind="scan",
            time=clock.stamp(),
            summary=summary,
            capture_ids=[kept.id],
            report=str(report),
        )
        await captures.add_event(writer.db, project.id, event)
    result = result.model_copy(
        update={"status": "saved", "curated": run.curated, "capture_id": kept.id, "run_id": run.run_id}
    )
    result.warnings += [warning.message for warning in writer.warnings]
    return _with_report(result, report, indexed, dossier, event.time)


def _capture_request(name: str, result: ScanResult, dossier: Dossier, citations: Citations) -> CaptureRequest:
    # Another reply, or another choice from a preview, is another capture. A plain scan sees the shared prefix.
    choice = hashlib.sha256("\n".join(sorted(each.canonical_text for each in result.candidates)).encode())
    subjects = [
        f"{c.hash[:12]} {c.message}".partition("\n")[0] for c in dossier.commits[:_SUMMARISED_COMMITS]
    ]
    return CaptureRequest(
        title=f"Scan of {name}" + (f" at {dossier.head[:12]}" if dossier.head else ""),
        summary=result.summary,
        files=[file.path for file in dossier.files],
        git_summary="\n".join(subjects),
        candidates=[_capture_candidate(each, citations) for each in result.candidates],
        idempotency_key=f"{result.key}:{choice.hexdigest()[:16]}",
        source="scan",
        redact_secrets=True,
    )


def _capture_candidate(candidate: ScanCandidate, citations: Citations) -> CaptureCandidate:
    return CaptureCandidate(
        content=candidate.canonical_text,
        description=candidate.summary,
        type=candidate.memory_type,
        tags=candidate.tags,
        confidence=candidate.confidence,
        importance=candidate.importance,
        files=[cited.partition("::")[0] for cited in candidate.provenance_files],
        commits=candidate.provenance_commits,
        at=citations.places(candidate.canonical_text, candidate.provenance_files),
    )


def _extent(dossier: Dossier) -> str:
    counts = {"file": len(dossier.files), "commit": len(dossier.commits)}
    return " and ".join(f"{count} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items())


def _with_report(result: ScanResult, path: Path, indexed: Indexed, dossier: Dossier, time: str) -> ScanResult:
    """The memories are saved by now, and stand whether or not their report can be written."""
    reported = result.model_copy(update={"report": str(path)})
    report = ScanReport(
        **dict(reported),
        prompt_version=PROMPT_VERSION,
        project=dossier.project,
        time=time,
        counts=Counts(
            files=len(dossier.files),
            commits=len(dossier.commits),
            accepted=len(result.candidates),
            rejected=len(result.rejected),
        ),
        languages=indexed.index.languages,
        evidence=indexed.index.evidence,
        dossier=dossier,
    )
    try:
        write_atomically(path, report.model_dump_json(indent=2, exclude={"prompt"}).encode())
    except OSError as error:
        result.warnings.append(f"Saved, but the report could not be written. {explain_os_error(error)}")
        return result
    return reported
