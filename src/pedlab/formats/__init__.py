"""Bytes to tables: files of detections, and the text that annotations share."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.formats.classes import NoSuchClass, PersonClass
    from pedlab.formats.csv_writer import write_detections
    from pedlab.formats.image_names import IMAGE_IDS
    from pedlab.formats.result_files import FORMATS, recognise_results
    from pedlab.formats.result_writers import ImageResult, write_results
    from pedlab.formats.results import Results, open_results, read_detections, read_results

__all__ = [
    "FORMATS",
    "IMAGE_IDS",
    "ImageResult",
    "NoSuchClass",
    "PersonClass",
    "Results",
    "open_results",
    "read_detections",
    "read_results",
    "recognise_results",
    "write_detections",
    "write_results",
]
__getattr__, __dir__ = lazy_exports(__name__)
