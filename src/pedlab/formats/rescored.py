"""A copy of a detector's files with new confidences, and everything else as it was."""

import csv
import json
import shutil
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path
from pedlab.formats.folders import files_under
from pedlab.formats.json_results import json_lines
from pedlab.formats.number_rows import number_or_nan, split_fields
from pedlab.formats.result_writers import check_destination, untied
from pedlab.formats.results import Results
from pedlab.formats.table import data_rows, find_header
from pedlab.formats.text import read_json
from pedlab.formats.video_results import video_files
from pedlab.formats.yolo_rows import CLASS_LISTS

Change = tuple[float, float, bool] | None
"""A row's score, its probability and whether it stays; None for a row of another class."""


def check_rescored(out: Path, source: Path, kind: str) -> None:
    """Refuse an `out` that is not of the same sort as `source`, or that holds something else."""
    if kind in ("csv", "coco") or source.is_dir():
        check_destination(out, kind)
    elif out.suffix.lower() != source.suffix.lower() or out.exists():
        raise PedlabError(f"--out takes a new {source.suffix} file for {kind}, not {out}")


def write_rescored(
    out: Path, source: Path, results: Results, probability: np.ndarray, stays: np.ndarray
) -> None:
    """Copy `source`, giving the rows of `results` their probabilities, or dropping them.

    A CSV file gains a column. The other formats have room for one number, so the probability
    replaces the score, with ties parted by too little to matter, so that the order survives.
    """
    score = results.table["score"].to_numpy()
    if results.format != "csv":
        probability = untied(probability, score)
    changes = _in_file_order(results.kept, score, probability, stays)
    with atomic_path(out) as partial:
        if results.format == "csv":
            _copy_table(source, partial, changes)
        elif results.format == "coco":
            _copy_coco(source, partial, changes)
        elif results.format == "crowdhuman":
            lines = (
                each | {"dtboxes": _entries(each["dtboxes"], changes)}
                for each in json_lines(source)
            )
            partial.write_text("".join(f"{json.dumps(each)}\n" for each in lines), encoding="utf-8")
        else:
            _copy_text_files(source, partial, results, changes)


def _in_file_order(rows: np.ndarray, *columns: np.ndarray) -> Iterator[Change]:
    """Endless, since rows of other classes may follow the last person."""
    order, reached = np.argsort(rows), 0
    for row, *change in zip(*(each[order].tolist() for each in (rows, *columns)), strict=True):
        yield from [None] * (row - reached)
        yield change[0], change[1], change[2]
        reached = row + 1
    while True:
        yield None


def _copy_coco(source: Path, out: Path, changes: Iterator[Change]) -> None:
    content = read_json(source)
    if isinstance(content, list):
        content = _entries(content, changes)
    else:
        content["annotations"] = _entries(content["annotations"], changes)
    out.write_text(json.dumps(content) + "\n", encoding="utf-8")


def _entries(entries: Iterable[dict[str, Any]], changes: Iterator[Change]) -> list[dict[str, Any]]:
    kept = []
    for entry, change in zip(entries, changes, strict=False):
        if change:
            (entry if "score" in entry else entry["attributes"])["score"] = change[1]
        if not change or change[2]:
            kept.append(entry)
    return kept


def _copy_table(source: Path, out: Path, changes: Iterator[Change]) -> None:
    header = find_header(source, ["score"])
    width = header.width
    at = header.positions.get("probability", width)
    with (
        source.open(encoding="utf-8-sig") as old,
        out.open("w", encoding="utf-8", newline="") as new,
    ):
        new.writelines(islice(old, header.line - 1))
        writer = csv.writer(new, delimiter=header.delimiter, lineterminator="\n")
        writer.writerow(header.cells[:width] + ["probability"] * (at == width))
        rows = [row for _, row in islice(data_rows(source, header), 1000)]
        comma = any("," in row[header.positions["score"]] for row in rows)
        for (_, row), change in zip(data_rows(source, header), changes, strict=False):
            row += [""] * (at == width)
            if change:
                row[at] = _spelt(change[1], comma)
            if not change or change[2]:
                writer.writerow(row)


def _copy_text_files(source: Path, out: Path, results: Results, changes: Iterator[Change]) -> None:
    yolo = results.format == "yolo"
    if source.is_dir():
        out.mkdir()
    for file in files_under(source, {".txt"}) if yolo and source.is_dir() else video_files(source):
        copy = out / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        if yolo and file.name.lower() in CLASS_LISTS:
            shutil.copyfile(file, copy)
            continue
        with file.open(encoding="utf-8-sig") as old, copy.open("w", encoding="utf-8") as new:
            for line in old:
                fields = split_fields(line)
                if not (change := next(changes) if fields else None):
                    new.write(line)
                elif change[2]:
                    at = int(results.reading.get("score_column", 6)) - 1
                    if yolo and len(fields) > 7:  # the score follows a polygon or key points
                        at = len(fields) - (1 if number_or_nan(fields[-1]) == change[0] else 2)
                    new.write(_with_field(line, fields, at, change[1]))


def _with_field(line: str, fields: list[str], at: int, value: float) -> str:
    start = end = 0
    for field in map(str.strip, fields[: at + 1]):
        start = line.index(field, end)
        end = start + len(field)
    return line[:start] + _spelt(value, "," in "".join(fields)) + line[end:]


def _spelt(value: float, decimal_comma: bool) -> str:
    return repr(value).replace(".", "," if decimal_comma else ".")
