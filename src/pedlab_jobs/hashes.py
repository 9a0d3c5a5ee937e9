"""Hashes of code and data that change when a result could, and not otherwise."""

import ast
import atexit
import hashlib
import json
import os
import secrets
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from pedlab_recipes.files import PACKAGE, visible_files

SOURCE = PACKAGE.parent
ROOT = SOURCE.parent
"""The checkout, if pedlab runs from one."""
PINS = ROOT / "tests/pins/values"
_KNOWN = Path(".snakemake/pedlab/hashes.json")
_new: dict[str, list[str]] = {}


def short_hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def code_hash(script: Path, kinds: Iterable[str]) -> str:
    """Of a script, the parts that it builds, and all that they import of pedlab or the user's."""
    pending = [script, *_sources(_locations().get(k, k).partition(":")[0] for k in kinds)]
    hashes = {}
    while pending:
        if (path := pending.pop()) not in hashes:
            hashes[path], imported = _analyse(path)
            pending += imported
    return short_hash(sorted(hashes.values()))


def logic_hash(tree: ast.AST) -> str:
    """Blind to comments, docstrings and layout, and the same on every version of Python."""
    return short_hash(_logic(tree))


def content_hash(path: Path, names: Iterable[str] | None = None) -> str:
    """Of a file, or of the names and bytes of a folder's files. It is kept until they change."""
    if path.is_dir():
        return short_hash([(n, content_hash(path / n)) for n in names or visible_files(path)])
    if _known().get(str(path), [""])[0] != _stamp(path):
        _remember(path, file_hash(path))
    return _known()[str(path)][1]


def pins_hash() -> str:
    return content_hash(PINS) if PINS.is_dir() else ""


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def redate(path: Path, seconds: float) -> None:
    """Set a file's date without having to read it again."""
    digest = content_hash(path)
    os.utime(path, (seconds, seconds))
    _remember(path, digest)


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _remember(path: Path, digest: str) -> None:
    _known()[str(path)] = _new[str(path)] = [_stamp(path), digest]


@cache
def _known() -> dict[str, list[str]]:
    atexit.register(_keep_new, _KNOWN.resolve())
    return _read(_KNOWN)


def _read(store: Path) -> dict[str, list[str]]:
    try:
        return json.loads(store.read_bytes())
    except (OSError, ValueError):
        return {}


def _keep_new(store: Path) -> None:
    """Jobs may overwrite each other's additions, or find the disk full. That costs only time."""
    if _new:
        partial = store.with_name(f".hashes.{secrets.token_hex(4)}.partial")
        with suppress(OSError):
            partial.write_text(json.dumps(_read(store) | _new), encoding="utf-8")
            partial.replace(store)


@cache
def _locations() -> dict[str, str]:
    return tomllib.loads((SOURCE / "pedlab/parts.toml").read_text(encoding="utf-8"))


def _sources(modules: Iterable[str]) -> list[Path]:
    """pedlab's, and the user's own in the working folder. Other libraries are not followed."""
    stems = [module.replace(".", "/") for module in modules]
    homes = [SOURCE if stem.partition("/")[0] == "pedlab" else Path() for stem in stems]
    ends = ".py", "/__init__.py"
    paths = (home / (stem + end) for home, stem in zip(homes, stems, strict=True) for end in ends)
    return [path for path in paths if path.is_file()]


@cache
def _analyse(path: Path) -> tuple[str, list[Path]]:
    tree = ast.parse(path.read_bytes(), path)
    return logic_hash(tree), _sources(_imports(tree, path))


def _imports(node: ast.AST, path: Path) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        package = path.parts[: -node.level] if node.level else ()  # only in users' code
        module = ".".join(filter(None, [*package, node.module]))
        for alias in node.names:
            yield from _homes(module, alias.name)
    elif getattr(getattr(node, "test", None), "id", None) != "TYPE_CHECKING":  # that never runs
        for child in ast.iter_child_nodes(node):
            yield from () if isinstance(child, ast.expr) else _imports(child, path)


@cache
def _homes(module: str, name: str) -> list[str]:
    """Where `from module import name` leads. pedlab's packages load only the name's own module."""
    package = SOURCE / module.replace(".", "/") / "__init__.py"
    if module.partition(".")[0] != "pedlab" or not package.is_file():
        return [module, f"{module}.{name}"]
    if _sources([f"{module}.{name}"]):
        return [f"{module}.{name}"]
    imports = (
        n for n in ast.walk(ast.parse(package.read_bytes())) if isinstance(n, ast.ImportFrom)
    )
    return [str(n.module) for n in imports if name in (a.name for a in n.names)] or [module]


def _logic(node: Any) -> Any:
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.AST):
        # Newer Pythons add fields, which are empty in code that older ones can parse.
        fields = {name: _logic(value) for name, value in ast.iter_fields(node)}
        return type(node).__name__, {name: value for name, value in fields.items() if value}
    if isinstance(node, list):
        return [_logic(item) for item in node if not _is_docstring(item)]
    return node


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
