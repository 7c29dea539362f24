"""Thin and wide lines: their random courses, and their ink."""

from dataclasses import dataclass

import cv2
import numpy as np

from canvas import BRIGHT, DARK, SIDE, STEP, WALL, Array, Canvas, ridge


@dataclass
class Line:
    points: Array  # (x, y) rows about a pixel apart
    width: Array  # standard deviation of the profile at each point
    depth: Array  # contrast at each point


def course(
    canvas: Canvas, start: Array, heading: float, length: int, bend: float, jitter: float
) -> Array:
    angle = heading + np.cumsum(canvas.wander(length, canvas.scale(5, 20))) * bend
    angle += jitter * canvas.wander(length, canvas.scale(1.2, 5))
    return np.asarray(start + np.cumsum(np.c_[np.cos(angle), np.sin(angle)], axis=0))


def course_anywhere(canvas: Canvas, length: int, bend: float, jitter: float) -> Array:
    points = course(canvas, np.zeros(2), canvas.between(0, 2 * np.pi), length, bend, jitter)
    return np.asarray(points - points[length // 2] + canvas.rng.uniform(0, SIDE, 2))


def nearest_points(points: Array, reach: float) -> tuple[tuple[slice, slice], Array, Array] | None:
    """A window around the line and, in it, each pixel's nearest point and sub-pixel distance."""
    pixels = np.rint(points).astype(int)
    inside = np.flatnonzero(((pixels >= 0) & (pixels < SIDE)).all(axis=1))
    if len(inside) == 0:
        return None
    low = np.maximum(pixels[inside].min(axis=0) - int(reach), 0)
    high = np.minimum(pixels[inside].max(axis=0) + int(reach) + 1, SIDE)
    x, y = (pixels[inside] - low).T
    empty = np.ones((high - low)[::-1], np.uint8)
    empty[y, x] = 0
    coarse, labels = cv2.distanceTransformWithLabels(
        empty, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    point_of = np.zeros(labels.max() + 1, int)
    point_of[labels[y, x]] = inside
    index = point_of[labels]
    rows, columns = np.nonzero(coarse < reach)
    near = index[rows, columns]
    offset = np.c_[columns, rows] + low - points[near]
    tangent = np.gradient(points, axis=0)[near]
    along = np.clip((offset * tangent).sum(axis=1, keepdims=True), -0.8, 0.8)
    distance = np.full(empty.shape, 99, np.float32)
    distance[rows, columns] = np.hypot(*(offset - along * tangent).T)
    return np.s_[low[1] : high[1], low[0] : high[0]], index, distance


def paint(canvas: Canvas, lines: list[Line], colour: Array, labelled: bool = True) -> Array:
    """Adds lines of one ink, and returns their crest. A negative colour darkens."""
    flatness, gleam = canvas.rng.choice([2, 2, 3, 5]), canvas.chance(0.25) * canvas.between(0, 0.6)
    ink, crest = np.zeros((2, SIDE, SIDE), np.float32)
    for line in lines:
        found = nearest_points(line.points, 3.5 * line.width.max() + 4)
        if found is None:
            continue
        window, index, distance = found
        width, depth = (values.astype(np.float32)[index] for values in (line.width, line.depth))
        across = np.minimum(distance / width, 5)
        profile = np.exp(-0.5 * across**flatness)
        if gleam:
            profile *= 1 - gleam * np.clip(width - 1.3, 0, 1) * np.exp(-4 * across**2)
        ink[window] = np.maximum(ink[window], profile * depth)
        if labelled:
            crest[window] = np.maximum(crest[window], ridge(distance))
            canvas.known[WALL][window] &= distance > 3
        # The flanks of a wide line are steps in their own right.
        canvas.known[STEP][window] &= (width < 3) | (across > 2.5)
    canvas.add(ink, colour)
    canvas.label(DARK if colour.sum() < 0 else BRIGHT, crest)
    return crest


def tree(canvas: Canvas, trunk: Array, width: float, bend: float, jitter: float) -> list[Line]:
    """A tapering trunk and its branches; thinner ones are fainter."""
    length = len(trunk)
    widths = np.maximum(np.linspace(width, width * canvas.between(0.4, 1), length), 0.45)
    depth = np.minimum(widths / 2, 1.2) ** canvas.between(0.6, 1.2) * canvas.scale(0.7, 1.3)
    depth *= np.exp(canvas.between(0.05, 0.3) * canvas.wander(length, canvas.scale(2, 12)))
    depth *= np.minimum(np.arange(length, 0, -1) / 25 + 0.4, 1)
    lines = [Line(trunk, widths, depth)]
    for _ in range(canvas.rng.poisson(length / 110) if width > 0.7 else 0):
        fork = int(canvas.rng.integers(1, length))
        dx, dy = trunk[fork] - trunk[fork - 1]
        heading = np.arctan2(dy, dx) + canvas.rng.choice([-1, 1]) * canvas.between(0.4, 1.5)
        reach = int(canvas.between(20, 40 + 0.5 * length))
        branch = course(canvas, trunk[fork], heading, reach, bend * 1.3, jitter)
        lines += tree(canvas, branch, widths[fork] * canvas.between(0.35, 0.8), bend, jitter)
    return lines


def debris(canvas: Canvas, count: int, width: float, longest: int = 12) -> list[Line]:
    """Scraps too short to be curves."""
    lengths = canvas.rng.integers(3, longest, count)
    return [
        Line(
            course_anywhere(canvas, int(n), 0.03, 0.1),
            np.full(n, width * canvas.scale(0.8, 1.25)),
            np.full(n, canvas.scale(0.6, 1.3)),
        )
        for n in lengths
    ]
