"""Which of a file's classes are people."""

import html
import re
from collections.abc import Mapping
from functools import lru_cache
from unicodedata import normalize

import numpy as np

from pedlab.core.errors import PedlabError

PersonClass = str | int | tuple[str | int, ...] | None
"""Names or numbers. None means the class that is named like a person, or the only number."""

_USUAL_NAMES = (
    {"person", "pedestrian", "/m/01g317"},  # the last is Open Images' name
    {"persons", "pedestrians", "people", "human", "humans"},
)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


class NoSuchClass(PedlabError):
    """The class that was asked for, or any that is named like a person, is absent."""


def person_classes(names: Mapping[str, str], wanted: PersonClass) -> set[str]:
    """The keys of the wanted classes, from a map of each class's key to its name."""
    asked = asked_classes(wanted)
    # Two files often differ in their word for a person.
    for choice in [set(asked), *(_USUAL_NAMES if all(map(means_person, asked)) else ())]:
        if keys := {
            key for key, name in names.items() if {plain_class(key), plain_class(name)} & choice
        }:
            return keys
    unnamed = all(name.isdecimal() or not name for name in map(plain_class, names.values()))
    by_name = not any(each.isdecimal() for each in asked)
    if set(names) <= {""} or (by_name and unnamed and len(set(map(plain_class, names))) == 1):
        return set(names)
    listed = [describe_class(key, names) for key in names]
    problem = f"there is no class {' or '.join(asked)}" if asked else "no class is named person"
    raise NoSuchClass(
        f"{problem} among {', '.join(listed[:20])}; choose with --class or person_class"
    )


def asked_classes(wanted: PersonClass) -> list[str]:
    """The names and numbers that were asked for, in one spelling."""
    return [] if wanted is None else [plain_class(each) for each in np.atleast_1d(wanted)]


def means_person(name: str) -> bool:
    """Whether a class has one of the usual names for people."""
    return any(plain_class(name) in usual for usual in _USUAL_NAMES)


def class_key(label: str | float) -> str:
    """One spelling for 7, 7.0 and "7.0"."""
    text = str(label)
    return text.partition(".")[0] if "." in text and re.fullmatch(r"-?\d+\.0*", text) else text


def describe_class(key: str, names: Mapping[str, str]) -> str:
    """Like `2 (worker)`, or just the key where it is the name."""
    return key if names.get(key, key) in (key, "") else f"{key} ({names[key]})"


@lru_cache(maxsize=4096)
def plain_class(label: str | int) -> str:
    """Without what spreadsheets and web pages leave behind: markup and invisible characters."""
    text = normalize("NFKC", html.unescape(str(label)))
    text = _TAG.sub("", text) or text.strip("</>")
    return "".join(filter(str.isprintable, text)).strip().rstrip(".").lower()
