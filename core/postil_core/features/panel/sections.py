"""The `panel` operation: the side panel, a page of each section."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from postil_core.base.json_models import Model, Request
from postil_core.engine.context import Context
from postil_core.engine.in_place.kinds import NOTES, id_in_place, note_name
from postil_core.features.memories.read import ListRequest, list_memories
from postil_core.features.memories.review import ReviewList, list_all
from postil_core.features.panel import labels
from postil_core.features.panel.listing import cards_in, rows_for
from postil_core.features.panel.rows import Row, memory_rows, review_row, root_of
from postil_core.git.pulls import brought_by_last_pull
from postil_core.git.snapshot import UntilHeadMoves

Limit = Annotated[int, Field(ge=0, le=1_000_000)]

_pulled_notes = UntilHeadMoves(lambda tree: brought_by_last_pull(tree.root, NOTES))


class PanelRequest(Request):
    at: str | None = Field(None, description="The active file.")
    limit: Limit = Field(50, description="How many rows each section gives. With 0 they only count.")
    limits: dict[str, Limit] = Field({}, description="By a section's id, for those that were opened further.")


class PanelSection(Model):
    id: str
    title: str
    detail: str = Field("", description="Which file, or which project.")
    empty: str = Field("None yet.", description="What stands in place of no rows.")
    total: int
    rows: list[Row]


class Panel(Model):
    project: str | None = Field(description="The name of the work tree's folder.")
    sections: list[PanelSection] = Field(description="The short ones first, so that they stay in sight.")
    in_file: int = Field(description="How many memories the active file has.")
    badge: int = Field(description="How many things wait for a person.")


async def panel(context: Context, request: PanelRequest) -> Panel:
    root = await root_of(context)

    def limit(id_: str) -> int:
        return request.limits.get(id_, request.limit)

    async def listed(id_: str, title: str, wanted: ListRequest, detail: str = "") -> PanelSection:
        page = await list_memories(context, wanted.model_copy(update={"limit": limit(id_) or 1}))
        rows = await memory_rows(context, page.results[: limit(id_)])
        return PanelSection(id=id_, title=title, detail=detail, total=page.total, rows=rows)

    cards = await cards_in(context, request.at)
    here, rules = [card for card in cards if card.anchors], [card for card in cards if not card.anchors]
    rule_rows = await memory_rows(context, rules[: limit("rules")])
    this_file = PanelSection(
        id="file",
        title="This file",
        detail=Path(request.at or "").name,
        empty="None here.",
        total=len(here),
        rows=await memory_rows(context, here[: limit("file")]),
    )
    review = await _to_review(context, await list_all(context, Request()), limit("review"))
    sections = [
        this_file,
        review,
        *([team] if root and (team := await _team(context, root, limit("shared"))).total else []),
        *(
            [await listed("project", "Project", ListRequest(scope="project", origin="store"), root.name)]
            if root
            else []
        ),
        await listed("global", "Global", ListRequest(scope="global")),
        await listed("workflows", "Workflows", ListRequest(type="workflow")),
        *([PanelSection(id="rules", title="Rules here", total=len(rules), rows=rule_rows)] if rules else []),
    ]
    return Panel(
        project=root.name if root else None, sections=sections, in_file=len(here), badge=review.total
    )


def waiting_ids(waiting: ReviewList) -> Sequence[str]:
    """In the order in which they are listed and judged. A memory counts once, whatever its anchors."""
    return [*(item.id for item in waiting.items), *dict.fromkeys(anchor.id for anchor in waiting.anchors)]


async def _team(context: Context, root: Path, limit: int) -> PanelSection:
    """What the last pull brought comes first, and is marked."""
    page = await list_memories(context, ListRequest(origin="shared", limit=limit or 1))
    pulled = await _pulled_notes.of((await context.project()).tree) if page.total else {}
    news = {id_in_place("shared", note_name(path)): how for path, how in pulled.items()}
    brought = await rows_for(context, list(news)[:limit])
    for row in brought:
        row.detail = labels.joined([f"{news[row.id]} in the last pull", row.detail])
        row.icon = "sparkle" if row.icon == "organization" else row.icon
    rows = [*brought, *await memory_rows(context, [card for card in page.results if card.id not in news])]
    detail = f"{len(brought)} new or changed" if brought else ""
    return PanelSection(id="shared", title="Team", detail=detail, total=page.total, rows=rows[:limit])


async def _to_review(context: Context, waiting: ReviewList, limit: int) -> PanelSection:
    ids = waiting_ids(waiting)
    doubted = await rows_for(context, ids[len(waiting.items) : limit])
    return PanelSection(
        id="review",
        title="To review",
        empty="Nothing waits for you.",
        total=len(ids),
        rows=[*map(review_row, waiting.items[:limit]), *(row.leading_with("diff") for row in doubted)],
    )
