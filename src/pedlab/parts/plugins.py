"""Users' own classes, named as `module:Class`."""

import json
import os
import sys
from pkgutil import resolve_name
from typing import Any

from pedlab.core.errors import PedlabError

PERMISSION = "PEDLAB_OUTSIDE_CODE"


def instantiate(location: str, options: str, method: str) -> Any:
    """Build a class that has `method`, with `options` (JSON) as its keyword arguments."""
    module = location.partition(":")[0]
    # A model file may come from anyone, so by itself it cannot make us import a module.
    if module not in sys.modules and os.environ.get(PERMISSION) != "1":
        raise PedlabError(f"it needs {location}; import {module} first, or set {PERMISSION}=1")
    try:
        found = resolve_name(location)
    except (ImportError, AttributeError, ValueError) as error:
        raise PedlabError(f"cannot find {location}: {error}") from error
    if not (isinstance(found, type) and callable(getattr(found, method, None))):
        raise PedlabError(f"{location} must be a class with a `{method}` method")
    try:
        return found(**json.loads(options))
    except TypeError as error:
        raise PedlabError(f"{location} does not take {options}: {error}") from error
