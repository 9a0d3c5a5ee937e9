"""A package's public names, each imported when it is first used."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_exports(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a package that lists its names in `__all__`.

    The package imports them under `if TYPE_CHECKING:`, which tells editors and this function alike
    where each one lives.
    """
    module = sys.modules[package]

    def get(name: str) -> Any:
        if name not in module.__all__:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        setattr(module, name, getattr(import_module(_homes(package)[name]), name))
        return getattr(module, name)

    return get, lambda: sorted({*vars(module), *module.__all__})


def _homes(package: str) -> dict[str, str]:
    import ast
    import inspect

    nodes = ast.walk(ast.parse(inspect.getsource(sys.modules[package])))
    imports = (node for node in nodes if isinstance(node, ast.ImportFrom))
    return {alias.name: str(node.module) for node in imports for alias in node.names}
