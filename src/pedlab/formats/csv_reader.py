"""Reading `image,x,y,w,h,score[,probability]`."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from pedlab.core.scenes import Scene
from pedlab.formats.classes import PersonClass, is_person
from pedlab.formats.image_names import scene_names
from pedlab.formats.table import read_box_table
from pedlab.formats.text import reading


def read_detections(
    path: Path, scenes: Sequence[Scene] | None = None, person_class: PersonClass = None
) -> pd.DataFrame:
    """Read and check a file. Given scenes, `image` becomes the name of the scene that it means."""
    with reading(path):
        table = read_box_table(path, ["score"], ["probability", "class"])
        cells = table.cells
        calibrated = "probability" in cells and (cells.empty or (cells["probability"] != "").any())
        numbers = table.numbers(["score", "probability"] if calibrated else ["score"])
        probability = numbers.filter(["probability"])
        table.refuse((probability < 0) | (probability > 1), "is not between 0 and 1")
        detections = pd.concat([cells["image"], numbers], axis=1)
        if "class" in cells and (cells["class"] != "").any():
            table.refuse(cells[["class"]] == "", "names no class")
            detections = detections[is_person(cells["class"].tolist(), person_class)]
        if scenes is not None:
            names = scene_names(detections["image"].unique(), scenes)
            detections = detections.assign(image=detections["image"].map(names))
    return detections.reset_index(drop=True)
