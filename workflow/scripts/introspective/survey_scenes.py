from dataclasses import replace
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from pedlab.core.errors import PedlabError
from pedlab.detection.detector import Detector
from pedlab.detection.exact_scan import ExactScan
from pedlab.papers.introspective.corrections import SIGMOID
from pedlab.papers.introspective.survey import UNCORRECTED, Survey
from pedlab.storage import load
from support.job import Job


def run(job: Job) -> None:
    survey, scenes = _survey(job), job.dataset.test
    shard = job.shard.of(range(len(scenes)))
    corner = replace(scenes[0], read=lambda: scenes[0].read()[:128, :128])
    with threadpool_limits(1):
        warm_up = survey(corner, job.rng("warm-up"))  # so that preparation is not timed
        found = {index: survey(scenes[index], job.rng(scenes[index].name)) for index in shard}
    for name, example in warm_up.items():
        tables = [each[name].assign(scene=index) for index, each in found.items()]
        table = pd.concat(tables or [example[:0].assign(scene=0)])
        table.to_csv(job.output(name), index=False, lineterminator="\n")


def _survey(job: Job) -> Survey:
    detector, names = load(job.input("detector"), Detector), job.settings["corrections"]
    share = job.settings["sampled_share"]
    if UNCORRECTED not in names:
        fitted: dict[str, Any] = {path.stem: load(path, object) for path in job.inputs["fitted"]}
        return Survey(detector, {name: fitted.get(name, SIGMOID) for name in names}, None, share)
    judge = load(job.input("judge"), Detector) if job.inputs["judge"] else detector
    if not isinstance(judge.classifier, ExactScan):
        raise PedlabError("boosted trees give no probability; use the correction `sigmoid`")
    return Survey(detector, {}, judge.classifier.model, share)
