"""One offline page that says why detectors fail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import jinja2
import numpy as np

from pedlab.core.files import AnyPath, atomic_path
from pedlab.evaluation import error_kinds
from pedlab.evaluation.errors import Errors
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.miss_rate import miss_rate_curve
from pedlab.reporting.error_examples import (
    CROP_SIZE,
    Example,
    add_crops,
    false_examples,
    missed_examples,
)

UNLABELLED_SHOWN = 18

_SHOWN = 12
_CURVES = 3
_FPPI = np.logspace(-2, 0, 81)


@dataclass(frozen=True)
class _Section:
    detector: str
    errors: Errors
    by_gain: list[str]
    """The kinds, from the one that costs most."""
    examples: dict[str, list[Example]]
    curves: dict[str, list[float]]
    """Miss rates from 0.01 to 1 FPPI: as it is, under "", and with the costliest kinds mended."""


def write_error_page(
    path: AnyPath, detectors: Mapping[str, Errors], notes: Sequence[str] = ()
) -> None:
    """Write HTML that needs no other file. `notes` say what data and rules it rests on.

    Its size does not depend on the data's: at most 126 small crops for each detector.
    """
    sections = [_section(*each) for each in detectors.items()]
    add_crops(each for section in sections for kind in section.examples.values() for each in kind)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("pedlab.reporting"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("errors.html").render(
        sections=sections, notes=notes, limits=error_kinds, crop=CROP_SIZE
    )
    with atomic_path(path) as partial:
        partial.write_text(page, encoding="utf-8", errors="backslashreplace")


def _section(detector: str, errors: Errors) -> _Section:
    kinds = errors.kinds
    by_gain = sorted(kinds, key=lambda name: (-kinds[name].lamr_gain.value, -kinds[name].count))
    examples = {"unlabelled": false_examples(errors, errors.unlabelled, UNLABELLED_SHOWN)}
    for name, kind in kinds.items():
        choose = false_examples if name in error_kinds.FALSE_KINDS else missed_examples
        examples[name] = choose(errors, kind.members, _SHOWN)
    costly = [name for name in by_gain[:_CURVES] if kinds[name].lamr_gain.value > 0]
    curves = {name: _miss_rates(errors.mended(name)) for name in costly}
    curves[""] = _miss_rates(errors.matches)
    return _Section(detector, errors, by_gain, examples, curves)


def _miss_rates(matches: Matches) -> list[float]:
    curve = miss_rate_curve(matches)
    step = np.searchsorted(curve["fppi"], _FPPI, "right") - 1
    return curve["miss_rate"].to_numpy()[step].tolist()
