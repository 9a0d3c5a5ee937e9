"""A script imports this first, so that it runs the code that was hashed and not an installed copy.

That is the checkout's code, if there is a checkout, and the user's own in the working folder.
PYTHONPATH would not do, since Snakemake drops it in a conda environment.
"""

import gc
import sys
from pathlib import Path

gc.disable()  # until the job starts: what imports make lasts, and searching it is slow
sys.path[:0] = [str(Path(__file__).resolve().parents[2] / "src"), str(Path.cwd())]

from pedlab_jobs.job import running  # noqa: E402

__all__ = ["running"]
