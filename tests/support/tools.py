"""Programs that some tests need, and where their screenshots go."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCREENSHOTS = ROOT / "build" / "screenshots"


def require(program):
    """Its path. Where it is missing the test is skipped, which under CI is a failure."""
    # `make test` installs what is missing there.
    installed = ROOT / ".tools" / "bin"
    found = shutil.which(program, path=os.pathsep.join([os.environ["PATH"], str(installed)]))
    if not found:
        pytest.skip(f"Install {program}, or run `make tools`.")
    return found
