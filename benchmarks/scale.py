"""Time `evaluate` and `calibrate` on five million random detections, as CSV and as COCO JSON."""

import argparse
import json
import resource
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from measure import Row, command, report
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


def cost(task: str, kind: str, files: tuple[Path, Path]) -> list[Row]:
    rows = command("pedlab", task, *files, rounds=1, cores=1).rows("command line", task, kind)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
    return [*rows, Row("command line", task, kind, "peak_gb", peak)]


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """In a process of its own, since a peak of memory covers the parent and earlier children."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def measure(images: int) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for kind, files in apart(write_files, Path(folder), images).items():
            for task in ("evaluate", "calibrate"):
                yield from apart(cost, task, kind, files)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, default=100_000)
    parser.add_argument("--out", type=Path, help="save the figures as CSV")
    arguments = parser.parse_args()
    report(measure(arguments.images), arguments.out)
