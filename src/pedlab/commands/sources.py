"""The annotations and detections that `evaluate`, `calibrate` and `train` are pointed at."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from math import inf
from pathlib import Path
from typing import Any

from pedlab.commands.startup import loading
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset
from pedlab.datasets.image_files import image_scenes
from pedlab.datasets.layouts import KINDS, recognise
from pedlab.datasets.reader import Reader
from pedlab.formats.classes import NoSuchClass
from pedlab.formats.result_files import recognise_results
from pedlab.formats.results import Results, open_results
from pedlab.parts import part_class

_OPTIONS = {
    "person_class": "--dataset-class",
    "test_split": "--split",
    "box_format": "--dataset-box-format",
}


@dataclass(frozen=True, kw_only=True)
class Sources:
    """How to read the files, as the options of `pedlab.cli.options.with_sources` say."""

    split: str | None = None
    test_share: float | None = None
    heights: str | None = None
    visibility: str | None = None
    iou: float | None = None
    aspect: float | None = None
    classes: Sequence[str] | None = None
    dataset_classes: Sequence[str] | None = None
    dataset_format: str | None = None
    detections_format: str | None = None
    image_ids: str | None = None
    score_column: int | None = None
    box_format: str | None = None
    dataset_box_format: str | None = None
    align: str | None = None

    def test_sets(self, location: Path, setups: Sequence[str] | None) -> dict[str, Dataset]:
        """The data under each set-up: the usual one if none is named, and all of them for None."""
        with loading():
            reader, everybody = self._read(location, training=False)
        names = reader.benchmark.setups if setups is None else setups
        readers = [replace(reader, setup=n) for n in names if n.lower() != everybody.name.lower()]
        datasets = (each.apply_setup(everybody) for each in readers or [reader])
        return {dataset.setup or dataset.name: dataset for dataset in datasets}

    def for_training(self, location: Path) -> tuple[Reader, Dataset]:
        """The reader, and the data whose training scenes are those of `split`, if that is given."""
        with loading():
            reader, everybody = self._read(location, training=self.split is None)
        return reader, replace(everybody, train=everybody.test) if self.split else everybody

    def results(self, path: Path, dataset: Dataset | None) -> Results:
        """A detector's results on the data set's test scenes."""
        with loading():
            return open_results(
                path,
                dataset,
                self.detections_format,
                tuple(self.classes) if self.classes else None,
                box_format=self.box_format,
                score_column=self.score_column,
                image_ids=self.image_ids,
            )

    def unmatched(self, path: Path, images: Path | None) -> Results:
        """Results on images without annotations. Only YOLO's need the images, for their sizes."""
        if images is None or (self.detections_format or recognise_results(path)) != "yolo":
            return self.results(path, None)
        return self.results(path, Dataset("images", [], image_scenes(images), {}))

    def _read(self, location: Path, training: bool) -> tuple[Reader, Dataset]:
        kind = self.dataset_format or recognise(location)
        if kind not in KINDS:
            raise PedlabError(f"unknown format {kind!r}; data sets are one of {', '.join(KINDS)}")

        def read(classes: Sequence[str] | None) -> tuple[Reader, Dataset]:
            reader = self._reader(kind, tuple(classes or ()) or None, training)
            return reader, reader.read_everybody(location, training)

        has_classes = any(field.name == "person_class" for field in fields(part_class(kind)))
        # Two files may number their classes differently, so a number is the last resort here.
        names = [name for name in self.classes or () if has_classes and not name.isdecimal()]
        try:
            return read(self.dataset_classes or names)
        except NoSuchClass as error:
            if self.classes and not (self.dataset_classes or names):
                return read(self.classes)
            option = "--dataset-class" if self.classes or self.dataset_classes else "--class"
            raise NoSuchClass(str(error).replace("--class or person_class", option)) from error

    def _reader(self, kind: str, classes: tuple[str, ...] | None, training: bool) -> Reader:
        given: dict[str, Any] = {
            "person_class": classes,
            "test_split": self.split,
            "test_share": self.test_share,
            "heights": _parse_range("--heights", self.heights),
            "visibility": _parse_range("--visibility", self.visibility),
            "iou": self.iou,
            "aspect": self.aspect,
            "box_format": self.dataset_box_format,
            "align": self.align,
        }
        settings = {key: value for key, value in given.items() if value is not None}
        reader = part_class(kind)
        known = {field.name for field in fields(reader)}
        if unknown := sorted(settings.keys() - known):
            option = _OPTIONS.get(unknown[0], f"--{unknown[0].replace('_', '-')}")
            raise PedlabError(f"{option} does not apply to {kind} data")
        return reader(
            **({"test_share": float(not training)} if "test_share" in known else {}) | settings
        )


def parse_factor(text: str) -> float:
    """A number, or a fraction like 100/128."""
    numerator, _, denominator = text.partition("/")
    try:
        return float(numerator) / float(denominator or 1)
    except (ValueError, ZeroDivisionError):
        raise PedlabError(f"a height scale is like 0.78 or 100/128, not {text!r}") from None


def check_output(option: str, path: Path | None, suffixes: Sequence[str]) -> None:
    """Refuse an output of the wrong type before any work is done."""
    if path is not None and (path.suffix not in suffixes or path.is_dir()):
        raise PedlabError(f"{option} takes a {' or '.join(suffixes)} file, not {path}")


def check_saved(option: str, path: Path | None, kind: type) -> None:
    """Refuse to save a part over a file that holds anything else."""
    from pedlab.storage import load  # slow to import, and `evaluate` does without it

    check_output(option, path, (".h5", ".hdf5"))
    if path and path.exists() and path.stat().st_size:
        try:
            load(path, kind)
        except PedlabError as error:
            raise PedlabError(
                f"{option} would replace {path}, which is not a {kind.__name__.lower()}; "
                "choose another file"
            ) from error


def _parse_range(option: str, text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    low, _, high = text.partition("..")
    try:
        return float(low or 0), float(high or inf)
    except ValueError:
        raise PedlabError(f"{option} takes LOW..HIGH, LOW.. or ..HIGH, not {text!r}") from None
