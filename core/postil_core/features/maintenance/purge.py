"""The `purge` operation."""

from pydantic import Field

from postil_core.base.errors import RefusedError
from postil_core.base.json_models import Model
from postil_core.engine.context import Context
from postil_core.engine.lookup import Addressed
from postil_core.engine.writing.editing import editing
from postil_core.engine.writing.erasure import erase, scrub
from postil_core.model.diagnosis import RemainingCopy


class PurgeResult(Model):
    status: str = "purged"
    id: str
    remaining: list[RemainingCopy] = Field(description="The files that may still hold the text.")


async def purge(context: Context, request: Addressed) -> PurgeResult:
    async with editing(context, request) as (writer, memory):
        if memory.file:
            message = (
                f"That is {memory.file}. `postil retire` deletes the file; only git can erase its history."
            )
            raise RefusedError("read_in_place", message, file=memory.file)
        if memory.protected:
            context.require_person("purge a memory that a person wrote or confirmed")
        versions = await erase(writer, {memory.id: memory.scope})
    return PurgeResult(id=memory.id, remaining=await scrub(context, versions))
