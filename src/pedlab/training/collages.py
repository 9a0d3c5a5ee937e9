"""Whole scenes made from cut-out people, for data sets that have few of their own.

They show what crops cannot: people who are small, cut by the frame, half hidden or side by side,
and the surroundings that a box too large would take in.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from pedlab.core.boxes import ASPECT
from pedlab.core.scenes import Scene
from pedlab.features.acf import Acf
from pedlab.features.pyramid import Pyramid
from pedlab.parts import Count, NonNegative, Part, Share
from pedlab.training.augmentation import jittered, leaning, rephotographed, sharpened
from pedlab.training.sampling import background_views
from pedlab.training.views import View, views_of

_PERSON = 96
_CUT_OUT = Acf(128, 64, _PERSON)  # with its context, 96x160: an INRIA crop
_WIDTH, _HEIGHT = 576, 544
_MOST_PEOPLE = 3000  # which bounds the memory on a large data set


@dataclass(frozen=True)
class Collages(Part):
    """Each person, and their mirror image, is pasted several times onto scenes without people."""

    copies: Count
    small_share: Share = 0.35
    """Of the collages, those shrunk by up to a half."""
    augmented_share: Share = 0.35
    """Those that get another camera's sharpness, noise and tones."""
    hidden_share: Share = 0.08
    """Of the people, those with a piece of background in front of them."""
    close_share: Share = 0.05
    """Those who stand partly in front of their neighbour."""
    sharpening: NonNegative = 0.8
    """The most that a person gets. Crops are softer than the photographs that they came from."""
    jitter: NonNegative = 0.0
    """Of their boxes, in heights. A scan's windows seldom fit a person exactly."""

    def make(self, scenes: Sequence[Scene], rng: np.random.Generator) -> list[Scene]:
        """Each is drawn anew whenever it is read, and always alike."""
        people = _cut_outs(scenes, rng)
        views = background_views(scenes)
        backgrounds = [view for view in views if not len(view.scene.people)] or views
        queue = np.concatenate([rng.permutation(len(people)) for _ in range(self.copies)])
        collages: list[Scene] = []
        while len(queue):
            centres = self._places(rng)[: len(queue)]
            cast, queue = [people[index] for index in queue[: len(centres)]], queue[len(centres) :]
            zoom = 2 ** -rng.uniform(0, rng.random() < self.small_share)
            size = np.array([ASPECT, 1]) * _PERSON
            boxes = np.hstack([centres - size / 2, np.tile(size, (len(centres), 1))]) * zoom
            draw = partial(self._draw, cast, centres, backgrounds, zoom, int(rng.integers(2**63)))
            name = f"collage {len(collages)}"
            collages.append(
                Scene(name, draw, name, jittered(boxes, self.jitter, rng), exhaustive=False)
            )
        return collages

    def _places(self, rng: np.random.Generator) -> np.ndarray:
        """(people, 2) centres, in three rows. Some of the outer ones overhang the frame."""
        centres = []
        for low, high in ((44, 100), (260, 280), (440, _HEIGHT - 28)):
            x = rng.uniform(4, 90)
            while x < _WIDTH - 4:
                centres.append((x, rng.uniform(low, high)))
                if rng.random() < self.close_share and x < _WIDTH - 50:
                    x += rng.uniform(24, 44)
                    centres.append((x, min(centres[-1][1] + rng.uniform(0, 16), high)))
                x += rng.uniform(84, 130)
        return np.round(centres).astype(int)

    def _draw(
        self,
        cast: Sequence[np.ndarray],
        centres: np.ndarray,
        backgrounds: Sequence[View],
        zoom: float,
        seed: int,
    ) -> np.ndarray:
        rng = np.random.default_rng(seed)
        background = backgrounds[int(rng.integers(len(backgrounds)))].open()[0]
        background = cv2.resize(background, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_CUBIC)
        canvas, close = background.copy(), abs(np.diff(centres[:, 0], prepend=-99)) < 50
        for person, centre, is_close in zip(cast, centres, close, strict=True):
            piece = sharpened(leaning(person, rng), rng.uniform(0, self.sharpening))
            _paste(canvas, piece, _OUTLINE if is_close else _FRAME, centre)
            if rng.random() < self.hidden_share:
                _hide(canvas, background, centre, rng)
        if zoom < 1:
            canvas = cv2.resize(canvas, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        return rephotographed(canvas, rng) if rng.random() < self.augmented_share else canvas


def _cut_outs(scenes: Sequence[Scene], rng: np.random.Generator) -> list[np.ndarray]:
    views, people = views_of([scene for scene in scenes if len(scene.people)]), list[np.ndarray]()
    for index in rng.permutation(len(views)):
        image, scene = views[index].open()
        boxes = scene.people[scene.people[:, 3] >= _PERSON / 2]
        people += map(Pyramid(image, _CUT_OUT).patch, boxes)
        if len(people) >= _MOST_PEOPLE:
            break
    return people


def _feathered(corners: list[tuple[int, int]], feather: int) -> np.ndarray:
    """A mask for a cut-out, from the right half of its outline."""
    half = np.array(corners)
    outline = np.vstack([half, half[::-1] * [-1, 1]]) + np.array([48, 80])
    mask = cv2.fillPoly(np.zeros((160, 96), np.float32), [outline], (1,))
    return cv2.blur(mask, (feather, feather))


_FRAME = _feathered([(40, -72), (40, 72)], 15)
_OUTLINE = _feathered([(6, -50), (8, -35), (16, -29), (17, 2), (13, 10), (14, 50)], 3)


def _paste(canvas: np.ndarray, piece: np.ndarray, mask: np.ndarray, centre: np.ndarray) -> None:
    corner = centre - np.array(mask.shape[::-1]) // 2
    (left, top), (right, bottom) = np.maximum(corner, 0), corner + mask.shape[::-1]
    under = canvas[top:bottom, left:right]
    x, y = left - corner[0], top - corner[1]
    part = np.s_[y : y + under.shape[0], x : x + under.shape[1]]
    under[:] = cv2.blendLinear(piece[part], under, mask[part], 1 - mask[part])


def _hide(
    canvas: np.ndarray, background: np.ndarray, centre: np.ndarray, rng: np.random.Generator
) -> None:
    """Behind something low, something tall on one side, or something like a sign."""
    side = rng.choice([-1, 1])
    low = rng.uniform([30, 56, -12, 42], [80, 64, 12, 64])
    tall = rng.uniform([20, 90, 16, -10], [30, 150, 28, 20])
    sign = rng.uniform([20, 20, 0, -20], [44, 40, 20, 24])
    width, height, across, down = np.round(rng.choice([low, tall, sign])).astype(int)
    x, y = rng.integers([_WIDTH - width, _HEIGHT - height])
    piece, mask = background[y : y + height, x : x + width], np.ones((height, width), np.float32)
    place = np.clip(centre + np.array([side * across, down]), 0, (_WIDTH - 1, _HEIGHT - 1))
    _paste(canvas, piece, mask, place)
