"""Miss rate against time, for the shipped detectors and their peers, on photos and on cameras."""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from detect import BEST_FROM_100, OPENCV, own_detectors
from measure import Detect, milliseconds, photos
from peers import add_networks, networks, opencv_hog

from pedlab.core.scenes import Dataset
from pedlab.datasets.inria import Inria
from pedlab.evaluation.miss_rate import lamr
from pedlab.evaluation.scoring import match_test
from pedlab.recipes.cameras import scored_frames
from pedlab.reporting.tidy import write_tidy
from pedlab.reporting.tradeoff_plot import plot_tradeoff

_COLUMNS = ["x", "y", "w", "h", "score"]
_LEAST_HEIGHT = 50


def lamr_of(detect: Detect, dataset: Dataset) -> float:
    tables = [
        pd.DataFrame(detect(scene.read()), columns=_COLUMNS).assign(image=scene.name)
        for scene in dataset.test
    ]
    return 100 * lamr(match_test(dataset, pd.concat(tables, ignore_index=True)))


def points(
    scenes: str,
    datasets: Sequence[Dataset],
    frames: Sequence[np.ndarray],
    peers: Mapping[str, Detect],
    own: Mapping[str, Detect],
) -> Iterator[dict[str, object]]:
    detectors = {**peers, **own}
    for name, time in milliseconds(detectors, frames).items():
        miss_rate = np.mean([lamr_of(detectors[name], dataset) for dataset in datasets])
        yield {"scenes": scenes, "detector": name, "peer": name in peers} | {
            "ms_per_frame": time,
            "lamr": miss_rate,
        }


def measure(data: Path, peers: Mapping[str, Detect]) -> pd.DataFrame:
    """The cameras are timed on their own frames, and INRIA on its scenes of 640x480."""
    inria, own = Inria().read_test(data / "INRIAPerson"), own_detectors()
    folders = sorted(path.parent for path in data.glob("cameras/*/test"))
    cameras = [scored_frames(folder, "test", _LEAST_HEIGHT) for folder in folders]
    from_100 = {name: detect for name, detect in own.items() if name != "best"}
    rows = [*points("INRIA", [inria], photos(data / "INRIAPerson/Test/pos"), peers, from_100)]
    if cameras:
        frames = [scene.read() for camera in cameras for scene in camera.test[::3]]
        del own[BEST_FROM_100]
        rows += points(f"Mean of {len(cameras)} cameras", cameras, frames, peers, own)
    return pd.DataFrame(rows).round(2).assign(data=inria.caveat)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds INRIAPerson and cameras")
    parser.add_argument("--out", type=Path, help="save the figures as CSV, and the plot beside it")
    add_networks(parser)
    arguments = parser.parse_args()
    table = measure(arguments.data, {OPENCV: opencv_hog(), **networks(arguments)})
    print(table.drop(columns="data").to_string(index=False))
    if arguments.out:
        write_tidy(table, arguments.out)
        plot_tradeoff(table, arguments.out.with_suffix(".png"))
