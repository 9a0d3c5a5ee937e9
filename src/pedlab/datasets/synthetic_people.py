"""Drawing one pedestrian."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

_SKINS = np.array([[240, 205, 180], [205, 155, 115], [150, 100, 70], [90, 60, 45]])


def draw_person(
    image: np.ndarray, random: np.random.Generator, centre: float, top: float, height: float
) -> None:
    """Draw in place. Lengths below are shares of the height, from the top of the head."""

    def at(*points: ArrayLike) -> np.ndarray:
        return np.array(points) * height + (centre, top)

    def limb(colour: np.ndarray, width: float, *points: ArrayLike) -> None:
        stroke(image, at(*points), colour, width * height)

    skin = _SKINS[random.integers(len(_SKINS))] * random.uniform(0.85, 1.05)
    shirt, trousers, bag = (muted_colour(random) for _ in range(3))
    hair, shoes = (
        random.uniform(15, 110) * np.array([1.2, 0.9, 0.7]),
        np.full(3, random.uniform(10, 120)),
    )
    shoulders, build = random.uniform(0.05, 0.115), random.uniform(0.85, 1.25)
    lean, stride = random.normal(0, 0.02), random.uniform(0, 0.15)
    hips = 0.45 * shoulders

    shins = skin if random.random() < 0.15 else trousers
    for side in (-1, 1):
        reach = side * (hips + stride * random.uniform(0.4, 1))
        knee = (0.5 * (side * hips + reach) + random.normal(0, 0.015), 0.74)
        ankle = (reach, 0.975 - abs(random.normal(0, 0.012)))
        limb(shins * random.uniform(0.8, 1.1), 0.058 * build, knee, ankle)
        limb(trousers * random.uniform(0.8, 1.1), 0.08 * build, (side * hips, 0.52), knee)
        limb(shoes, 0.04, ankle, (reach + random.normal(0, 0.03), ankle[1] + 0.005))

    limb(skin * 0.85, 0.045, (lean, 0.1), (lean, 0.19))
    hem = random.uniform(0.6, 0.75) if random.random() < 0.2 else 0.53
    waist = shoulders * build * random.uniform(0.8, 1.1)
    torso = at((lean - shoulders, 0.17), (lean + shoulders, 0.17), (waist, hem), (-waist, hem))
    fill(image, torso, shirt)
    if random.random() < 0.3:  # an open jacket
        limb(muted_colour(random), 0.035, (lean, 0.19), (0, 0.48))

    forearms = skin if random.random() < 0.3 else shirt
    for side in (-1, 1):
        shoulder = np.array([lean + side * shoulders, 0.2])
        elbow = shoulder + np.array([side * random.uniform(0, 0.05), 0.15])
        swing = random.normal(0, 0.5)
        hand = elbow + 0.15 * np.array([np.sin(swing), np.cos(swing)])
        limb(forearms * random.uniform(0.75, 1.1), 0.045 * build, elbow, hand)
        limb(shirt * random.uniform(0.75, 1.1), 0.055 * build, shoulder, elbow)
        limb(skin, 0.04, hand, hand)
        if random.random() < 0.12:
            limb(bag, 0.1, hand + np.array([0, 0.06]), hand + np.array([0, 0.13]))

    limb(hair, 0.11, (lean, 0.055), (lean, random.uniform(0.06, 0.11)))
    if random.random() < 0.7:  # the others walk away from us
        face = lean + random.normal(0, 0.012)
        limb(skin, 0.085, (face, 0.078), (face, 0.098))


def muted_colour(random: np.random.Generator) -> np.ndarray:
    return random.uniform(25, 210) + random.normal(0, 24, 3)


def stroke(image: np.ndarray, points: ArrayLike, colour: np.ndarray, width: float) -> None:
    """A line with round ends; a disc if its two points are one."""
    thickness = max(1, round(width) - 1)  # smoothing adds about a pixel
    cv2.polylines(image, [_pixels(points)], False, colour.tolist(), thickness, cv2.LINE_AA)


def fill(image: np.ndarray, corners: ArrayLike, colour: np.ndarray) -> None:
    cv2.fillPoly(image, [_pixels(corners)], colour.tolist(), cv2.LINE_AA)


def _pixels(points: ArrayLike) -> np.ndarray:
    return np.rint(points).astype(np.int32)
