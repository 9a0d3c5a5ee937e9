"""YOLO labels: for each image a text file of `class xc yc w h`, as shares of the image."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pedlab.core.boxes import checked_boxes, from_centres
from pedlab.core.errors import PedlabError
from pedlab.datasets.annotations import Annotations, Still
from pedlab.datasets.image_files import image_names
from pedlab.datasets.splits import splits_named
from pedlab.datasets.stills import StillsReader
from pedlab.datasets.yolo_config import YoloConfig
from pedlab.formats.folders import names_under
from pedlab.formats.image_names import plain_name
from pedlab.formats.text import reading
from pedlab.formats.yolo_rows import CLASS_LISTS, read_yolo_labels


@dataclass(frozen=True, kw_only=True)
class Yolo(StillsReader):
    """Takes the data set's folder or its `data.yaml`.

    An image without a label file is empty, unless none in its folder has one.
    """

    name = "YOLO"

    def read_annotations(self, location: Path) -> Annotations:
        """The splits are those of `data.yaml`, or else of the folders' names."""
        config = YoloConfig.of(location)
        root, images = config.root, image_names(config.root)
        listed = config.splits(images)
        others = {*CLASS_LISTS, *(path.name.lower() for path in config.files)}
        texts = [
            t for t in names_under(root, {".txt"}) if t.rpartition("/")[2].lower() not in others
        ]
        labels, orphans = _pair(images, {plain_name(text[:-4]): text for text in texts}, root)
        if orphans and not labels:
            raise PedlabError(f"{root / orphans[0]} has no image, whose size YOLO's boxes need")
        labelled = {_folder(image) for image in labels}
        named = splits_named(tuple(folder.split("/")) for folder in labelled)
        found = Annotations([], config.names, root, shares=True, listings=config.files)
        for image in images:
            if _folder(image) in labelled:
                split = named[tuple(_folder(image).split("/"))]
                split = listed.get(image, "unlisted") if listed else split
                path = root / labels.get(image, f"{image.rpartition('.')[0]}.txt")
                found.stills.append(still := Still(path, image, split))
                if image in labels and split != "unlisted":
                    with reading(path):
                        rows = read_yolo_labels(path, config.key_point_fields)
                        still.boxes = from_centres(checked_boxes(rows[:, 1:])).tolist()
                    still.labels = [str(int(number)) for number in rows[:, 0].tolist()]
            elif image in listed:
                found.stills.append(Still(config.files[0], image, "unlabelled"))
        found.dropped["images in folders without labels"] = len(images) - len(found.stills)
        found.dropped["listed images that are absent"] = config.absent
        for text in orphans:
            image = "/".join(
                "images" if part == "labels" else part for part in text[:-4].split("/")
            )
            found.stills.append(Still(root / text, image, "labelled but missing"))
        return found


def _folder(name: str) -> str:
    return name.rpartition("/")[0]


def _pair(
    images: Sequence[str], texts: Mapping[str, str], root: Path
) -> tuple[dict[str, str], list[str]]:
    """Each image's label file, beside it or under `labels`; and the labels that have no image."""
    labels = {}
    for image in images:
        steps = plain_name(image).split("/")
        places = [
            at for at, step in enumerate(steps[:-1]) if step.lower() in ("images", "jpegimages")
        ]
        moved = ["/".join([*steps[:at], "labels", *steps[at + 1 :]]) for at in places[-1:]]
        if text := next((texts[name] for name in ("/".join(steps), *moved) if name in texts), None):
            labels[image] = text
    if twice := [text for text, uses in Counter(labels.values()).items() if uses > 1]:
        raise PedlabError(f"{root / twice[0]} fits two images; keep one of them")
    used = set(labels.values())
    # A detector's own `labels`, kept somewhere below, do not count.
    homes = {"", *(f"/{image}".rpartition("/images/")[0] for image in images)}
    orphans = {
        name: text
        for name, text in texts.items()
        if text not in used
        and "/labels/" in f"/{text}"
        and f"/{text}".rpartition("/labels/")[0] in homes
    }
    if not labels:  # the images' folder has a name of its own
        stems = Counter(plain_name(image).rpartition("/")[2] for image in images)
        by_stem = {plain_name(image).rpartition("/")[2]: image for image in images}
        for name in [name for name in orphans if stems[name.rpartition("/")[2]] == 1]:
            labels[by_stem[name.rpartition("/")[2]]] = orphans.pop(name)
    return labels, list(orphans.values())
