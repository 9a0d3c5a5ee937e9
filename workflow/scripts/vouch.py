import json
import subprocess
import sys
from pathlib import Path

from checkout import running

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path
from pedlab_jobs.hashes import PINS, ROOT

with running() as job:
    pins = [sys.executable, "-m", "pytest", "--quiet", str(PINS.parent)]
    if PINS.is_dir() and subprocess.call(pins, cwd=ROOT):
        raise PedlabError("the pinned tests fail, so the edits are not harmless")
    with atomic_path(Path(job["file"])) as partial:
        partial.write_text(json.dumps(job["edits"], indent=1) + "\n", encoding="utf-8")
    print("Results made under today's pins now count as made by today's code.")
