"""Check that two working folders hold the same results: compare_runs.py FOLDER REFERENCE."""

import os
import re
import sys
from pathlib import Path

RECORD = ".provenance.json"
# Times differ from run to run, so these files, and rows that speak of seconds, are not compared.
TIMED_FILES = re.compile(r"/costs/|/seconds\.csv")


def results(folder):
    """Each file that a job has made, by its path from the folder."""
    found = []
    for top, folders, files in os.walk(folder / "results"):
        skipped = ("logs", "data", "published", "redrawn")
        folders[:] = [name for name in folders if name not in skipped and name[0] != "."]
        made = [name for name in files if name[0] != "." and RECORD not in name]
        found += [Path(top, name).relative_to(folder) for name in made if name != "report.html"]
    return sorted(found)


def compare(folder, reference):
    names = results(folder)
    tops = {name.parts[1] for name in names}
    if odd := set(names) ^ {name for name in results(reference) if name.parts[1] in tops}:
        sys.exit(f"FAILED: only one of the runs made {sorted(map(str, odd))}")
    compared = [name for name in map(str, names) if name.endswith(".csv")]
    compared = [name for name in compared if not TIMED_FILES.search(name)]
    wrong = [name for name in compared if untimed(folder / name) != untimed(reference / name)]
    if wrong or not compared:
        sys.exit(f"FAILED: of {len(compared)} CSVs, these differ: {wrong}")
    print(f"All {len(compared)} CSVs of detections and metrics agree.")


def untimed(path):
    return [row for row in path.read_bytes().splitlines() if b"second" not in row]


if __name__ == "__main__":
    compare(*map(Path, sys.argv[1:]))
