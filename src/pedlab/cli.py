"""The `pedlab` command. Each command imports its own code, so that the others start fast."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pedlab.errors import PedlabError

app = typer.Typer(
    help="Find pedestrians, and score any detector.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich is slow to import
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command()
def detect(
    inputs: Annotated[
        list[Path],
        Argument(readable=False, help="Images, videos, or folders of them."),
    ],
    model: Annotated[
        str, Option(metavar="NAME|FILE", help="A shipped detector or a model file.")
    ] = "acf",
    out: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Write here, not to standard output.")
    ] = None,
    draw: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Save copies with boxes from probability P, or 0.5, up."),
    ] = None,
    min_probability: Annotated[
        float | None, Option(metavar="P", min=0, max=1, help="Drop less likely detections.")
    ] = None,
    threads: Annotated[
        int | None, Option(metavar="N", min=1, help="Images at once; all cores by default.")
    ] = None,
) -> None:
    """Find people in images and video.

    Writes image,x,y,w,h,score,probability as CSV. Images may have up to 64 megapixels.
    """
    from pedlab.commands.detect import run

    run(inputs, model, out, draw, min_probability, threads)


@app.command()
def evaluate(
    dataset: Annotated[Path, Argument(help="The INRIAPerson folder, or its parent.")],
    detections: Annotated[Path, Argument(help="A CSV of image,x,y,w,h,score[,probability].")],
    setup: Annotated[
        str | None, Option(metavar="NAME", help="The benchmark's set-up; INRIA has only INRIA.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with rates as 0..1.")] = False,
) -> None:
    """Score detections against a data set's test annotations."""
    from pedlab.commands.evaluate import run

    run(dataset, detections, setup, as_json)


def main() -> None:
    try:
        app()
    except (PedlabError, OSError) as error:
        print(f"pedlab: {error}", file=sys.stderr)
        sys.exit(1)
