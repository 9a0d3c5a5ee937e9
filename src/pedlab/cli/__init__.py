"""The `pedlab` command. Each command imports its own code, so that the others start fast."""

import sys

import typer

from pedlab.cli.calibrate import calibrate
from pedlab.cli.detect import detect
from pedlab.cli.download import download
from pedlab.cli.evaluate import evaluate
from pedlab.core.errors import PedlabError

app = typer.Typer(
    help="Find pedestrians, and score any detector.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich is slow to import
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (detect, evaluate, calibrate, download):
    app.command()(command)


def main() -> None:
    try:
        app()
    except (PedlabError, OSError) as error:
        print(f"pedlab: {error}", file=sys.stderr)
        sys.exit(1)
