"""Which of a file's classes are people."""

import html
import re
from collections.abc import Mapping, Sequence
from unicodedata import normalize

import numpy as np

from pedlab.core.errors import PedlabError

PersonClass = str | int | tuple[str | int, ...] | None
"""Names or numbers. None means the class that is named like a person, or the only number."""

_USUAL_NAMES = ({"person", "pedestrian"}, {"persons", "pedestrians", "people", "human"})
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


class NoSuchClass(PedlabError):
    pass


def person_classes(names: Mapping[str, str], wanted: PersonClass) -> set[str]:
    """The keys of the wanted classes, from a map of each class's key to its name."""
    asked = [] if wanted is None else [_plain(each) for each in np.atleast_1d(wanted)]
    choices = [set(asked)] if asked else _USUAL_NAMES
    for choice in choices:
        if keys := {key for key, name in names.items() if {_plain(key), _plain(name)} & choice}:
            return keys
    unnamed = all(name.isdecimal() or not name for name in map(_plain, names.values()))
    if not names or (wanted is None and unnamed and len(set(map(_plain, names))) == 1):
        return set(names)
    listed = [key if key == name else f"{key} ({name})" for key, name in names.items()]
    problem = f"there is no class {' or '.join(asked)}" if asked else "no class is named person"
    raise NoSuchClass(
        f"{problem} among {', '.join(listed[:20])}; choose with --class or person_class"
    )


def is_person(labels: Sequence[str], wanted: PersonClass) -> np.ndarray:
    people = person_classes({label: label for label in sorted(set(labels))}, wanted)
    return np.array([label in people for label in labels], dtype=bool)


def _plain(label: str | int) -> str:
    """Without what spreadsheets and web pages leave behind: markup and invisible characters."""
    text = normalize("NFKC", html.unescape(str(label)))
    text = _TAG.sub("", text) or text.strip("</>")
    return "".join(filter(str.isprintable, text)).strip().rstrip(".").lower()
