import os
from pathlib import Path

from support.fingerprints import ROOT, SOURCE


def prepare_jobs() -> None:
    """Jobs run the hashed code: the checkout's, not an installed copy, and the user's."""
    folders = [SOURCE, ROOT / "workflow", Path.cwd(), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(str(folder) for folder in folders if folder)
    os.environ["PEDLAB_OUTSIDE_CODE"] = "1"  # the user's own config names it
