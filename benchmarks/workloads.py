"""Inputs of any size, made from a few photos."""

from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from PIL import Image

import pedlab

_SHOT = 25  # frames for which a video pans over one photo


def mosaic(frames: Sequence[np.ndarray], width: int, height: int) -> np.ndarray:
    """Photos side by side. One enlarged photo would be smooth, and so too easy to reject."""
    tiles = cycle(frames)
    across, down = -(-width // 640), -(-height // 480)
    rows = [np.hstack(list(islice(tiles, across))) for _ in range(down)]
    return np.ascontiguousarray(np.vstack(rows)[:height, :width])


def crowd(frames: Sequence[np.ndarray]) -> np.ndarray:
    """640x480, filled with 64 of the people in the photos, each 100 px tall."""
    detector, people = pedlab.load_detector("acf"), []
    for frame in frames:
        for x, y, w, h, _, probability in detector.detect(frame).tolist():
            if probability > 0.9:
                size, centre = (round(0.4 * h), round(1.2 * h)), (x + w / 2, y + h / 2)
                people.append(cv2.resize(cv2.getRectSubPix(frame, size, centre), (40, 120)))
    tiles = cycle(people)
    return np.vstack([np.hstack(list(islice(tiles, 16))) for _ in range(4)])


def write_photo(path: Path, image: np.ndarray) -> Path:
    Image.fromarray(image).save(path, quality=90)
    return path


def write_folder(folder: Path, frames: Sequence[np.ndarray], count: int) -> Path:
    """Photos repeat, as links, once all have been used."""
    folder.mkdir()
    paths = [folder / f"{index:05}.jpg" for index in range(count)]
    for path, frame in zip(paths, frames, strict=False):
        write_photo(path, frame)
    for path, original in zip(paths[len(frames) :], cycle(paths[: len(frames)])):
        path.hardlink_to(original)
    return folder


def write_video(path: Path, frames: Sequence[np.ndarray], count: int) -> Path:
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 25, (640, 480))
    for index in range(count):
        shot, shift = divmod(index, _SHOT)
        frame = np.roll(frames[shot % len(frames)], shift, axis=1)
        writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
    writer.release()
    return path


def write_boxes(folder: Path, images: int, each: int = 10) -> tuple[Path, Path]:
    """Random annotations of three people an image, and `each` detections an image."""
    random = np.random.default_rng(0)
    boxes = pd.DataFrame({"image": np.repeat([f"{index}.jpg" for index in range(images)], each)})
    boxes[["x", "y", "h"]] = random.uniform([0, 0, 100], [2000, 1000, 300], (len(boxes), 3))
    boxes["w"] = 0.41 * boxes["h"]
    person = boxes.index % each < 3
    found = boxes.assign(
        x=boxes["x"] + random.normal(0, 10, len(boxes)), score=random.normal(2.0 * person)
    )
    paths = folder / f"people{images}.csv", folder / f"found{images}.csv"
    boxes[person].to_csv(paths[0], index=False, float_format="%.2f")
    found.to_csv(paths[1], index=False, float_format="%.4f")
    return paths
