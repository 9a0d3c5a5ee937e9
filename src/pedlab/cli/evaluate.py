"""The options of `pedlab evaluate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pedlab.cli.options import (
    Classes,
    DatasetClasses,
    DatasetFormat,
    DetectionsFormat,
    Json,
    Plot,
    Split,
    TestShare,
)
from pedlab.commands.startup import loading


def evaluate(
    dataset: Annotated[Path, Argument(help="A data set's folder, or its COCO or CSV file.")],
    detections: Annotated[list[Path], Argument(help="A file or folder for each detector.")],
    setup: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A Caltech set-up; Reasonable by default. Repeatable."),
    ] = None,
    all_setups: Annotated[bool, Option("--all-setups", help="All 18 Caltech set-ups.")] = False,
    height_scale: Annotated[
        list[str] | None,
        Option(metavar="[NAME=]FACTOR", help="Shrink padded boxes: 100/128, or HOG=100/128."),
    ] = None,
    classes: Classes = None,
    dataset_classes: DatasetClasses = None,
    dataset_format: DatasetFormat = None,
    detections_format: DetectionsFormat = None,
    split: Split = None,
    test_share: TestShare = None,
    table: Annotated[
        Path | None, Option(metavar="FILE", help="Save the table as .csv, .md or .tex.")
    ] = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Score detections against a data set's test annotations.

    Each further detector is compared with the first. A file may have up to 500 MB.
    """
    with loading():
        from pedlab.commands.evaluate import run
        from pedlab.commands.sources import Sources

    sources = Sources(
        dataset_format, detections_format, classes, dataset_classes, split, test_share
    )
    setups = None if all_setups else setup or []
    run(dataset, detections, sources, setups, height_scale or [], table, plot, as_json)
