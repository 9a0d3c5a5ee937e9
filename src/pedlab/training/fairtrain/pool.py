"""The windows that FairTrain selects, and the first training and validation sets among them."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from pedlab.detection.rejectors import EDGE_FEATURES, EdgeFilter
from pedlab.features.window import Features
from pedlab.parts import Count, Natural, Part, Shaped
from pedlab.training.fairtrain.samples import Samples, SampleSpace, Sets
from pedlab.training.fairtrain.splicing import balance
from pedlab.training.fairtrain.tomek import tomek_negatives


@dataclass(frozen=True, eq=False)
class Pool(Part):
    X: Annotated[np.ndarray, Shaped(np.uint8, ("windows", "features"))]
    """People, then near positives, then negatives in random order."""
    people: Count
    near: Natural
    edge_filter: EdgeFilter

    @classmethod
    def of(
        cls, people: np.ndarray, near: np.ndarray, negatives: np.ndarray, edge_filter: EdgeFilter
    ) -> "Pool":
        X = np.vstack([part[:, :-EDGE_FEATURES] for part in (people, near, negatives)])
        return cls(X, len(people), len(near), edge_filter)

    def with_people(self, people: np.ndarray) -> "Pool":
        X = np.vstack([people[:, :-EDGE_FEATURES], self.X])
        return Pool(X, self.people + len(people), self.near, self.edge_filter)

    @property
    def samples(self) -> Samples:
        rows = np.arange(len(self.X))
        return Samples.originals(rows, rows < self.people + self.near)

    def space(self, features: Features) -> SampleSpace:
        upper = features.centre_rows < features.window.height / 2
        return SampleSpace(self.X, upper[:-EDGE_FEATURES])

    def clean_negatives(self) -> Samples:
        """Those in no Tomek link. Near positives stay out: each is its own person's neighbour."""
        compared = self.samples[: self.people] + self.samples.negatives
        linked = tomek_negatives(self.X[compared.upper], compared.labels)
        return compared[np.delete(np.arange(len(compared)), linked)].negatives

    def first_sets(
        self, negatives: Samples, validation_size: int, balanced: bool, rng: np.random.Generator
    ) -> Sets:
        """Balanced by splicing (4.2), or with the baselines' four negatives to a positive."""
        people, near = self.samples[: self.people], self.samples.positives[self.people :]
        training, rest = people + negatives[: self.people], negatives[self.people :]
        if balanced:
            half = validation_size // 2
            return Sets(training, balance(near.at_most(half, rng) + rest[:half], rng))
        near = near.at_most(validation_size // 5, rng)
        return Sets(training, near + rest[: validation_size - len(near)])
