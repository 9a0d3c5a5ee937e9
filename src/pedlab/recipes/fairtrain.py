"""FairTrain: a pool of windows, a cascade of rejectors, and a final classifier.

A step gives its result, and the facts that it found out along the way.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pedlab.core.scenes import Scene
from pedlab.detection.detector import Detector
from pedlab.detection.rejectors import EdgeFilter, Rejectors
from pedlab.features.window import Features
from pedlab.learners.model import Learner, Model
from pedlab.learners.random_forest import ForestGrid
from pedlab.recipes.streams import stream
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Samples, SampleSpace, Sets, Trained
from pedlab.training.fairtrain.selection import Extraction, InstanceSelection

if TYPE_CHECKING:  # so that an edit to these reruns only the steps that are given them
    from pedlab.training.fairtrain.cascade import Cascade, Stage
    from pedlab.training.fairtrain.em import Em

Facts = dict[str, Any]


def extraction(
    selection: InstanceSelection,
    features: Features,
    scenes: Sequence[Scene],
    seed: int,
    threads: int = 1,
) -> Extraction:
    return Extraction(selection, scenes, features, stream(seed, "pool"), threads)


def clean_negatives(pool: Pool) -> tuple[Samples, Facts]:
    clean, negatives = pool.clean_negatives(), len(pool.samples.negatives)
    return clean, {"negatives": negatives, "negatives in Tomek links": negatives - len(clean)}


def first_sets(
    pool: Pool, negatives: Samples, size: int, balanced: bool, seed: int
) -> tuple[Sets, Facts]:
    sets = pool.first_sets(negatives, size, balanced, stream(seed, "splice"))
    return sets, {
        "validation positives": len(sets.validation.positives),
        "validation negatives": len(sets.validation.negatives),
    }


@dataclass(frozen=True)
class Fitting:
    """The steps that fit classifiers to the samples of one pool."""

    space: SampleSpace
    seed: int

    def rejector(self, cascade: Cascade, number: int, sets: Sets) -> tuple[Stage, Facts]:
        """Rejectors are numbered from 1."""
        rng = stream(self.seed, f"stage {number}")
        stage = cascade.train_stage(number - 1, self.space, sets, rng)
        return stage, {
            f"rejector {number}: validation recall": stage.recall,
            f"rejector {number}: negatives passed": stage.negatives_passed,
            f"rejector {number}: negatives spared": stage.negatives_spared,
        }

    def bootstrapped(self, cascade: Cascade, rejectors: int, sets: Sets) -> tuple[Trained, Facts]:
        last = cascade.bootstrap(rejectors, self.space, sets, stream(self.seed, "bootstrap"))[-1]
        return _final(last.training, last.model, {})

    def optimised(
        self, em: Em, start: Trained, sets: Sets, checkpoint: Path | None = None, code: str = ""
    ) -> tuple[Trained, Facts]:
        """It resumes from `checkpoint` if that was made with the same inputs and `code`."""
        rng = stream(self.seed, "em")
        run = em.run(self.space, start.training, sets.validation, rng, checkpoint, code)
        assert run.best_training is not None and run.best_model is not None
        return _final(run.best_training, run.best_model, run.facts)

    def refitted(self, learner: Learner, start: Trained) -> tuple[Trained, Facts]:
        training, rng = start.training, stream(self.seed, "final")
        if not isinstance(learner, ForestGrid):
            return _final(training, self.space.fit(learner, training, rng), {})
        chosen, forest = learner.choose(self.space.rows(training), training.labels, rng)
        facts = {
            "final: depth limit": chosen.max_depth,
            "final: features a node": chosen.features_per_node,
            "final: out-of-bag error": forest.out_of_bag_error,
        }
        return _final(training, forest, facts)


def _final(training: Samples, model: Model, facts: Facts) -> tuple[Trained, Facts]:
    sizes = {"final: training samples": len(training), "final: trees": model.tree_count}
    return Trained(training, model), facts | sizes


def assemble(
    settings: Mapping[str, Any], edge_filter: EdgeFilter, stages: Sequence[Stage], final: Trained
) -> Detector:
    """`settings` has those of a row's settings that act only when it detects, and `features`."""
    classifier = Rejectors(
        edge_filter if settings["edge_filter"] else EdgeFilter(),
        tuple(stage.rejector for stage in stages),
        final.model,
        settings["threshold"],
        settings["by_vote"],
        settings["mean_score"],
    )
    return Detector(settings["features"], classifier, settings["suppression"])


def train_on_pool(
    settings: Mapping[str, Any], pool: Pool, negatives: Samples, seed: int
) -> Detector:
    """Every step of a row after Tomek cleaning, which left these `negatives`."""
    cascade = settings["cascade"]
    sets, _ = first_sets(pool, negatives, settings["validation_size"], cascade.balanced, seed)
    fitting, stages = Fitting(pool.space(settings["features"]), seed), []
    for number in range(1, settings["rejectors"] + 1):
        sets = stage = fitting.rejector(cascade, number, sets)[0]
        stages.append(stage)
    final, _ = fitting.bootstrapped(cascade, len(stages), sets)
    if settings["optimiser"]:
        final, _ = fitting.optimised(settings["optimiser"], final, sets)
    if settings["learner"]:
        final, _ = fitting.refitted(settings["learner"], final)
    return assemble(settings, pool.edge_filter, stages, final)
