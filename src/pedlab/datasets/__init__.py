"""Readers that turn annotations into scenes, and the images and videos behind them."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.datasets.bbgt import CaltechNew, Kaist
    from pedlab.datasets.box_csv import BoxCsv
    from pedlab.datasets.caltech import Caltech
    from pedlab.datasets.citypersons import CityPersons
    from pedlab.datasets.coco import Coco
    from pedlab.datasets.crowdhuman import CrowdHuman
    from pedlab.datasets.cvat import Cvat
    from pedlab.datasets.images import image_size, read_image
    from pedlab.datasets.inria import Inria
    from pedlab.datasets.layouts import KINDS, recognise
    from pedlab.datasets.mot import Mot
    from pedlab.datasets.pascal import Pascal
    from pedlab.datasets.pets import Pets
    from pedlab.datasets.reader import Reader
    from pedlab.datasets.setups import Benchmark, Setup
    from pedlab.datasets.voc import Voc
    from pedlab.datasets.yolo import Yolo

__all__ = [
    "KINDS",
    "Benchmark",
    "BoxCsv",
    "Caltech",
    "CaltechNew",
    "CityPersons",
    "Coco",
    "CrowdHuman",
    "Cvat",
    "Inria",
    "Kaist",
    "Mot",
    "Pascal",
    "Pets",
    "Reader",
    "Setup",
    "Voc",
    "Yolo",
    "image_size",
    "read_image",
    "recognise",
]
__getattr__, __dir__ = lazy_exports(__name__)
