"""What is done before Snakemake plans a run."""

import json
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from pedlab_jobs.freshness import UNKNOWN, UPSTREAM, Freshness, write_epoch
from pedlab_jobs.records import record_path, results_in
from pedlab_jobs.recovery import begin_run, is_planner
from pedlab_recipes.names import dataset_of
from pedlab_recipes.settings import SECTIONS, experiments_of
from pedlab_recipes.trial import trial_problems


class Results:
    """The working results under `root`. `rules` is the Snakefile's object of that name."""

    def __init__(
        self, root: Path, config: dict[str, Any], rules: Any, script_of: Callable[[str], Path]
    ) -> None:
        self.root, self._config, self._freshness = root, config, Freshness(rules, script_of)
        self.vouched_file = root / "vouched.json"

    def prepare(self, say: Callable[[str], None], with_epoch: bool) -> None:
        """Refuse a bad config, clear up after a killed run, and date each result by its record."""
        if not is_planner():
            return
        if problems := trial_problems(self._config):
            sys.exit("\n  ".join(["The config is not valid:", *problems]))
        begin_run(self._folders)
        if with_epoch:
            write_epoch(self.root / ".epoch")
        self._freshness.set_dates(self._paths)
        examples = {why: path for path, why in self.stale().items() if Path(path).exists()}
        for reason in sorted(examples.keys() - {UNKNOWN, UPSTREAM}):
            say(f"{examples[reason]} is stale: {reason}")

    def stale(self) -> dict[str, str]:
        """The reason, by each stale result's path."""
        return {str(path): why for path in self._paths if (why := self._freshness.why_stale(path))}

    def code_edits(self) -> dict[str, str]:
        """What `vouched` must be for today's code to count as that which made the results."""
        edits = self._freshness.code_edits(self._paths)  # from hashes that may be vouched already
        return {today: edits.get(then, then) for today, then in self.vouched.items()} | edits

    @cached_property
    def vouched(self) -> dict[str, str]:
        """For a hash of code, the earlier hash that it counts as."""
        return json.loads(self.vouched_file.read_bytes()) if self.vouched_file.exists() else {}

    @cached_property
    def _folders(self) -> list[Path]:
        names = {*self._config["datasets"], "redrawn"}
        found = sorted(self.root.glob("*/"))
        return [each for each in found if dataset_of(each.name).partition("-")[0] in names]

    @cached_property
    def _paths(self) -> list[Path]:
        """A file without a record counts only where a model or a table belongs."""
        homes = {"train.json", "test.json", "costs", "fairtrain_readings", *SECTIONS}
        homes |= {"best_cameras", "cameras", "camera_trials"}
        homes |= {*experiments_of(self._config), *self._config["detections"]}
        return [
            path
            for folder in self._folders
            for path in results_in(folder)
            if record_path(path).exists() or path.relative_to(folder).parts[0] in homes
        ]
