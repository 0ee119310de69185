"""What a scan answers, and what it leaves in its report."""

from typing import Literal

from pydantic import Field

from postil_core.base.json_models import Model
from postil_core.features.capture.scan.candidates import Rejection, ScanCandidate
from postil_core.features.capture.scan.prompt import Dossier
from postil_core.features.repo_index.index import Evidence, LanguageCoverage
from postil_core.model.capture import Curated

REPORTS = "scan-reports"
Status = Literal["saved", "previewed", "unchanged", "prompt"]


class ScanResult(Model):
    status: Status = Field(
        description="`unchanged` means that this state of the repository was scanned before."
    )
    key: str = Field(description="Stands for the prompt's version and all that is in the dossier.")
    since: str | None
    index_path: str
    index_reused: bool
    summary: str = ""
    candidates: list[ScanCandidate] = Field(default_factory=list)
    rejected: list[Rejection] = Field(default_factory=list)
    curated: list[Curated] = Field(
        default_factory=list, description="What became of each candidate, in order."
    )
    capture_id: str | None = None
    run_id: str | None = None
    report: str | None = Field(None, description="The report's path.")
    prompt: str | None = None
    warnings: list[str]


class Counts(Model):
    files: int
    commits: int
    accepted: int
    rejected: int


class ScanReport(ScanResult):
    prompt_version: int
    project: str
    time: str
    counts: Counts
    languages: list[LanguageCoverage]
    evidence: Evidence
    dossier: Dossier
