"""A line for each of the demo's jobs, in place of Snakemake's dozen."""

import logging
import sys

from snakemake_interface_logger_plugins.common import LogEvent

from pedlab_recipes.names import is_demo


class DemoProgress(logging.Filter):
    def __init__(self) -> None:
        self.jobs: dict[int, str] = {}
        self._finished = ""

    def filter(self, record: logging.LogRecord) -> bool:
        fields = vars(record)
        event = fields.get("event")
        if event == LogEvent.JOB_INFO:
            first = fields["output"][:1]
            if is_demo(first[0].split("/")[1]) if first else self.jobs:  # a target has no output
                self.jobs[fields["jobid"]] = " ".join([fields["rule_name"], *first])
                return False
        if event == LogEvent.JOB_FINISHED and fields["job_id"] in self.jobs:
            self._finished = self.jobs[fields["job_id"]]
            return False
        if event == LogEvent.PROGRESS and self._finished:
            print(f"[{fields['done']}/{fields['total']}] {self._finished}", file=sys.stderr)
            self._finished = ""
            return False
        chatter = event == LogEvent.JOB_STARTED or record.msg == "Select jobs to execute..."
        return not (chatter and self.jobs)
