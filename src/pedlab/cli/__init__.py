"""The `pedlab` command. Each command imports its own code, so that the others start fast."""

import gc
import sys
from typing import Annotated

import typer

from pedlab.cli.calibrate import calibrate
from pedlab.cli.detect import detect
from pedlab.cli.download import download
from pedlab.cli.evaluate import evaluate
from pedlab.cli.train import train
from pedlab.core.errors import PedlabError

_OUT_OF_MEMORY = (
    "Cannot allocate memory",  # the system
    "Insufficient memory",  # OpenCV
    "std::bad_alloc",
    "C error: out of memory",  # pandas
    "can't start new thread",
    "failed to map segment",  # an import
)

app = typer.Typer(
    help="Find pedestrians, train for your own camera, and score any detector.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich is slow to import
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (detect, train, evaluate, calibrate, download):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pedlab {version('pedlab')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(50_000)  # imports and readers make many objects, and hardly any garbage
    try:
        app()
    except Exception as error:
        if _ran_out_of_memory(error):
            message = "out of memory; give it fewer or smaller files, or fewer --threads"
        elif isinstance(error, PedlabError | OSError):
            message = str(error)
        else:
            raise
        print(f"pedlab: {message}", file=sys.stderr)
        sys.exit(1)


def _ran_out_of_memory(error: BaseException | None) -> bool:
    """Libraries have their own ways to say so, and readers wrap what they raise."""
    return error is not None and (
        isinstance(error, MemoryError)
        or any(sign in str(error) for sign in _OUT_OF_MEMORY)
        or _ran_out_of_memory(error.__cause__)
    )
