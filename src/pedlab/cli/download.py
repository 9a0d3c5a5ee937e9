"""The options of `pedlab download`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option


def download(
    name: Annotated[str, Argument(help="inria, caltech or pets.")],
    folder: Annotated[Path, Argument(help="Where its folder goes.")] = Path("resources"),
    mirror: Annotated[
        list[str] | None, Option(metavar="URL", help="Try this address first. Repeatable.")
    ] = None,
) -> None:
    """Fetch, unpack and check a public data set.

    An archive that is already in FOLDER is used instead.
    """
    from pedlab.datasets import download

    if name.lower() not in download.SOURCES:
        raise typer.BadParameter(f"choose from {', '.join(download.SOURCES)}", param_hint="NAME")
    print(download.download(download.SOURCES[name.lower()], folder, mirror or ()))
