"""The options of `pedlab evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pedlab.cli.options import Json, Plot, with_sources
from pedlab.commands.startup import loading

if TYPE_CHECKING:
    from pedlab.commands.sources import Sources


@with_sources
def evaluate(
    sources: "Sources",
    dataset: Annotated[Path, Argument(help="A data set's folder, or its annotation file.")],
    detections: Annotated[list[Path], Argument(help="A file or folder for each detector.")],
    setup: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A benchmark's set-up; Reasonable by default. Repeatable."),
    ] = None,
    all_setups: Annotated[bool, Option("--all-setups", help="All of its set-ups.")] = False,
    height_scale: Annotated[
        list[str] | None,
        Option(metavar="[NAME=]FACTOR", help="Shrink padded boxes: 100/128, or HOG=100/128."),
    ] = None,
    table: Annotated[
        Path | None, Option(metavar="FILE", help="Save the table as .csv, .md or .tex.")
    ] = None,
    plot: Plot = None,
    errors: Annotated[
        Path | None, Option(metavar="FILE.html", help="Save a page on why each detector fails.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score detections against a data set's test annotations.

    Each further detector is compared with the first. A file may have up to 500 MB.
    """
    with loading():
        from pedlab.commands.evaluate import Outputs, run

    setups = None if all_setups else setup or []
    outputs = Outputs(table, plot, errors, as_json)
    run(dataset, detections, sources, setups, height_scale or [], outputs)
