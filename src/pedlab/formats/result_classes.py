"""Which classes of a detector are people, when it may number them unlike the annotations."""

from typing import NamedTuple

from pedlab.core.scenes import Dataset
from pedlab.formats.classes import NoSuchClass, PersonClass, asked_classes, person_classes
from pedlab.formats.rows import Rows

_FIRST_NUMBER = {"coco": 1, "yolo": 0}


class ResultClasses(NamedTuple):
    """The keys of the classes to score, and of those that might be meant instead."""

    people: set[str]
    others: list[str]
    complaint: str = ""
    """Why no class can be chosen."""


def choose_classes(
    rows: Rows, kind: str, dataset: Dataset | None, wanted: PersonClass
) -> ResultClasses:
    """A name in the file settles it, and so does a number from the user."""
    labels = rows.classes.values
    names = {label: label for label in labels} | dict(rows.class_names)
    numbers = {each for each in asked_classes(wanted) if each.isdecimal()}
    numbered = all(name.lstrip("-").isdecimal() for name in names.values())
    customary = _by_annotations(labels, kind, dataset) if dataset and numbered else set()
    if numbers and numbers <= customary:  # even if the detector found nobody
        return ResultClasses(numbers, [])
    if numbers or not numbered or not labels:
        return ResultClasses(person_classes(names, wanted), [])
    annotated = (
        dataset is not None and dataset.name.lower() == kind and labels[0] in dataset.classes
    )
    if len(labels) == 1 and not (annotated and customary):
        return ResultClasses(set(labels), [])
    others = [label for label in labels if label not in customary]
    try:
        return ResultClasses(customary or person_classes(names, None), others)
    except NoSuchClass as error:
        return ResultClasses(set(), others, str(error))


def _by_annotations(labels: list[str], kind: str, dataset: Dataset) -> set[str]:
    """The annotations' numbers for people, shifted by one where the two files start differently."""
    known = {int(key) for key in dataset.classes if key.isdecimal()}
    people = [int(key) for key in dataset.person_classes if key.isdecimal()]
    if not people:
        return set()
    shifts = [0] if dataset.name.lower() == kind else [_FIRST_NUMBER.get(kind, 0) - min(known), 0]
    for shift in (shift for shift in shifts if abs(shift) <= 1):
        if all(int(label) - shift in known for label in labels):
            return {str(number + shift) for number in people}
    same = {str(number) for number in people}
    return same if dataset.name.lower() == kind and same & set(labels) else set()
