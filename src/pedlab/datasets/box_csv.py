"""A plain CSV of boxes: `image,x,y,w,h`, or `image,xmin,ymin,xmax,ymax`."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.datasets.stills import Still, StillsReader, annotation_files, split_named
from pedlab.formats.table import BoxTable, read_box_table
from pedlab.formats.text import reading

_YES, _NO = ["1", "1.0", "true", "yes"], ["", "0", "0.0", "false", "no"]


@dataclass(frozen=True, kw_only=True)
class BoxCsv(StillsReader):
    """Takes one file, or a folder of them. A row without a box lists an empty image."""

    name = "CSV"

    def read_stills(self, location: Path) -> tuple[list[Still], dict[str, str]]:
        stills = []
        for path, folders in annotation_files(location, {".csv", ".tsv"}).items():
            with reading(path):
                table = read_box_table(path, [], ["class", "ignore", "split", "sequence", "score"])
                if "score" not in table.cells:  # detections often lie beside the annotations
                    stills += _stills(path, table, split_named([*folders, path.stem]))
                elif path == location:
                    raise PedlabError("it has scores, so it holds detections and not annotations")
        return stills, {}


def _stills(path: Path, table: BoxTable, split: str) -> list[Still]:
    defaults = {"class": "person", "ignore": "", "split": split, "sequence": ""}
    cells = table.cells.assign(**{k: v for k, v in defaults.items() if k not in table.cells})
    flags = cells["ignore"].str.lower()
    table.refuse(~flags.isin(_YES + _NO).to_frame(), "is neither 0 nor 1")
    parts = cells["split"].map(lambda cell: split_named([cell]))
    table.refuse(((parts == "") & (cells["split"] != "")).to_frame(), "is not train, val or test")
    boxed = (cells[table.box_columns] != "").any(axis=1).to_numpy()
    table.refuse((cells[["class"]] == "")[boxed], "names no class")
    boxes = np.zeros((len(cells), 4))
    boxes[boxed] = replace(table, cells=cells[boxed]).numbers()
    labels, ignored = cells["class"].to_numpy(), flags.isin(_YES).to_numpy()
    keys = zip(cells["image"], parts, cells["sequence"], strict=True)
    rows: dict[tuple[str, str, str], list[int]] = {}
    for row, key in enumerate(keys):
        rows.setdefault(key, []).extend([row] if boxed[row] else [])
    return [
        Still(path, image, part, boxes[r], list(labels[r]), list(ignored[r]), sequence=sequence)
        for (image, part, sequence), r in rows.items()
    ]
