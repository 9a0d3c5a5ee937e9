# This comes last, because it compares the results with every rule.

from pedlab_jobs.interpreter import use_plain_path
from pedlab_jobs.planning import Results
from pedlab_jobs.progress import DemoProgress
from pedlab_jobs.report import write_demo_report

use_plain_path()
RESULTS = Path(rules.draw_demo.output.folder).parents[1]  # a module may have a prefix
working = Results(RESULTS, config, rules, script_path)
working.prepare(logger.info, with_epoch=bool(EPOCH))


envvars:
    "PEDLAB_PLANNER",


if STANDALONE:

    report: "../report/overview.rst"

    onstart:
        for terminal in logger.handlers[:1]:
            terminal.addFilter(DemoProgress())

    onsuccess:
        write_demo_report(HERE / "Snakefile", config, demo_results())
