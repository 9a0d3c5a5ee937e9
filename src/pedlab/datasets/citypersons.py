"""CityPersons (Zhang, Benenson and Schiele 2017), from `val_gt.json` or `anno_val.mat`."""

from dataclasses import dataclass
from pathlib import Path

from pedlab.core.errors import PedlabError
from pedlab.datasets.annotations import Annotations, Still, annotation_files
from pedlab.datasets.benchmarks import CITYPERSONS
from pedlab.datasets.coco import read_coco
from pedlab.datasets.published import PublishedReader
from pedlab.datasets.setups import visible_shares
from pedlab.datasets.splits import split_word
from pedlab.formats.text import read_mat, reading

_SIZE = (2048, 1024)
_PEDESTRIAN = 1  # riders, sitting people, groups and the rest are ignore regions


@dataclass(frozen=True, kw_only=True)
class CityPersons(PublishedReader):
    """Takes either file, or a folder with them. With `anno_train.mat` it has training scenes."""

    name = "CityPersons"
    benchmark = CITYPERSONS
    official_images = 500

    def read_annotations(self, location: Path) -> Annotations:
        """In a folder with both forms, the released `.mat` files are read."""
        files = [path for path in annotation_files(location, {".mat"}) if path.suffix == ".mat"]
        if files := [path for path in files if path == location or path.name.startswith("anno")]:
            return Annotations([s for path in files for s in _read_mat(path)], {"1": "pedestrian"})
        return read_coco(location, "vis_ratio")


def _read_mat(path: Path) -> list[Still]:
    """Rows are `class x y w h instance xv yv wv hv`. An image's id is its place, from 1."""
    stills = []
    with reading(path):
        variables = {name: v for name, v in read_mat(path).items() if name.startswith("anno")}
        if len(variables) != 1:
            raise PedlabError("it has no variable like anno_val_aligned, as CityPersons' files do")
        ((variable, images),) = variables.items()
        for number, image in enumerate(images.ravel(), start=1):
            rows = image["bbs"].item().astype(float).reshape(-1, 10)  # bytes would overflow
            stills.append(
                Still(
                    source=path,
                    image=str(image["im_name"].item().item()),
                    split=split_word([variable]),
                    boxes=rows[:, 1:5].tolist(),
                    labels=["1"] * len(rows),
                    ignored=(rows[:, 0] != _PEDESTRIAN).tolist(),
                    visibility=visible_shares(rows[:, 1:5], rows[:, 6:]).tolist(),
                    size=_SIZE,
                    coco_id=number,
                )
            )
    return stills
