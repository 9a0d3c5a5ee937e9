"""A GP's, an RVM's or an SVM's score at every window, with no cascade and no proposals."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Annotated, Protocol

import numpy as np
import scipy.fft

from pedlab.core.errors import PedlabError
from pedlab.detection.array_scan import ArrayScan
from pedlab.detection.rbf_scan import RbfScan
from pedlab.detection.tiles import Tiling, filter_spectra
from pedlab.features.channels import CHANNELS
from pedlab.features.window import Features
from pedlab.learners.latent import Hyperplane, RbfExpansion
from pedlab.native.devices import CPU, Device, chosen_device
from pedlab.parts import Count, Part, Range

_PREPARING = threading.Lock()  # threads wait for one copy of the filters


class LatentModel(Protocol):
    """A fitted GP, RVM or SVM."""

    @property
    def latent(self) -> RbfExpansion | Hyperplane:
        """The score, which is above 0 where p > 0.5."""

    @property
    def facts(self) -> dict[str, float]:
        """What there is to report of the fit."""

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """(n, 2) probabilities of background and person, for (n, features) uint8 windows."""


@dataclass(frozen=True, eq=False)
class ExactScan(Part):
    """A window classifier that gives every window of ACF's maps its model's latent score."""

    model: LatentModel
    shape: tuple[Count, Count, Count]
    """A window's channels, rows and columns."""
    floor: Annotated[float, Range(below=np.inf)]
    """Windows that score more are accepted."""

    def check(self) -> None:
        if self.shape[0] != CHANNELS or prod(self.shape) != self.features_used:
            raise PedlabError(f"the model was not trained on ACF windows of shape {self.shape}")

    @classmethod
    def of(cls, model: LatentModel, features: Features, floor: float) -> "ExactScan":
        channels, rows, columns = (features.layout.max(axis=1) + 1).tolist()
        return cls(model, (channels, rows, columns), floor)

    @property
    def features_used(self) -> int:
        return self.model.latent.width

    def scores(self, levels: Sequence[np.ndarray], device: Device = CPU) -> list[np.ndarray]:
        """A (rows, columns) grid of scores for each level's (channels, rows, columns) maps."""
        if not levels:
            return []
        tiling = Tiling(levels, self.shape[1:])
        with _PREPARING:
            if device not in self._tile_scans:
                self._tile_scans[device] = self._prepare(device)
        return tiling.untile(self._tile_scans[device](tiling))

    def scan(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        return self.scan_together([maps])[0]

    def scan_together(self, levels: Sequence[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
        grids = self.scores(levels, chosen_device())
        return [windows_over(self.floor, *each) for each in zip(levels, grids, strict=True)]

    @cached_property
    def _tile_scans(self) -> dict[Device, Callable[[Tiling], np.ndarray]]:
        return {}

    def _prepare(self, device: Device) -> Callable[[Tiling], np.ndarray]:
        latent = self.model.latent
        if isinstance(latent, RbfExpansion):
            if device is CPU:
                return RbfScan(latent, self.shape)
            return ArrayScan(latent, self.shape, device)
        # One filter is too little work to send anywhere.
        half = filter_spectra(latent.weights.reshape(self.shape))

        def correlate(tiling: Tiling) -> np.ndarray:
            sums = [(scipy.fft.rfft2(tile.astype("f")) * half).sum(axis=0) for tile in tiling.tiles]
            return scipy.fft.irfft2(sums) + latent.bias

        return correlate


def windows_over(floor: float, maps: np.ndarray, grid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The starts and scores of the windows in a level's grid that score above `floor`."""
    rows, columns = np.nonzero(grid > floor)
    return rows * maps.shape[2] + columns, grid[rows, columns]
