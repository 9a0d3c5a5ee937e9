"""Taking the literal reading of detections, or refusing with the options that settle it."""

from collections.abc import Callable
from itertools import chain

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset
from pedlab.formats.classes import means_person
from pedlab.formats.image_names import IMAGE_IDS, Places, unshifted
from pedlab.formats.readings import Reading, Readings, Rival
from pedlab.formats.rows import Rows

_UNSHIFTED = [{"image_ids": way} for way in ("name", "id", "stem", "frame")]
_FIELDS = {  # where an option's name is not that of an argument of `read_results`
    "class": "person_class",
    "split": "the reader's test_split",
    "align": "the reader's align",
    "dataset_class": "the reader's person_class",
    "dataset_box_format": "the reader's box_format",
}


def image_meanings(rows: Rows, dataset: Dataset, places: Callable[[str], Places]) -> list[str]:
    """The first customary meaning that knows every image, and then all the others."""
    customary = list(rows.image_ids)
    first = rows.images.values[0] if rows.images.values else ""
    numbered = first.rpartition("#")[2].isdecimal()
    if dataset.lengths and numbered and "#" in first:
        customary = ["frame"]
    has_ids = dataset.test[0].coco_id is not None
    usable = {"id": has_ids, "frame": bool(dataset.lengths), "position": numbered}
    if first.isdecimal():  # comparing every name is slow, and vain if none can be a number
        scenes = chain(dataset.test, dataset.train, *dataset.unscored.values())
        may_be_name = any(scene.name[-1:].isdigit() or ".rf." in scene.name for scene in scenes)
        usable |= {"name": may_be_name, "stem": may_be_name}
    customary = [way for way in customary if usable.get(way, True)] or ["name"]
    usable["id"] = has_ids and numbered
    literal = next((way for way in customary if not places(way).complaint), customary[0])
    others = [way for way in IMAGE_IDS if way != literal and usable.get(unshifted(way), True)]
    return [literal, *sorted(others, key=lambda way: not way.startswith(literal))]


def settle(readings: Readings, no_class: str) -> dict[str, str]:
    """The reading to score by. `no_class` says why no class could be chosen, if none could."""
    dataset, literal, rival = readings.dataset, readings.literal, readings.best_rival()
    complaint = readings.places(literal["image_ids"], dataset.split).complaint
    if rival and complaint and rival.changes in _UNSHIFTED:
        return literal | rival.changes  # the files rule out the literal one, and bear this one out
    if complaint or no_class:
        ways = readings.choices["image_ids"] if complaint else ()
        possible = (way for way in ways if not readings.places(way, dataset.split).complaint)
        advice = ""
        if rival:
            advice = f". It fits the annotations with {_advice(rival, dataset)}"
        elif way := next(possible, None):
            advice = f". Each of its images is known with --image-ids {way}"
        raise PedlabError(f"{complaint or no_class}{advice}")
    if rival:
        literal["class"] = " --class ".join(sorted(readings.person_classes))
        insisting = _options({setting: literal[setting] for setting in rival.changes}, dataset)
        raise PedlabError(
            f"it fits the annotations far better with {_advice(rival, dataset)}, "
            f"than with {insisting}, which finds {rival.literally_found}. Give whichever is right"
            f" (in Python and config: {', '.join(_FIELDS.get(s, s) for s in rival.changes)})"
        )
    return literal


def _advice(rival: Rival, dataset: Dataset) -> str:
    return f"{_options(rival.changes, dataset)}, which finds {rival.found} of {rival.people} people"


def _options(settings: Reading, dataset: Dataset) -> str:
    people = [dataset.classes[key] or key for key in dataset.person_classes if key]
    if "class" in settings and people and not all(map(means_person, people)):
        settings = {**settings, "dataset_class": people[0]}  # or the number would apply to both
    options = (f"--{name.replace('_', '-')} {value}" for name, value in settings.items())
    return " ".join(options)
