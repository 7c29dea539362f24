"""Random partitions of the plane, held at twice the resolution so that borders are sub-pixel."""

import cv2
import numpy as np

from canvas import SIDE, Array, Canvas, ridge

FINE = 2 * SIDE


def shrink(fine: Array) -> Array:
    return cv2.resize(fine, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def voronoi(canvas: Canvas, count: int) -> Array:
    crowding = np.exp(canvas.between(0, 1.3) * canvas.noise(canvas.scale(15, 40))[::4, ::4])
    places = canvas.rng.choice(crowding.size, count, p=crowding.ravel() / crowding.sum())
    seeds = np.array(np.unravel_index(places, crowding.shape)) * 8
    seeds += canvas.rng.integers(0, 8, seeds.shape)
    squeezed = int(FINE / canvas.scale(1, 1.8))
    empty = np.ones((FINE, FINE), np.uint8)
    empty[seeds[0], seeds[1]] = 0
    labels = cv2.distanceTransformWithLabels(empty, cv2.DIST_L2, 5)[1].astype(np.float32)
    return cv2.resize(labels[:squeezed], (FINE, FINE), interpolation=cv2.INTER_NEAREST)


def overlay_shapes(canvas: Canvas, labels: Array, count: int, radius: float, boxes: float) -> None:
    for label in labels.max() + 1 + np.arange(count):
        size = 4 * radius * canvas.scale(0.4, 2.2)
        centre = (canvas.between(0, FINE), canvas.between(0, FINE))
        shape = (centre, (size * canvas.scale(1, 2.5), size), canvas.between(0, 180))
        if canvas.chance(boxes):
            cv2.fillConvexPoly(labels, cv2.boxPoints(shape).astype(np.int32), (float(label),))
        else:
            cv2.ellipse(labels, shape, (float(label),), -1)


def border_of(labels: Array) -> tuple[Array, Array]:
    """The distance from the borders between fine labels, and their crest."""
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    is_plain = cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, cross) == 0
    fine = (cv2.distanceTransform(is_plain.astype(np.uint8), cv2.DIST_L2, 5) + 0.4) / 2
    return shrink(np.minimum(fine, 99)), shrink(ridge(fine, 1.05))


class Partition:
    def __init__(self, canvas: Canvas, labels: Array, sway: float, roughness: float) -> None:
        grid = np.indices((FINE, FINE), np.float32)[::-1]
        broad, narrow = canvas.scale(10, 25), canvas.scale(2.5, 6)
        for axis in grid:
            shift = canvas.noise(broad) * sway * broad + canvas.noise(narrow) * roughness * narrow
            axis += cv2.resize(2 * shift, (FINE, FINE))
        warped = cv2.remap(labels, grid[0], grid[1], cv2.INTER_NEAREST, None, cv2.BORDER_REFLECT)
        self.labels: Array = warped.astype(np.int32)
        self.count = int(self.labels.max()) + 1
        self.distance, self.crest = border_of(warped)

    def fill(self, values: Array) -> Array:
        """Each region painted with its own value or colour, with smooth borders."""
        return shrink(values.astype(np.float32)[self.labels])
