"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

FORMATS = "csv, caltech, mot, coco or yolo"

Classes = Annotated[
    list[str] | None,
    Option("--class", metavar="NAME|N", help="The class that means a person. Repeatable."),
]
DatasetClasses = Annotated[
    list[str] | None,
    Option("--dataset-class", metavar="NAME|N", help="The same in the annotations, if it differs."),
]
DatasetFormat = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help="inria, caltech, pets, mot, coco, yolo, voc, pascal or csv; recognised by default.",
    ),
]
DetectionsFormat = Annotated[
    str | None, Option(metavar="NAME", help=f"{FORMATS}; recognised by default.")
]
Split = Annotated[
    str | None,
    Option(metavar="NAME", help="Score train, val, test or all; by default test, or else val."),
]
TestShare = Annotated[
    float | None,
    Option(metavar="SHARE", min=1e-9, max=1, help="Score this share of undivided data, not all."),
]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Save a .png, .pdf or .svg figure.")]
Json = Annotated[bool, Option("--json", help="Print JSON, with rates as 0..1.")]
