"""The options of `pedlab detect`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pedlab.cli.options import FORMATS
from pedlab.commands.startup import loading


def detect(
    inputs: Annotated[
        list[Path],
        Argument(readable=False, help="Images, videos, or folders of them."),
    ],
    model: Annotated[
        str, Option(metavar="NAME|FILE", help="A shipped detector or a model file.")
    ] = "best",
    out: Annotated[
        Path | None,
        Option(metavar="FILE|FOLDER", help="Write here, not to standard output."),
    ] = None,
    kind: Annotated[
        str | None,
        Option("--format", metavar="NAME", help=f"{FORMATS}; by default from --out's suffix."),
    ] = None,
    category: Annotated[
        int | None,
        Option("--class", metavar="N", min=0, help="The class to write: 1 in COCO, 0 in YOLO."),
    ] = None,
    ids: Annotated[
        Path | None,
        Option(metavar="FILE", help="Take COCO's image and category ids from these annotations."),
    ] = None,
    every: Annotated[
        int, Option(metavar="N", min=1, help="In video, look only at frames N, 2N, ...")
    ] = 1,
    draw: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Save copies with boxes from probability P, or 0.5, up."),
    ] = None,
    min_probability: Annotated[
        float | None, Option(metavar="P", min=0, max=1, help="Drop less likely detections.")
    ] = None,
    min_height: Annotated[
        float | None,
        Option(metavar="PX", help="The smallest people to find; 100 in shipped models."),
    ] = None,
    threads: Annotated[
        int | None, Option(metavar="N", min=1, help="Images at once; all cores by default.")
    ] = None,
) -> None:
    """Find people in images and video.

    Writes image,x,y,w,h,score,probability as CSV. Images may have up to 64 megapixels.
    """
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")  # we name bad files ourselves
    with loading():
        from pedlab.commands.detect import run
        from pedlab.commands.outputs import Output

    output = Output(out, kind, category, ids)
    run(inputs, model, output, draw, min_probability, threads, every, min_height)
