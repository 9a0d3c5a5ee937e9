"""The annotations and detections that `evaluate` and `calibrate` are pointed at."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset
from pedlab.datasets.inria import FOLDER_NAME
from pedlab.datasets.layouts import KINDS, recognise
from pedlab.formats.classes import NoSuchClass, PersonClass
from pedlab.formats.results import read_results
from pedlab.parts import part_class

_OPTIONS = {
    "person_class": "--dataset-class",
    "test_split": "--split",
    "test_share": "--test-share",
}


@dataclass(frozen=True)
class Sources:
    dataset_format: str | None = None
    detections_format: str | None = None
    classes: Sequence[str] | None = None
    dataset_classes: Sequence[str] | None = None
    split: str | None = None
    test_share: float | None = None

    @property
    def person_class(self) -> PersonClass:
        return tuple(self.classes) if self.classes else None

    def test_sets(self, location: Path, setups: Sequence[str] | None) -> dict[str, Dataset]:
        """The data under each set-up: the usual one if none is named, and all of them for None."""
        kind = self.dataset_format or recognise(location)
        if kind not in KINDS:
            raise PedlabError(f"unknown format {kind!r}; data sets are one of {', '.join(KINDS)}")
        if kind == "caltech":
            from pedlab.datasets.caltech_setups import SETUPS, setup_name

            reader = self._reader(kind, self.dataset_classes)
            names = SETUPS if setups is None else [*map(setup_name, setups or [reader.setup])]
            frames = reader.read_test_frames(location)
            return {name: frames.as_test_set(name) for name in names}
        dataset = self._read(kind, location)
        for setup in setups or ():
            if setup.lower() != dataset.name.lower():
                raise PedlabError(f"unknown set-up {setup!r}; this data has only {dataset.name!r}")
        return {dataset.name: dataset}

    def detections(self, path: Path, dataset: Dataset) -> pd.DataFrame:
        return read_results(path, dataset, self.detections_format, self.person_class)

    def _read(self, kind: str, location: Path) -> Dataset:
        if kind == "inria":
            nested = location / FOLDER_NAME
            reader = self._reader(kind, self.dataset_classes)
            return reader.read_test(nested if nested.is_dir() else location)
        # Two files may number their classes differently, so a number is the last resort here.
        names = tuple(name for name in self.classes or () if not name.isdecimal())
        named = self.dataset_classes or (names if kind not in ("mot", "pets") else ())
        try:
            return self._reader(kind, named).read(location)
        except NoSuchClass:
            if named or not self.classes:
                raise
            return self._reader(kind, self.classes).read(location)

    def _reader(self, kind: str, classes: Sequence[str] | None) -> Any:
        reader = part_class(kind)
        known = {field.name for field in fields(reader)}
        given = dict(
            zip(_OPTIONS, (tuple(classes or ()) or None, self.split, self.test_share), strict=True)
        )
        settings = {key: value for key, value in given.items() if value is not None}
        if unknown := sorted(settings.keys() - known):
            raise PedlabError(f"{_OPTIONS[unknown[0]]} does not apply to {kind} data")
        return reader(**({"test_share": 1.0} if "test_share" in known else {}) | settings)


def parse_factor(text: str) -> float:
    numerator, _, denominator = text.partition("/")
    try:
        return float(numerator) / float(denominator or 1)
    except (ValueError, ZeroDivisionError):
        raise PedlabError(f"a height scale is like 0.78 or 100/128, not {text!r}") from None


def check_output(
    option: str, path: Path | None, suffixes: Sequence[str], inputs: Iterable[Path]
) -> None:
    """Before any work is done."""
    if path is None:
        return
    if path.suffix not in suffixes or path.is_dir():
        raise PedlabError(f"{option} takes a {' or '.join(suffixes)} file, not {path}")
    if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
        raise PedlabError(f"{option} would replace the input {path}; choose another file")
