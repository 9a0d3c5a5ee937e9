"""Reading `image,x,y,w,h,score[,probability]`."""

from pathlib import Path

from pedlab.formats.classes import PersonClass
from pedlab.formats.columns import plain_names
from pedlab.formats.rows import Columns, Rows
from pedlab.formats.table import read_box_table


def read_csv_rows(path: Path, person_class: PersonClass, box_format: str | None) -> Rows:
    """Read and check a table of detections."""
    table = read_box_table(path, ["score"])
    classes, names = table.classes(person_class)
    extras = {}
    if "probability" in table and not (table.rows and table.is_blank("probability").all()):
        # `calibrate --apply` leaves the rows of other classes without one.
        needed = ~table.is_blank("probability") if len(classes.values) > 1 else True
        values = extras["probability"] = table.numbers("probability", needed)
        table.refuse("probability", (values < 0) | (values > 1), "is not between 0 and 1")
    if "class" in table and len(classes.values) > 1:
        table.refuse("class", classes.each(lambda label: not label), "names no class")
    headings = plain_names(table.header.cells)
    by_id = "image" in table and headings[table.header.positions["image"]].endswith("id")
    return Rows(
        images=table.images(),
        image_ids=("id", "name", "stem") if by_id else ("name",),
        columns={"": Columns(table.boxes(box_format), table.numbers("score"))},
        classes=classes,
        class_names=names,
        box_format=table.header.box_format,
        extras=extras,
        dropped=table.unused(),
    )
