"""Opening a user's file, so that every complaint about it names it."""

import configparser
import csv
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from pedlab.core.errors import PedlabError

MAX_FILE_BYTES = 500_000_000

_MALFORMED = (
    *(ValueError, TypeError, AttributeError, RecursionError),
    *(configparser.Error, csv.Error, ElementTree.ParseError),
)


@contextmanager
def reading(path: Path) -> Iterator[None]:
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


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_xml(path: Path) -> ElementTree.Element:
    """The root, with tags free of namespaces and capitals."""
    root = ElementTree.parse(path).getroot()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root
