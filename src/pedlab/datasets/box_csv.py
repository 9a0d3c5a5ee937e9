"""A plain CSV of boxes: `image,x,y,w,h`, or `image,xmin,ymin,xmax,ymax`."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pedlab.core.boxes import to_xywh
from pedlab.core.errors import PedlabError
from pedlab.datasets.annotations import Annotations, BoxFormat, Still, annotation_files
from pedlab.datasets.splits import SPLIT_WORDS, split_word
from pedlab.datasets.stills import StillsReader
from pedlab.formats.coded import Coded
from pedlab.formats.table import BoxTable, read_box_table
from pedlab.formats.text import reading

_YES, _NO = ["1", "1.0", "true", "yes"], ["", "0", "0.0", "false", "no"]
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average):?", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class BoxCsv(StillsReader):
    """Takes one file, or a folder of them. A row without a box lists an empty image."""

    name = "CSV"

    box_format: BoxFormat | None = None
    """For files whose boxes are not what the header says."""

    def read_annotations(self, location: Path) -> Annotations:
        """Files with scores are passed over, since detections often lie beside the annotations."""
        found, formats = Annotations([]), set()
        for path, split in annotation_files(location, {".csv", ".tsv"}, by_stem=True).items():
            with reading(path):
                table = read_box_table(path)
                if not _holds_detections(table, named=path == location):
                    self._add(found, table, split)
                    formats.add(table.header.box_format)
                elif path == location:
                    raise PedlabError("it has scores, so it holds detections and not annotations")
        # `x` and `y` may be a centre, but corners and centres that are named so are no other.
        found.box_format = self.box_format or (None if formats == {"xywh"} else "xywh")
        return found

    def _add(self, found: Annotations, table: BoxTable, split: str) -> None:
        table = table.with_role("split", lambda cell: cell.lower() in SPLIT_WORDS)
        sums = table.text("image").each(lambda cell: bool(_SUMMARY.fullmatch(cell)))
        table.refuse("image", sums, "looks like a spreadsheet's summary; delete that row")
        boxed = ~np.all([table.is_blank(role) for role in table.box_roles], axis=0)
        boxes = table.boxes("xywh" if self.box_format == "percent" else self.box_format, boxed)
        boxes = boxes if self.box_format else to_xywh(boxes, table.header.box_format)
        classes, names = table.classes(self.person_class)
        if "class" in table and names != {"": ""}:
            table.refuse("class", classes.each(lambda label: not label) & boxed, "names no class")
        found.names |= {key: name for key, name in names.items() if key}
        found.dropped |= Counter(table.unused())
        flags, splits = table.text("ignore"), table.text("split", split)
        table.refuse(
            "ignore", flags.each(lambda cell: cell.lower() not in _YES + _NO), "is neither 0 nor 1"
        )
        unknown = splits.each(lambda cell: bool(cell) and not split_word([cell]))
        table.refuse("split", unknown, "is not train, val or test")
        keys = [
            table.images(),
            splits.respelled(lambda cell: split_word([cell])),
            table.text("sequence"),
        ]
        first, still = _distinct_rows(keys)
        stills = [
            Still(table.path, image, part, sequence=sequence or image.rpartition("#")[0], size=size)
            for image, part, sequence, size in zip(
                *([key.values[code] for code in key.codes[first].tolist()] for key in keys),
                _sizes(table, boxes, first, still),
                strict=True,
            )
        ]
        columns = {
            "boxes": boxes,
            "labels": classes.each(str, object),
            "ignored": flags.each(lambda cell: cell.lower() in _YES),
            **({"visibility": table.numbers("visibility", boxed)} if "visibility" in table else {}),
        }
        rows = np.flatnonzero(boxed)[np.argsort(still[boxed], kind="stable")]
        ends = np.cumsum(np.bincount(still[boxed], minlength=len(stills))).tolist()
        for name, column in columns.items():
            values = column[rows].tolist()
            for each, start, end in zip(stills, [0, *ends], ends, strict=False):
                setattr(each, name, values[start:end])
        found.stills += stills


def _holds_detections(table: BoxTable, named: bool) -> bool:
    """Open Images' annotations have a confidence too, which is always 1."""
    if "score" not in table:
        return False
    return not ((named or "ignore" in table) and (table.numbers("score", False) == 1).all())


def _distinct_rows(columns: list[Coded]) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each combination of values, and each row's combination."""
    shape = [max(len(column.values), 1) for column in columns]
    combined = np.ravel_multi_index([column.codes for column in columns], shape)
    return np.unique(combined, return_index=True, return_inverse=True)[1:]


def _sizes(
    table: BoxTable, boxes: np.ndarray, first: np.ndarray, still: np.ndarray
) -> list[tuple[int, int] | None]:
    """Beside corners, `width` and `height` may also be those of the box."""
    if "image_width" in table and "image_height" in table:
        sizes = np.column_stack([table.numbers(f"image_{s}", False) for s in ("width", "height")])
        of_boxes = (
            (np.abs(sizes - boxes[:, 2:]) <= 1).all(axis=1).mean() > 0.5 if len(sizes) else False
        )
        if (sizes > 0).all() and (sizes == sizes[first][still]).all() and not of_boxes:
            return list(map(tuple, sizes[first].astype(int).tolist()))
    return [None] * len(first)
