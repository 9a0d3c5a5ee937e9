"""The options of `pedlab detect`."""

import math
import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pedlab.cli.options import FORMATS
from pedlab.commands.startup import loading


def detect(
    inputs: Annotated[
        list[str],
        Argument(
            help="Images, videos, or folders of them. Or one stream: - for standard input, "
            "a camera like 0 or /dev/video0, or an RTSP or HTTP address."
        ),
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
    times: Annotated[
        bool, Option("--times", help="Add each frame's time to the CSV; since 1970 if it is live.")
    ] = False,
    draw: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Save copies with boxes from probability P, or 0.5, up."),
    ] = None,
    min_probability: Annotated[
        float | None, Option(metavar="P", min=0, max=1, help="Drop less likely detections.")
    ] = None,
    min_height: Annotated[
        float | None,
        Option(metavar="PX", help="The smallest people to find: 50 for best, 100 for acf and hog."),
    ] = None,
    threads: Annotated[
        int | None, Option(metavar="N", min=1, help="Images at once; all cores by default.")
    ] = None,
    live: Annotated[
        bool | None,
        Option(
            show_default=False,
            help="Drop frames to keep up, and reconnect; by default for cameras, and for addresses "
            "that state no length.",
        ),
    ] = None,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="A camera or address that is silent so long is lost.")
    ] = 10.0,
    retry: Annotated[
        float, Option(metavar="SECONDS", min=0, help="Give a lost live source up after so long.")
    ] = math.inf,
    ffmpeg: Annotated[
        list[str] | None,
        Option(metavar="KEY=VALUE", help="An option of FFmpeg's for the stream. Repeatable."),
    ] = None,
) -> None:
    """Find people in images and video.

    Writes image,x,y,w,h,score,probability as CSV. Images may have up to 64 megapixels.
    """
    os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")  # we name bad files ourselves
    with loading():
        from pedlab.commands.detect import run
        from pedlab.commands.outputs import Output
        from pedlab.commands.streaming import Streaming

    output = Output(out, kind, category, ids, times)
    streaming = Streaming(live, timeout, retry, tuple(ffmpeg or ()))
    run(inputs, model, output, draw, min_probability, threads, every, min_height, streaming)
