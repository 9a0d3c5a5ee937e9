"""The training scenes that a model is kept from, so that they can validate and calibrate it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from pedlab.core.scenes import Scene
from pedlab.recipes.streams import stream
from pedlab.training.holdout import choose_background, choose_holdout, choose_others


@dataclass(frozen=True)
class Holdout:
    """Groups of scenes. Probabilities are fitted on the first kind alone."""

    calibration: tuple[str, ...] = ()
    others: tuple[str, ...] = ()

    @classmethod
    def choose(
        cls,
        scenes: Sequence[Scene],
        seed: int,
        people: float,
        background: float = 0,
        others: float = 0,
    ) -> "Holdout":
        """The shares are of the groups with people, without, and of both crops and background."""
        rng = stream(seed, "holdout")
        groups = choose_holdout(scenes, people, rng)
        if background:
            groups += choose_background(scenes, background, rng)
        return cls(tuple(groups), tuple(choose_others(scenes, others, rng) if others else ()))

    @classmethod
    def read(cls, path: Path) -> "Holdout":
        return cls(
            **{kind: tuple(groups) for kind, groups in json.loads(path.read_bytes()).items()}
        )

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=0) + "\n", encoding="utf-8")

    def training_scenes(self, scenes: Sequence[Scene]) -> list[Scene]:
        groups = {*self.calibration, *self.others}
        return [scene for scene in scenes if scene.group not in groups]

    def validation_scenes(self, scenes: Sequence[Scene]) -> list[Scene]:
        groups = {*self.calibration, *self.others}
        return [scene for scene in scenes if scene.group in groups]

    def calibration_scenes(self, scenes: Sequence[Scene]) -> list[Scene]:
        return Holdout(self.calibration).validation_scenes(scenes)
