import os
import shutil
from pathlib import Path

import pytest


def missing(reason):
    """A user's machine may lack a program. CI may not, or a test could go unrun unnoticed."""
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def program(*names):
    """The path of the first of these programs that is installed."""
    # Debian keeps PostgreSQL's server programs, and for most users nginx, off the PATH.
    folders = [
        os.environ["PATH"],
        "/usr/sbin",
        *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)),
    ]
    for name in names:
        if found := shutil.which(name, path=os.pathsep.join(folders)):
            return found
    return missing(f"{names[0]} is not installed")
