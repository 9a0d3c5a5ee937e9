"""Drawing a street, with clutter that a detector can mistake for people."""

import cv2
import numpy as np

from pedlab.core.boxes import ASPECT
from pedlab.datasets.synthetic_people import draw_person, fill, muted_colour, stroke

WIDTH, HEIGHT = 320, 240


def draw_street(random: np.random.Generator, people: int) -> tuple[np.ndarray, np.ndarray]:
    """RGB bytes, and whole-pixel rows of x, y, w, h for up to three people 100-200 px tall."""
    image: np.ndarray = np.empty((HEIGHT, WIDTH, 3), dtype=np.uint8)
    kerb = random.uniform(120, 170)
    _backdrop(image, random, kerb)
    for foot in np.sort(random.uniform(kerb, HEIGHT - 15, random.integers(4, 10))):
        thing = _CLUTTER[random.integers(len(_CLUTTER))]
        thing(image, random, random.uniform(0, WIDTH), foot)

    boxes = _places(random, people)
    behind = image.copy()
    for x, y, width, height in boxes:
        draw_person(image, random, x + width / 2, y, height)
    # Faint or half-hidden people keep the task from being solved perfectly.
    contrast = min(1.0, random.uniform(0.55, 1.6))
    image = cv2.addWeighted(image, contrast, behind, 1 - contrast, 0)
    if random.random() < 0.25:
        _bin(image, random, random.uniform(0, WIDTH), HEIGHT - 5)
    return _photograph(image, random), boxes


def _places(random: np.random.Generator, people: int) -> np.ndarray:
    """Each person has a third of the street, so none hides another."""
    height = np.sort(random.integers(100, 201, people))
    width = np.rint(ASPECT * height)
    lane = (WIDTH - 20) / 3
    x = 10 + lane * random.permutation(3)[:people] + random.uniform(0, lane - width)
    feet = 190 + 0.35 * (height - 100) + random.uniform(-8, 8, people)
    return np.rint(np.column_stack([x, feet - height, width, height]))


def _backdrop(image: np.ndarray, random: np.random.Generator, kerb: float) -> None:
    image[:] = np.array([175, 200, 225]) * random.uniform(0.75, 1.1)
    left = -random.uniform(0, 40)
    while left < WIDTH:
        width = random.uniform(60, 150)
        _house(image, random, left, width, kerb)
        left += width + random.choice([0, 0, 25])
    ground = random.uniform(70, 170) + random.normal(0, 6, 3)
    _block(image, 0, kerb, WIDTH, HEIGHT, ground)
    for x in random.uniform(-100, WIDTH + 100, random.integers(0, 6)):
        marking = [(0.7 * x + 0.15 * WIDTH, kerb), (x, HEIGHT)]
        stroke(image, marking, ground * random.uniform(0.7, 1.4), random.uniform(1, 7))


def _house(
    image: np.ndarray, random: np.random.Generator, left: float, width: float, kerb: float
) -> None:
    roof = random.uniform(-40, 60)
    _block(image, left, roof, width, kerb - roof, 0.6 * muted_colour(random) + 70)
    glass, pane = 0.6 * muted_colour(random), random.uniform((8, 14), (22, 34))
    for x in np.arange(left + 8, left + width - pane[0], pane[0] * random.uniform(1.5, 2.4)):
        for y in np.arange(roof + 10, kerb - pane[1] - 10, pane[1] * 1.6):
            _block(image, x, y, pane[0], pane[1], glass * random.uniform(0.7, 1.4))
    door = random.uniform(45, 95)
    _block(image, left + width / 3, kerb - door, 0.4 * door, door, muted_colour(random))


def _pole(image: np.ndarray, random: np.random.Generator, x: float, foot: float) -> None:
    top = (x + random.normal(0, 3), foot - random.uniform(90, 190))
    stroke(image, [(x, foot), top], muted_colour(random), random.uniform(3, 14))
    stroke(image, [top, top], muted_colour(random), random.uniform(8, 26))


def _tree(image: np.ndarray, random: np.random.Generator, x: float, foot: float) -> None:
    crown = np.array([x + random.normal(0, 6), foot - random.uniform(70, 150)])
    bark = np.array([85, 65, 45]) * random.uniform(0.5, 1.4)
    stroke(image, [(x, foot), tuple(crown)], bark, random.uniform(7, 20))
    for leaves in random.normal(crown, random.uniform(7, 22), (25, 2)):
        green = np.array([60, 110, 50]) * random.uniform(0.5, 1.4)
        stroke(image, [leaves, leaves], green, random.uniform(8, 24))


def _car(image: np.ndarray, random: np.random.Generator, x: float, foot: float) -> None:
    def at(*points: tuple[float, float]) -> np.ndarray:
        return np.array(points) * (size, -size) + (x, foot)

    size, paint = random.uniform(40, 75), muted_colour(random)
    outline = at(
        (-1.2, 0.15), (-1.2, 0.55), (-0.8, 0.6), (-0.5, 1), (0.6, 1), (1.2, 0.5), (1.2, 0.15)
    )
    fill(image, outline, paint)
    fill(image, at((-0.65, 0.62), (-0.45, 0.92), (0.55, 0.92), (0.85, 0.62)), 0.3 * paint + 25)
    for axle in (-0.7, 0.7):
        stroke(image, at((axle, 0.18), (axle, 0.18)), np.full(3, 25), 0.4 * size)


def _bin(image: np.ndarray, random: np.random.Generator, x: float, foot: float) -> None:
    width, height = random.uniform((18, 35), (40, 80))
    colour = muted_colour(random)
    _block(image, x, foot - height, width, height, colour)
    stroke(image, [(x, foot - height), (x + width, foot - height)], 0.6 * colour, 6)


def _signboard(image: np.ndarray, random: np.random.Generator, x: float, foot: float) -> None:
    """Two legs and a body, sometimes with a knob on top: the hardest negative."""
    height, legs = random.uniform(95, 170), muted_colour(random)
    half, spread, thickness = height * random.uniform((0.07, 0.03, 0.02), (0.18, 0.18, 0.07))
    for side in (-1, 1):
        leg = [(x + side * half / 2, foot - height / 2), (x + side * spread, foot)]
        stroke(image, leg, legs, thickness)
    _block(image, x - half, foot - 0.85 * height, 2 * half, 0.4 * height, muted_colour(random))
    if random.random() < 0.5:
        knob = (x, foot - 0.92 * height)
        stroke(image, [knob, knob], muted_colour(random), height * random.uniform(0.07, 0.15))


_CLUTTER = (_pole, _pole, _tree, _tree, _car, _bin, _signboard)


def _block(
    image: np.ndarray, x: float, y: float, width: float, height: float, colour: np.ndarray
) -> None:
    fill(image, [(x, y), (x + width, y), (x + width, y + height), (x, y + height)], colour)


def _photograph(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Uneven light, surface texture, lens blur and sensor noise."""

    def mottle(grain: int) -> np.ndarray:
        coarse = random.standard_normal((HEIGHT // grain, WIDTH // grain), dtype=np.float32)
        return cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)[..., None]

    light = random.uniform(0.75, 1.15) + 0.08 * mottle(60) + 0.04 * mottle(8)
    blurred = cv2.GaussianBlur(image * light, (0, 0), random.uniform(0.5, 1.3))
    return np.clip(blurred + random.uniform(1, 5) * mottle(1), 0, 255).astype(np.uint8)
