"""Opening a user's file, so that every complaint about it names it."""

import configparser
import csv
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from pedlab.core.errors import PedlabError

MAX_FILE_BYTES = 500_000_000

_MALFORMED = (
    *(ValueError, TypeError, AttributeError, RecursionError, OverflowError),
    *(configparser.Error, csv.Error, ElementTree.ParseError),
)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Refuse a file that is too large, and turn any fault inside the block into its name."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise PedlabError(f"it is over the limit of {MAX_FILE_BYTES // 10**6} MB")
        yield
    except UnicodeDecodeError as error:
        raise PedlabError(f"{path} is not UTF-8 text; save it as UTF-8 or 'CSV UTF-8'") from error
    except OSError as error:
        raise PedlabError(f"cannot read {path}: {error.strerror or error}") from error
    except KeyError as error:
        raise PedlabError(f"{path}: an entry lacks {error}") from error
    except _MALFORMED as error:
        raise PedlabError(f"{path}: {error}") from error


def read_lines(path: Path) -> list[str]:
    """The lines of a list of names, without the space round them or blank lines at the end."""
    with reading(path):
        return [line.strip() for line in path.read_text("utf-8-sig").rstrip().splitlines()]


def read_yaml(path: Path) -> Any:
    """A repeated key is refused, where YAML's loaders would drop the first."""
    import yaml  # slow to import, and only YOLO needs it

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            keys = [key.value for key, _ in node.value]
            if repeated := [key for key in keys if keys.count(key) > 1]:
                raise PedlabError(f"the key {repeated[0]!r} is given twice")
            return super().construct_mapping(node, deep)

    try:
        return yaml.load(path.read_bytes(), Loader)
    except yaml.YAMLError as error:
        raise PedlabError(" ".join(str(error).split())) from error


def read_mat(path: Path) -> dict[str, Any]:
    """The variables of a MATLAB v5 file."""
    import scipy.io  # slow to import

    try:
        with path.open("rb") as file:
            return scipy.io.loadmat(file)
    except (scipy.io.matlab.MatReadError, zlib.error, NotImplementedError, IndexError) as error:
        raise PedlabError(f"it is not a whole MATLAB v5 file ({error})") from error


def read_json(path: Path) -> Any:
    """The value that the file holds."""
    return json.loads(path.read_bytes())


def read_xml(path: Path) -> ElementTree.Element:
    """The root, with tags free of namespaces and capitals."""
    root = ElementTree.parse(path).getroot()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root
