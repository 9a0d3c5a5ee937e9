# What happens before Snakemake plans a run, and after the demo. It needs every rule to be known.

import subprocess
import tempfile

from pedlab_jobs.freshness import UNKNOWN, UPSTREAM, Freshness
from pedlab_jobs.progress import DemoProgress
from pedlab_jobs.records import record_path, results_in
from pedlab_jobs.recovery import begin_run, is_planner
from pedlab_recipes.trial import trial_problems

RESULTS = Path(rules.draw_demo.output.folder).parents[1]  # a module may have a prefix
freshness, progress = Freshness(rules, script_path), DemoProgress()


@cache
def vouched():
    path = RESULTS / "vouched.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def result_folders():
    ours = lambda name: dataset_of(name) in config["datasets"] or name.startswith("redrawn")
    return [folder for folder in sorted(RESULTS.glob("*/")) if ours(folder.name)]


@cache
def working_results():
    """A file without a record is one only where a model or a table belongs."""
    homes = {"train.json", "test.json", "best", "fairtrain", "introspective", "costs"}
    homes |= {*experiments(NAME), *config["detections"]}
    found = ((folder, path) for folder in result_folders() for path in results_in(folder))
    return [p for f, p in found if record_path(p).exists() or p.relative_to(f).parts[0] in homes]


def write_demo_report():
    path = RESULTS / DEMO / "report.html"
    if path.exists() and os.path.getmtime(path) > max(map(os.path.getmtime, demo_results())):
        return
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        print(json.dumps(config), file=file, flush=True)
        command = [sys.executable, "-m", "snakemake", "--snakefile", HERE / "Snakefile"]
        command += ["--configfile", file.name, "--profile", "none", "--report", path]
        subprocess.run(command, check=True, capture_output=True)
    print(f"The demo's tables and figures are in {path.parent}/*/, and its report is {path}.")


if is_planner():
    if problems := trial_problems(config):
        sys.exit("\n  ".join(["The config is not valid:", *problems]))
    begin_run(result_folders())
    freshness.set_dates(working_results())
    reasons = {freshness.why_stale(path): path for path in working_results() if path.exists()}
    for reason in reasons.keys() - {"", UNKNOWN, UPSTREAM}:
        logger.info(f"{reasons[reason]} is stale: {reason}")

if STANDALONE:

    report: "../report/overview.rst"

    onstart:
        for handler in logger.handlers[:1]:
            handler.addFilter(progress)

    onsuccess:
        if all(map(os.path.exists, demo_results())):
            write_demo_report()


envvars:
    "PEDLAB_PLANNER",
