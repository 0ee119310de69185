import os

import pytest

from postil_core.base.errors import PostilError, RefusedError
from postil_core.base.workers import Worker, run_in_worker, start_detached
from tests.support.cli import DEADLINE_S


async def test_a_worker_serves_many_calls_passes_on_errors_and_comes_back_after_a_crash():
    worker = Worker()
    first = await worker.run(os.getpid)
    with pytest.raises(RefusedError):
        await worker.run("postil_core.base.clock:parse_moment", "no date")
    assert await worker.run(os.getpid) == first != os.getpid()
    with pytest.raises(PostilError, match="ended without a result"):
        await worker.run(os._exit, 1)
    assert await worker.run(os.getpid) != first
    await worker._stop().wait()


async def test_a_worker_for_one_call_is_gone_after_it():
    with pytest.raises(ProcessLookupError):
        os.kill(await run_in_worker(os.getpid), 0)


def test_a_detached_worker_finishes_though_its_stdin_is_closed(tmp_path):
    start_detached(os.mkdir, "made", folder=tmp_path).wait(DEADLINE_S)
    assert (tmp_path / "made").is_dir()
