import shutil

import pytest

from tests.support.machines import Machine, Remote


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """Holds the stage, and a copy of it with two machines joined. A store records paths, so the stage never moves."""
    return tmp_path_factory.mktemp("sync")


@pytest.fixture
def stage(prepared):
    shutil.rmtree(prepared / "stage", ignore_errors=True)
    (prepared / "stage").mkdir()
    return prepared / "stage"


@pytest.fixture
def remote(stage):
    return Remote.create(stage / "the remote.git")


@pytest.fixture
def laptop(stage):
    return Machine.create(stage / "lap top")


@pytest.fixture
def desktop(stage):
    return Machine.create(stage / "desktop")


@pytest.fixture
def joined(laptop, desktop, remote, stage):
    """Both sync with the remote, and have the memory `retries`."""
    if (copy := stage.with_name("joined")).exists():
        shutil.rmtree(stage)
        shutil.copytree(copy, stage)
        return
    laptop.save("retries", "fetch_tile retries 3 times")
    laptop("sync", "init", remote.path, "--push")
    desktop("sync", "init", remote.path)
    shutil.copytree(stage, copy)
