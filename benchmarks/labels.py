"""Label each camera's frames with YOLOX-nano, for the model-labelled rows of `cameras`."""

import argparse
from pathlib import Path

import pandas as pd
from peers import Yolox

from pedlab.datasets.image_files import image_names
from pedlab.datasets.images import read_image


def labels(network: Yolox, folder: Path) -> pd.DataFrame:
    found = {
        name: pd.DataFrame(network.detect(read_image(folder / name)), columns=[*"xywh", "score"])
        for name in image_names(folder)
    }
    return pd.concat(found, names=["image", "row"]).droplevel("row").round(4)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds cameras")
    parser.add_argument("--yolox", type=Yolox, required=True, help="YOLOX-nano's ONNX file")
    arguments = parser.parse_args()
    for split in "train", "test":
        for frames in sorted(arguments.data.glob(f"cameras/*/{split}")):
            out = arguments.data / "camera_labels" / frames.parent.name / f"{split}.csv"
            out.parent.mkdir(parents=True, exist_ok=True)
            labels(arguments.yolox, frames).to_csv(out)
            print(f"Wrote {out}")
