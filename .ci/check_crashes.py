"""Interrupt a run again and again, then check that the same command finishes it exactly.

    ./run python .ci/check_crashes.py [OPTIONS] [-- SNAKEMAKE ARGUMENTS]

With no arguments it runs the demo twice: in peace, and with ten kills and three full disks.
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from compare_runs import RECORD, compare, results

SNAKEFILE = Path(__file__).resolve().parents[1] / "Snakefile"
# Python runs this at the start of every job. It holds the job just before it names a file,
# once the run has named so many. So a fault comes at the same step on a machine of any speed.
HOLD = """
import os, sys, time

def hold(event, arguments):
    if event == "os.rename" and ".partial" in str(arguments[0]) and "results" in str(arguments[0]):
        gate = os.path.dirname(__file__)
        with open(f"{gate}/named", "ab", buffering=0) as named:
            named.write(b".")
            due = named.tell() > int(os.environ["FAULT_AFTER"])
        while due and not os.path.exists(f"{gate}/open-{os.environ['FAULT_AFTER']}"):
            open(f"{gate}/held-{os.environ['FAULT_AFTER']}", "w").close()
            time.sleep(0.05)

sys.addaudithook(hold)
"""


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--full-disks", type=int, default=3, help="these need Linux's namespaces")
    parser.add_argument("--seed", type=int, default=random.randrange(1000))
    parser.add_argument("--reference", type=Path, help="the folder of a finished run")
    parser.add_argument("snakemake", nargs="*", default=["--cores", "all"])
    options = parser.parse_args()
    if options.full_disks and not os.environ.get("OWN_MOUNTS"):
        command = ["unshare", "--map-root-user", "--mount", sys.executable, *sys.argv]
        os.execvpe(command[0], command, os.environ | {"OWN_MOUNTS": "1"})
    print(f"Seed {options.seed}")
    with tempfile.TemporaryDirectory() as scratch:
        reference = options.reference or Path(scratch, "reference")
        if not options.reference:
            Run(reference, options.snakemake, Path(scratch, "log")).finish()
        run = Run(Path(scratch, "work"), options.snakemake, Path(scratch, "log"))
        run.folder.mkdir()
        if options.full_disks:
            subprocess.check_call(["mount", "-t", "tmpfs", "small", run.folder])
        try:
            interrupt(run, options, len(results(reference)))
            run.finish()
            if left := partial_files(run.folder):
                sys.exit(f"FAILED: partial files are left: {left}")
            compare(run.folder, reference)
        finally:
            if options.full_disks:
                subprocess.check_call(["umount", "--lazy", run.folder])


class Run:
    def __init__(self, folder, arguments, log):
        self.folder, self.log = folder, log
        self.command = [sys.executable, "-m", "snakemake", "--snakefile", SNAKEFILE]
        self.command += ["--directory", folder, *arguments]

    def start(self, **variables):
        with self.log.open("w") as log:
            options = {"env": os.environ | variables, "start_new_session": True}
            return subprocess.Popen(self.command, stdout=log, stderr=log, **options)

    def finish(self):
        if self.start().wait():
            self.fail("the command did not finish")

    def reach(self, count):
        """Start the command. Once a job is held, return the command and the file that frees it."""
        gate = self.log.parent
        (gate / "sitecustomize.py").write_text(HOLD)
        process = self.start(PYTHONPATH=str(gate), FAULT_AFTER=str(count))
        while not (gate / f"held-{count}").exists():
            if process.poll() is not None:
                self.fail("the command did not carry on")
            time.sleep(0.05)
        return process, gate / f"open-{count}"

    def fail(self, message):
        sys.exit(f"{self.log.read_text()[-3000:]}\nFAILED: {message}")


def interrupt(run, options, total):
    rng = random.Random(options.seed)
    faults = [(kill_all, kill_snakemake)[number % 2] for number in range(options.kills)]
    faults += [fill_disk] * options.full_disks
    rng.shuffle(faults)
    # A result and its record are named one after the other, and the last fifth is left alone.
    counts = sorted(rng.sample(range(int(1.6 * total)), len(faults)))
    for fault, count in zip(faults, counts, strict=True):
        fault(run, *run.reach(count))
        for path in results(run.folder):
            check_whole(run, run.folder / path)
        done, partial = len(results(run.folder)), len(partial_files(run.folder))
        print(f"{fault.__name__}: {done} of {total} results, {partial} partial files", flush=True)


def kill_all(run, process, gate):
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def kill_snakemake(run, process, gate):
    process.kill()
    process.wait()
    gate.touch()


def fill_disk(run, process, gate):
    """Shrink the disk to what it holds, and enlarge it once the run has failed."""

    def resize(size):
        command = ["mount", "-o", f"remount,size={size}", run.folder]
        return subprocess.run(command, capture_output=True).returncode == 0

    for _ in range(20):  # it fails if a job has just written more
        disk = os.statvfs(run.folder)
        if resize((disk.f_blocks - disk.f_bfree) * disk.f_frsize):
            break
    gate.touch()
    if process.wait() == 0:
        run.fail("the run succeeded on a full disk")
    resize("50%")


def partial_files(folder):
    walk = os.walk(folder)
    return [name for _, folders, files in walk for name in folders + files if ".partial" in name]


def check_whole(run, path):
    with suppress(FileNotFoundError):
        record = json.loads(path.with_name(path.name + RECORD).read_bytes())
        if sha256(path.read_bytes()).hexdigest().startswith(record["hash"]):
            return
    run.fail(f"{path} is not what its job wrote")


if __name__ == "__main__":
    main()
