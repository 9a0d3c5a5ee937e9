"""CrowdHuman (Shao et al. 2018), from its `.odgt` files of JSON lines."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pedlab.core.scenes import Dataset
from pedlab.datasets.annotations import Annotations, Still, annotation_files
from pedlab.datasets.benchmarks import CROWDHUMAN
from pedlab.datasets.images import image_size
from pedlab.datasets.published import PublishedReader
from pedlab.formats.classes import class_key, plain_class
from pedlab.formats.json_results import json_lines
from pedlab.formats.text import reading


@dataclass(frozen=True, kw_only=True)
class CrowdHuman(PublishedReader):
    """Full-body boxes are scored. Masks, and people marked `ignore`, are ignore regions."""

    name = "CrowdHuman"
    benchmark = CROWDHUMAN
    official_images = 4370

    def read_annotations(self, location: Path) -> Annotations:
        """Takes one file, or a folder of them. An image's id is its place in the file, from 1."""
        stills = []
        for path, split in annotation_files(location, {".odgt"}, by_stem=True).items():
            with reading(path):
                for number, record in enumerate(json_lines(path), start=1):
                    if "dtboxes" in record and path != location:
                        break  # a detector's results
                    stills.append(_still(path, record, split, number))
        return Annotations(stills)

    def read_everybody(self, location: Path, training: bool) -> Dataset:
        """Boxes are clipped to the image, whose size the annotations do not give."""
        dataset = super().read_everybody(location, training)
        sized = [s.changed(size=image_size(s.image)) if s.image else s for s in dataset.test]
        return replace(dataset, test=sized)


def _still(path: Path, record: dict[str, Any], split: str, number: int) -> Still:
    objects = record["gtboxes"]
    return Still(
        source=path,
        image=f"{class_key(record['ID'])}.jpg",
        split=split,
        boxes=[each["fbox"] for each in objects],
        labels=["person"] * len(objects),
        ignored=[_is_ignored(each) for each in objects],
        visibility=[_area(e["vbox"]) / (_area(e["fbox"]) or 1) for e in objects if "vbox" in e],
        size=(record["width"], record["height"]) if "width" in record else None,
        coco_id=number,
    )


def _is_ignored(each: dict[str, Any]) -> bool:
    return plain_class(each["tag"]) != "person" or int(each.get("extra", {}).get("ignore", 0)) != 0


def _area(box: list[float]) -> float:
    return float(box[2]) * float(box[3])
