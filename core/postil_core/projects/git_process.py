"""Starting git in a repository that is not trusted, to read it.

Not through GitPython, whose import alone costs more than the reads that come this way may take.
"""

import os
import subprocess
from pathlib import Path

# A repository's own config may name programs for these, and reading must run none of them.
_COMMAND = ("git", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
# Asking must not write the index, or make a partial clone fetch from its remote.
READING_SETTINGS = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
# A git hook sets these for the work tree that it runs in, which need not be this one.
_HOOK_SETTINGS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def start_git(root: Path, *arguments: str, stderr: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    inherited = {name: value for name, value in os.environ.items() if name not in _HOOK_SETTINGS}
    pipe = subprocess.PIPE
    return subprocess.Popen(
        [*_COMMAND, *arguments],
        cwd=root,
        env=inherited | READING_SETTINGS,
        stdin=pipe,
        stdout=pipe,
        stderr=stderr,
    )
