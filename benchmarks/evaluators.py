"""Time pedlab's evaluator against its peers on CityPersons, on one core, with the files read.

python benchmarks/evaluators.py val_gt.json results.json --script CityPersons/evaluation/eval_script

The peers are optional: `pip install faster-coco-eval hotcoco`.
"""

import argparse
import io
import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

import numpy as np
from measure import CORES, Row, command, report

from pedlab.commands.sources import Sources
from pedlab.evaluation import average_precisions, lamr, match_test

ROUNDS = 7
COCO_PEERS = {  # the class for annotations, and the evaluator
    "faster_coco_eval": ("faster_coco_eval.COCO", "faster_coco_eval.COCOeval_faster"),
    "hotcoco": ("hotcoco.COCO", "hotcoco.COCOeval"),
    "pycocotools": ("pycocotools.coco.COCO", "pycocotools.cocoeval.COCOeval"),
}

Evaluator = Callable[[], Sequence[float]]


def our_lamrs(truth: Path, found: Path) -> list[float]:
    datasets = list(Sources().test_sets(truth, None).values())
    table = Sources().results(found, datasets[0].everybody).table
    return [lamr(match_test(dataset, table)) for dataset in datasets]


def our_aps(truth: Path, found: Path) -> list[float]:
    (dataset,) = Sources().test_sets(truth, []).values()
    table = Sources().results(found, dataset).table
    return [each.value for each in average_precisions(dataset, table, intervals=False).values()]


def official(folder: Path) -> Callable[[Path, Path], list[float]]:
    """CityPersons' script, with the two spellings mended that NumPy has since dropped."""
    sys.path.append(str(folder))
    source = (folder / "eval_MR_multisetup.py").read_text(encoding="utf-8")
    source = source.replace("np.float)", "float)").replace("np.round((1.00 - .0) / .01)", "100")
    script, coco = ModuleType("script"), import_module("coco")
    exec(source, vars(script))

    def lamrs(truth: Path, found: Path) -> list[float]:
        values = []
        for setup in range(4):  # as in its eval_demo.py, which reads the files for each
            annotations = coco.COCO(str(truth))
            evaluator = script.COCOeval(annotations, annotations.loadRes(str(found)), "bbox")
            evaluator.evaluate(setup)
            evaluator.accumulate()
            recall = evaluator.eval["TP"]
            values.append(np.exp(np.log(1 - recall[recall >= 0]).mean()))
        return values

    return lamrs


def peer_aps(names: Sequence[str], truth: Path, found: Path) -> Sequence[float]:
    read, evaluate = (getattr(import_module(m), c) for m, c in (n.rsplit(".", 1) for n in names))
    annotations = read(str(truth))
    evaluator = evaluate(annotations, annotations.loadRes(str(found)), "bbox")
    evaluator.evaluate()
    evaluator.accumulate()
    evaluator.summarize()
    return evaluator.stats[:3]


def as_coco(truth: Path, out: Path) -> Path:
    """With `ignore` as `iscrowd`, and only the fields that COCO has."""
    given = json.loads(truth.read_bytes())
    images = [
        {key: image[key] for key in ("id", "width", "height")} | {"file_name": image["im_name"]}
        for image in given["images"]
    ]
    boxes = [
        {key: box[key] for key in ("id", "image_id", "category_id", "bbox")}
        | {"iscrowd": box["ignore"], "area": box["bbox"][2] * box["bbox"][3]}
        for box in given["annotations"]
    ]
    classes = [{"id": 1, "name": "person"}]
    out.write_text(json.dumps({"images": images, "annotations": boxes, "categories": classes}))
    return out


def compare(task: str, evaluators: Mapping[str, Evaluator]) -> Iterator[Row]:
    """All must give pedlab's figures. They take turns, and each one's best round counts."""
    best, expected = dict.fromkeys(evaluators, np.inf), evaluators["pedlab"]()
    for _ in range(ROUNDS):
        for name, evaluate in evaluators.items():
            with redirect_stdout(io.StringIO()):
                start = time.process_time()
                values = evaluate()
                best[name] = min(best[name], time.process_time() - start)
            np.testing.assert_allclose(values, expected, atol=1e-6, err_msg=name)
    for name, seconds in best.items():
        row = partial(Row, "Python", f"{task}, {name}", "CityPersons")
        yield row("cpu_seconds", seconds)
        yield row("times_pedlabs_time", seconds / best["pedlab"])


def measure(truth: Path, found: Path, script: Path | None) -> Iterator[Row]:
    lamrs = {"pedlab": our_lamrs} | ({"its script": official(script)} if script else {})
    yield from compare("Four set-ups", {k: partial(f, truth, found) for k, f in lamrs.items()})
    with TemporaryDirectory() as folder:
        files = as_coco(truth, Path(folder, "coco.json")), found
        peers = {k: partial(peer_aps, v, *files) for k, v in COCO_PEERS.items() if find_spec(k)}
        yield from compare("AP", {"pedlab": partial(our_aps, *files), **peers})
    cost = command("pedlab", "evaluate", truth, found, "--all-setups", cores=1)
    yield from cost.rows("Command", "Four set-ups, AP and intervals", "CityPersons")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path, help="CityPersons' val_gt.json")
    parser.add_argument("found", type=Path, help="COCO results on it")
    parser.add_argument("--script", type=Path, help="the folder of eval_MR_multisetup.py")
    parser.add_argument("--out", type=Path, help="save the figures as CSV")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, CORES[:1])
    report(measure(arguments.truth, arguments.found, arguments.script), arguments.out)
