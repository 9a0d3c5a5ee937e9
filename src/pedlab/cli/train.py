"""The options of `pedlab train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from pedlab.cli.options import Json, MaxMissed, Threads, with_sources
from pedlab.commands.startup import loading

if TYPE_CHECKING:
    from pedlab.commands.sources import Sources


@with_sources
def train(
    sources: "Sources",
    dataset: Annotated[
        Path, Argument(help="Labelled frames or, with --labels, a folder of images or a video.")
    ],
    out: Annotated[Path, Option(metavar="FILE.h5", help="Save the model here.")],
    start: Annotated[
        str,
        Option("--from", metavar="NAME|FILE", help="The model to start from, or to compare with."),
    ] = "best",
    scratch: Annotated[
        bool, Option("--scratch", help="Train a new model, of a size that suits the people.")
    ] = False,
    labels: Annotated[
        Path | None, Option(metavar="RESULTS", help="Take a slower detector's boxes as labels.")
    ] = None,
    confident: Annotated[
        float | None, Option(metavar="P", help="Where those boxes become people; 0.5 by default.")
    ] = None,
    max_missed: MaxMissed = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="For the random choices.")] = 0,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Train a detector for your own camera.

    Prints the miss rate before and after, on held-out frames, and keeps only the steps that help.
    """
    if confident is not None and labels is None:
        raise typer.BadParameter("--confident needs --labels")
    with loading():
        from pedlab.commands.train import run

    settings = {"scratch": scratch, "max_missed": max_missed, "seed": seed, "threads": threads}
    run(dataset, sources, labels, confident, start, out, as_json, settings)
