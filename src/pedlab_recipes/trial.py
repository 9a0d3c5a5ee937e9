"""Building the parts that a user has changed, in another process, to find what a schema cannot."""

import json
import os
import subprocess
import sys
from typing import Any

from pedlab_recipes.config import load_config
from pedlab_recipes.files import PACKAGE
from pedlab_recipes.names import results_name
from pedlab_recipes.schemas import parts_in
from pedlab_recipes.settings import settings_of


def trial_problems(config: dict[str, Any]) -> list[str]:
    """There are none to be found in an environment that lacks pedlab's dependencies."""
    usual = _parts(load_config({}) | {"scale": config["scale"]}).values()
    parts = _parts(config).items()
    changed = {place: part for place, part in parts if part not in usual or "location" in part}
    if not changed:
        return []
    path = os.pathsep.join([str(PACKAGE.parent), os.environ.get("PYTHONPATH", "")])
    trial = subprocess.run(
        [sys.executable, "-m", "pedlab.recipes.check"],
        input=json.dumps(changed),
        env=os.environ | {"PYTHONPATH": path, "PEDLAB_OUTSIDE_CODE": "1"},
        capture_output=True,
        text=True,
    )
    return trial.stdout.splitlines()


def _parts(config: dict[str, Any]) -> dict[str, Any]:
    settings = settings_of(config, results_name(config))
    settings["dataset"] = {"reader": settings["dataset"]["reader"]}
    return {".".join(place): part for place, part in parts_in(settings)}
