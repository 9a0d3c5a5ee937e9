"""The options of `pedlab calibrate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from pedlab.cli.options import Json, MaxMissed, Plot, with_sources
from pedlab.commands.startup import loading

if TYPE_CHECKING:
    from pedlab.commands.sources import Sources


@with_sources
def calibrate(
    sources: "Sources",
    paths: Annotated[
        list[Path],
        Argument(
            metavar="[DATASET] [DETECTIONS]",
            help="As for evaluate. With --apply, only YOLO needs DATASET: its images. "
            "--model takes DATASET alone.",
        ),
    ],
    method: Annotated[
        str | None,
        Option(metavar="NAME", help="platt (the default), isotonic, or height: Platt with height."),
    ] = None,
    model: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="Run and calibrate this detector, for `detect` to use."),
    ] = None,
    min_height: Annotated[
        float | None, Option(metavar="PX", help="The smallest people that --model is to find.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE.h5", help="Save the calibration, or the whole --model.")
    ] = None,
    saved: Annotated[
        Path | None, Option("--apply", metavar="FILE.h5", help="Use this one, and fit nothing.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="PATH", help="Write the probabilities: a .csv or, with --apply, as read."),
    ] = None,
    max_missed: MaxMissed = None,
    uncertain: Annotated[
        int | None, Option(metavar="N", min=1, help="List the N most uncertain detections.")
    ] = None,
    setup: Annotated[str | None, Option(metavar="NAME", help="A benchmark's set-up.")] = None,
    height_scale: Annotated[
        str | None, Option(metavar="FACTOR", help="Shrink padded boxes, as by 100/128.")
    ] = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Turn any detector's scores into probabilities.

    Reports the cross-validated Brier score and calibration errors of each method.
    """
    if model and (len(paths) != 1 or not save or any([saved, out, uncertain, height_scale])):
        raise typer.BadParameter(
            "--model takes DATASET and --save FILE.h5, and no detections, --apply, --out, "
            "--uncertain or --height-scale"
        )
    if min_height is not None and not model:
        raise typer.BadParameter("--min-height needs --model")
    if len(paths) != 2 and not ((saved or model) and len(paths) == 1):
        raise typer.BadParameter(
            "give DATASET DETECTIONS, or --apply FILE.h5 DETECTIONS, or DATASET --model MODEL"
        )
    if saved and any([method, save, max_missed is not None, setup, height_scale, plot, as_json]):
        raise typer.BadParameter("--apply fits nothing, so it takes no option of fitting")
    with loading():
        from pedlab.commands.calibrate import Outputs, apply, fit

    outputs = Outputs(out, uncertain, save, plot, as_json)
    if model:
        with loading():
            from pedlab.commands.calibrate_model import run

        run(paths[0], model, min_height, sources, setup, method or "platt", max_missed, outputs)
    elif saved:
        apply(saved, paths[0] if len(paths) == 2 else None, paths[-1], sources, outputs)
    else:
        scale, method = height_scale or "1", method or "platt"
        fit(paths[0], paths[1], sources, setup, scale, method, max_missed, outputs)
