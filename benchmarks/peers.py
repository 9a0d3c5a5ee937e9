"""The detectors that a user might pick instead. The networks need `pip install openvino`.

Each takes an RGB image, and gives a row of x, y, w, h and score for each person.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

_LEAST_SCORE = 0.01
_SAME_PERSON = 0.45  # IoU


def opencv_hog() -> Callable[[np.ndarray], np.ndarray]:
    hog = cv2.HOGDescriptor()
    hog.setSVMDetector(hog.getDefaultPeopleDetector())

    def detect(image: np.ndarray) -> np.ndarray:
        windows, scores = hog.detectMultiScale(image, winStride=(8, 8), scale=2 ** (1 / 8))
        x, y, w, h = np.reshape(windows, (-1, 4)).T
        return np.column_stack([x + w / 4, y + h / 8, w / 2, 0.75 * h, np.ravel(scores)])

    return detect


class _Network:
    """An ONNX file that was trained on COCO, whose first class is people. It uses one thread."""

    def __init__(self, path: Path) -> None:
        import openvino

        self._run = openvino.Core().compile_model(path, "CPU", {"INFERENCE_NUM_THREADS": 1})
        self._side = self._run.input().shape[-1]


class Yolox(_Network):
    """YOLOX (Ge et al. 2021), exported without its decoding."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        grids = [(self._side // stride, stride) for stride in (8, 16, 32)]
        self._cells = np.array([(x, y, s) for n, s in grids for y in range(n) for x in range(n)])

    def detect(self, image: np.ndarray) -> np.ndarray:
        zoom = self._side / max(image.shape[:2])
        small = cv2.resize(image, None, fx=zoom, fy=zoom)
        planes = np.full((1, 3, self._side, self._side), 114, np.float32)
        planes[0, :, : small.shape[0], : small.shape[1]] = small.transpose(2, 0, 1)[::-1]
        output = self._run(planes, share_outputs=True)[0][0]
        scores = output[:, 4] * output[:, 5]
        kept = scores > _LEAST_SCORE
        cells, moves = self._cells[kept], output[kept, :4]
        boxes = np.hstack([cells[:, :2] + moves[:, :2], np.exp(moves[:, 2:])])
        return _suppressed(boxes * cells[:, 2:] / zoom, scores[kept])


class FastestDet(_Network):
    """FastestDet (Ma 2022)."""

    def detect(self, image: np.ndarray) -> np.ndarray:
        planes = cv2.dnn.blobFromImage(image, 1 / 255, (self._side, self._side), swapRB=True)
        output = self._run(planes, share_outputs=True)[0][0]
        scores = output[0] ** 0.6 * output[5] ** 0.4
        rows, columns = np.nonzero(scores > _LEAST_SCORE)
        moves = output[1:5, rows, columns].T
        centres = (np.column_stack([columns, rows]) + np.tanh(moves[:, :2])) / len(scores)
        boxes = np.hstack([centres, 1 / (1 + np.exp(-moves[:, 2:]))])
        return _suppressed(boxes * np.tile(image.shape[1::-1], 2), scores[rows, columns])


def _suppressed(centred: np.ndarray, scores: np.ndarray) -> np.ndarray:
    boxes = np.hstack([centred[:, :2] - centred[:, 2:] / 2, centred[:, 2:]])
    kept = np.array(cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), 0, _SAME_PERSON), int)
    return np.column_stack([boxes, scores])[kept]


def add_networks(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yolox", type=Yolox, help="YOLOX-nano's ONNX file")
    parser.add_argument("--fastestdet", type=FastestDet, help="FastestDet's ONNX file")


def networks(arguments: argparse.Namespace) -> dict[str, Callable[[np.ndarray], np.ndarray]]:
    """Those that were given, by name."""
    given = {"YOLOX-nano": arguments.yolox, "FastestDet": arguments.fastestdet}
    return {name: network.detect for name, network in given.items() if network}
