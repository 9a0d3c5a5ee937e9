"""Time `evaluate` and `calibrate` on five million random detections, as CSV and as COCO JSON."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from measure import Row, apart, report, with_memory
from workloads import write_boxes

DETECTIONS_AN_IMAGE = 50


def write_files(folder: Path, images: int) -> dict[str, tuple[Path, Path]]:
    """The annotations and the detections, in each format."""
    tables = write_boxes(folder, images, DETECTIONS_AN_IMAGE)
    truth, found = folder / "people.json", folder / "found.json"
    content = {
        "images": [{"id": index, "file_name": f"{index}.jpg"} for index in range(images)],
        "annotations": json.loads(coco_entries(tables[0])),
        "categories": [{"id": 1, "name": "person"}],
    }
    truth.write_text(json.dumps(content))
    found.write_text(coco_entries(tables[1]))
    return {"CSV": tables, "COCO": (truth, found)}


def coco_entries(table: Path) -> str:
    """A chunk at a time, since millions of lists would not fit in memory."""
    entries = []
    for rows in pd.read_csv(table, chunksize=100_000):
        boxes = pd.concat([rows.pop(side) for side in "xywh"], axis=1).round(2).to_numpy().tolist()
        ids = rows.pop("image").str.removesuffix(".jpg").astype(int)
        chunk = rows.assign(image_id=ids, category_id=1, bbox=boxes)
        entries.append(chunk.to_json(orient="records", double_precision=4)[1:-1])
    return f"[{','.join(entries)}]"


def measure(images: int) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for kind, files in apart(write_files, Path(folder), images).items():
            for task in ("evaluate", "calibrate"):
                yield from with_memory(task, kind, "pedlab", task, *files, cores=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, default=100_000)
    parser.add_argument("--out", type=Path, help="save the figures as CSV")
    arguments = parser.parse_args()
    report(measure(arguments.images), arguments.out)
