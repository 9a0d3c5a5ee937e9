"""Whether each result is what its rule would make today, told to Snakemake by the file's date.

Snakemake remembers parameters in `.snakemake/`, and otherwise goes by dates. A copy from a cluster
keeps neither. So before it plans, a stale result is dated 1970, and a fresh one is touched if it
looks older than its inputs or its script. No result is changed in any other way.
"""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pedlab_jobs.hashes import content_hash, pins_hash, redate
from pedlab_jobs.records import Record, identity, read_record, record_path
from pedlab_recipes import SettingsError

UPSTREAM, UNKNOWN = "it was made from a stale result", "today's config does not describe it"
UNRECORDED = "its provenance is missing or damaged"
_STALE = 2.0  # seconds into 1970; what follows from a stale result is older still


def write_epoch(path: Path) -> None:
    """An empty input that is newer than any stale result, and older than any fresh one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    redate(path, _STALE + 1)


class Wildcards(dict[str, str]):
    def __getattr__(self, name: str) -> str:
        return self[name]


class Freshness:
    """`rules` is the Snakefile's object of that name, and `script_of` finds a rule's script."""

    def __init__(self, rules: Any, script_of: Callable[[str], Path]) -> None:
        self._rules, self._script_of = rules, script_of
        self.why_stale, self._date = cache(self._why), cache(self._set)
        self._record = cache(read_record)

    def set_dates(self, results: Iterable[Path]) -> None:
        for path in results:
            self._date(path)

    def code_edits(self, results: Iterable[Path]) -> dict[str, str]:
        """For each hash of today's code, the one that the latest of its results was made with."""
        edits = []
        for path in results:
            if self.why_stale(path) not in (UNKNOWN, UNRECORDED):
                record = self._record(path)
                today, then = self._today(record)[0]["code"], record["params"]["code"]
                if record.get("pins") == pins_hash():  # or else behaviour was changed on purpose
                    edits.append((record["finished"], today, then))
        latest = {today: then for _, today, then in sorted(edits)}
        return {today: then for today, then in latest.items() if today != then}

    def _why(self, path: Path) -> str:
        try:
            record = self._record(path)
            then, sources, digest = record["params"], record["inputs"], record["hash"]
        except (OSError, ValueError, KeyError, TypeError):
            return UNRECORDED
        try:
            params, inputs = self._today(record)
        except (LookupError, SettingsError, SystemExit):
            return UNKNOWN
        if changed := sorted(key for key in then | params if then.get(key) != params.get(key)):
            return f"a change in {', '.join(changed)}"
        if changed := sorted(inputs ^ sources.keys()):
            return f"a change in its inputs, such as {changed[0]}"
        if path.exists() and content_hash(path) != digest:
            return "it has been edited or damaged"
        for source in map(Path, sources):
            if self.why_stale(source) if record_path(source).exists() else not source.exists():
                return UPSTREAM
            if identity(source) != sources[str(source)]:
                return f"{source} has been made again"
        return ""

    def _today(self, record: Record) -> tuple[dict[str, Any], set[str]]:
        """The params and inputs that the job would get now."""
        rule = getattr(self._rules, record["script"], None)
        if rule is None:
            raise LookupError(record["script"])
        wildcards = Wildcards(record["wildcards"], last_folder=record["folder"])
        params = {key: _value(item, wildcards) for key, item in rule.params.items()}
        inputs = set(_flat([_value(item, wildcards) for item in rule.input]))
        return json.loads(json.dumps(params)), inputs

    def _set(self, path: Path) -> float:
        """Give a result its date, and say what those made from it must not be older than."""
        file = path / ".snakemake_timestamp" if path.is_dir() else path
        date = file.stat().st_mtime if file.exists() else 0
        if reason := self.why_stale(path):
            wanted = _STALE - (reason == UPSTREAM)
        else:
            record = self._record(path)
            sources = (Path(source) for source in record["inputs"])
            dates = [
                self._date(s) if record_path(s).exists() else s.stat().st_mtime for s in sources
            ]
            least = max([self._script_of(record["script"]).stat().st_mtime + 1e-3, *dates])
            wanted = date if date >= least else max(least + 1e-3, time.time())
            if not file.exists():
                return least
        if file.exists() and wanted != date:
            redate(file, wanted)
        return wanted


def _value(item: Any, wildcards: Wildcards) -> Any:
    if callable(item):
        return item(wildcards)
    return str(item).format_map(wildcards) if isinstance(item, str | Path) else item


def _flat(item: Any) -> Iterator[str]:
    if isinstance(item, list):
        for each in item:
            yield from _flat(each)
    else:
        yield str(item)
