from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from pedlab.calibration.corrections import SIGMOID
from pedlab.detection.detector import Detector
from pedlab.detection.survey import UNCORRECTED, Survey
from pedlab.storage import load
from support.job import Job


def run(job: Job) -> None:
    survey = _survey(job)
    scenes = list(enumerate(job.dataset.test))
    shard = scenes[int(job.wildcards["shard"]) - 1 :: int(job.wildcards["shards"])]
    with threadpool_limits(1):
        survey(scenes[0][1], job.rng("warm-up"))  # so that preparation is not timed
        found = {index: survey(scene, job.rng(scene.name)) for index, scene in shard}
    for name in job.outputs:
        table = pd.concat(tables[name].assign(scene=index) for index, tables in found.items())
        table.to_csv(job.output(name), index=False, lineterminator="\n")


def _survey(job: Job) -> Survey:
    detector, names = load(job.input("detector"), Detector), job.settings["corrections"]
    share = job.settings["sampled_share"]
    if UNCORRECTED in names:
        judge: Any = load(job.input("judge"), Detector) if job.inputs["judge"] else detector
        return Survey(detector, {}, judge.classifier.model, share)
    corrections: dict[str, Any] = {path.stem: load(path, object) for path in job.inputs["fitted"]}
    return Survey(detector, {name: corrections.get(name, SIGMOID) for name in names}, None, share)
