"""What `pedlab train` costs on two cores, and its models' speed on one, beside YOLOX-nano."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import Row, milliseconds, report, with_memory
from peers import Yolox

import pedlab
from pedlab.datasets.image_files import image_scenes

REPEATS = 10
YOLOX = "YOLOX-nano"


def write_repeated(frames: Path, folder: Path) -> Path:
    """A folder of COCO's, over and over, as links."""
    (annotations,) = frames.glob("*.json")
    coco, images, boxes = json.loads(annotations.read_bytes()), [], []
    folder.mkdir()
    for _ in range(REPEATS):
        ids = {image["id"]: len(images) + place for place, image in enumerate(coco["images"])}
        for image in coco["images"]:
            link = folder / f"{len(images):05}{Path(image['file_name']).suffix}"
            link.symlink_to((frames / image["file_name"]).absolute())
            images.append(image | {"id": len(images), "file_name": link.name})
        for box in coco["annotations"]:
            boxes.append(box | {"id": len(boxes), "image_id": ids[box["image_id"]]})
    (folder / annotations.name).write_text(
        json.dumps(coco | {"images": images, "annotations": boxes})
    )
    return folder


def training(camera: str, frames: Path, model: Path) -> list[Row]:
    given = f"{camera}, {len(image_scenes(frames)):,} frames"
    return with_memory("train", given, "pedlab", "train", frames, "--out", model, cores=2)


def speeds(camera: Path, model: Path, network: Yolox) -> Iterator[Row]:
    frames = [scene.read() for scene in image_scenes(camera / "test")]
    before, trained = pedlab.load_detector(), pedlab.load_detector(model)
    detectors = {YOLOX: network.detect, "best": before.detect, "trained": trained.detect}
    times = milliseconds(detectors, frames)
    for name, time in times.items():
        yield Row("Python", name, camera.name, "ms_per_frame", time)
        yield Row("Python", name, camera.name, "times_yolox", times[YOLOX] / time)


def measure(data: Path, yolox: Path, scratch: Path) -> Iterator[Row]:
    cameras = sorted(path.parent for path in data.glob("cameras/*/train"))
    models = {camera: scratch / f"{camera.name}.h5" for camera in cameras}
    if not cameras:
        sys.exit(f"{data} holds no cameras/NAME/train")
    last = cameras[-1]
    training(last.name, last / "train", models[last])  # compiles the kernels
    for camera, model in models.items():
        yield from training(camera.name, camera / "train", model)
    yield from training(
        last.name, write_repeated(last / "train", scratch / "long"), scratch / "long.h5"
    )
    network = Yolox(yolox)  # only now, or its memory would count as the commands'
    for camera, model in models.items():
        yield from speeds(camera, model, network)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds cameras")
    parser.add_argument("--yolox", type=Path, required=True, help="YOLOX-nano's ONNX file")
    parser.add_argument("--out", type=Path, help="save the figures as CSV")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        report(measure(arguments.data, arguments.yolox, Path(folder)), arguments.out)
