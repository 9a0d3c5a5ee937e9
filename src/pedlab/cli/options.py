"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from pedlab.commands.startup import loading

FORMATS = "csv, caltech, mot, coco or yolo"

Plot = Annotated[Path | None, Option(metavar="FILE", help="Save a .png, .pdf or .svg figure.")]
Json = Annotated[bool, Option("--json", help="Print JSON, with rates as 0..1.")]
MaxMissed = Annotated[
    float | None,
    Option(metavar="SHARE", help="Pick a threshold that bounds the share of people missed."),
]
Threads = Annotated[
    int | None, Option(metavar="N", min=1, help="Images at once; all cores by default.")
]


def with_sources(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options for reading its files, gathered in its parameter `sources`."""
    shared = signature(_source_options).parameters

    @wraps(command)
    def gathering(**options: Any) -> None:
        with loading():
            from pedlab.commands.sources import Sources

        command(sources=Sources(**{name: options.pop(name) for name in shared}), **options)

    own = [each for each in signature(command).parameters.values() if each.name != "sources"]
    own += shared.values()
    gathering.__signature__ = signature(command).replace(parameters=own)  # type: ignore[attr-defined]
    gathering.__annotations__ = {each.name: each.annotation for each in own}
    return gathering


def _source_options(
    *,
    split: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="train, val, test or all. Scoring takes test or else val; training, the rest.",
        ),
    ] = None,
    test_share: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            min=1e-9,
            max=1,
            help="The share of undivided data to score, and not to train on.",
        ),
    ] = None,
    heights: Annotated[
        str | None, Option(metavar="LOW..HIGH", help="Count people this tall, like 50.. or 30..80.")
    ] = None,
    visibility: Annotated[
        str | None, Option(metavar="LOW..HIGH", help="Count people this visible, like 0.65..")
    ] = None,
    iou: Annotated[
        float | None, Option(metavar="SHARE", help="The overlap that a match needs; usually 0.5.")
    ] = None,
    aspect: Annotated[
        float | None,
        Option(metavar="W/H", help="Reshape boxes to this ratio, as 0.41; 0 leaves them."),
    ] = None,
    classes: Annotated[
        list[str] | None,
        Option("--class", metavar="NAME|N", help="The class that means a person. Repeatable."),
    ] = None,
    dataset_classes: Annotated[
        list[str] | None,
        Option("--dataset-class", metavar="NAME|N", help="The annotations' own, if it differs."),
    ] = None,
    dataset_format: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="The data set's, if it is not recognised."),
    ] = None,
    detections_format: Annotated[
        str | None,
        Option(metavar="NAME", help="csv, coco, yolo, mot, caltech or crowdhuman; likewise."),
    ] = None,
    image_ids: Annotated[
        str | None,
        Option(
            metavar="WAY",
            help="What the detections' images are: name, or id, stem, frame or position, "
            "with +1 or -1 to shift them.",
        ),
    ] = None,
    score_column: Annotated[
        int | None, Option(metavar="N", min=1, help="Where YOLO or MOT rows have their score.")
    ] = None,
    box_format: Annotated[
        str | None, Option(metavar="NAME", help="The detections': xywh, xyxy, cxcywh, yxyx, ...")
    ] = None,
    dataset_box_format: Annotated[
        str | None, Option(metavar="NAME", help="The annotations': xywh, xyxy, cxcywh, percent.")
    ] = None,
    align: Annotated[
        str | None,
        Option(
            metavar="WAY",
            help="Turn or scale the annotations' boxes: auto, none, upright, stored or resize.",
        ),
    ] = None,
) -> None:
    """Only its parameters are used. Each is a field of `Sources`."""
