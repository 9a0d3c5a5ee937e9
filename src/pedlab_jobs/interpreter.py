"""Snakemake puts Python's path into shell commands unquoted, so a space in it stops every job."""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from pedlab_jobs.hashes import short_hash


def use_plain_path() -> None:
    """If need be, reach this Python through a link in the working folder, where jobs start."""
    if shlex.quote(sys.executable) == sys.executable:
        return
    link = Path(".snakemake/pedlab", f"environment-{short_hash(sys.prefix)}")
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(os.path.realpath(sys.prefix))
    sys.executable = str(link / os.path.relpath(sys.executable, sys.prefix))
