"""A scene being drawn, with its truth, and the random textures that scenes are made of."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from network import FORMS, KINDS

Array = NDArray[Any]
SIDE = 256
RIDGE_SIGMA = 1.1  # Truth is a Gaussian ridge this wide, so that its crest is sub-pixel.
OBJECT, STEP, WALL, DARK, BRIGHT = range(len(KINDS))
LINES, CELLS, OUTLINES, PHOTOGRAPH = range(len(FORMS))
UNKNOWN = 255  # In a plane of truth, whose crests reach 254.


def ridge(distance: Array, sigma: float = RIDGE_SIGMA) -> Array:
    return np.asarray(np.exp(-0.5 * np.minimum(distance / sigma, 8) ** 2))


def blur(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image.astype(np.float32), (0, 0), sigma).reshape(image.shape)


@dataclass
class Task:
    """Curves that a user might want."""

    crest: Array
    form: int
    weight: float  # How likely that is, beside the scene's other tasks.


class Canvas:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.image: Array = np.zeros((SIDE, SIDE, 3), np.float32)
        self.truth: Array = np.zeros((len(KINDS), SIDE, SIDE), np.float32)
        self.known: Array = np.ones((len(KINDS), SIDE, SIDE), bool)
        self.known[OBJECT] = False
        self.tasks: list[Task] = []

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def between(self, low: float, high: float) -> float:
        return float(self.rng.uniform(low, high))

    def scale(self, low: float, high: float) -> float:
        """A number whose logarithm is uniform."""
        return float(np.exp(self.rng.uniform(np.log(low), np.log(high))))

    def tint(self, strength: float = 0.4) -> Array:
        spread = strength * self.rng.choice([0, 0.4, 1])
        return (1 + spread * self.rng.normal(size=3)).astype(np.float32)

    def noise(self, sigma: float) -> Array:
        """A smooth random plane of unit variance."""
        step = max(1, int(sigma / 1.5))
        plane = self.rng.standard_normal((SIDE // step + 2,) * 2, np.float32)
        plane = blur(plane, sigma / step)
        plane = cv2.resize(plane, None, fx=step, fy=step, interpolation=cv2.INTER_CUBIC)
        plane = plane[:SIDE, :SIDE]
        return np.asarray((plane - plane.mean()) / (plane.std() + 1e-6))

    def wander(self, count: int, sigma: float) -> Array:
        """A smooth random sequence of unit variance."""
        values = blur(self.rng.normal(size=(1, count)), sigma)[0]
        return np.asarray(values * np.sqrt(3.5 * sigma))

    def streaks(self) -> Array:
        stretch, across = self.scale(2, 10), self.scale(0.7, 2.5)
        plane = blur(self.rng.standard_normal((SIDE, SIDE), np.float32), across)
        warp = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), self.between(0, 180), 1)
        warp[0] /= stretch
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        plane = cv2.warpAffine(plane, warp, (SIDE, SIDE), None, flags, cv2.BORDER_REFLECT)
        return np.asarray(plane / plane.std())

    def specks(self, smallest: float = 0.7, largest: float = 4) -> Array:
        plane = self.noise(self.scale(smallest, largest)) - self.between(1.2, 3)
        return np.clip(plane * self.scale(1, 4), 0, 1)

    def texture(self) -> Array:
        """Grain, mottle, streaks or pebbles, of about unit variance."""
        style = self.rng.random()
        if style < 0.2:
            return self.streaks()
        if style < 0.4:
            return np.asarray(np.tanh(2 * self.noise(self.scale(0.8, 3))))
        slope = self.between(-0.8, 0.4)
        plane = np.sum([self.noise(sigma) * sigma**slope for sigma in (0.7, 1.6, 3.5, 8)], axis=0)
        return np.asarray(plane / plane.std())

    def add(self, plane: Array, colour: Array) -> None:
        self.image += plane[..., None] * colour

    def label(self, kind: int, crest: Array) -> None:
        np.maximum(self.truth[kind], crest, out=self.truth[kind])

    def offer(self, crest: Array, form: int, weight: float) -> None:
        self.tasks.append(Task(crest, form, weight))

    def hide(self, cover: Array) -> None:
        """Takes the tasks' curves away where something opaque has been painted over them."""
        is_clear = blur(cover, 1) < 0.8
        for task in self.tasks:
            task.crest *= is_clear
