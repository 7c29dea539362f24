"""BSDS500's photographs: as tasks, as textures, and as objects to cut out."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from canvas import OBJECT, OUTLINES, PHOTOGRAPH, SIDE, Array, Canvas, ridge

RIDGE_SIGMA = 1.5  # People place a boundary less exactly than a drawing does.
SMALLEST_OBJECT = 400


def read(path: Path, mode: int) -> Array:
    pixels = cv2.imread(str(path), mode)
    if pixels is None:
        raise SystemExit(f"cannot read {path}")
    return pixels


def segments_of(boundaries: Array) -> Array:
    """A number for each segment. BSDS marks the pixel above and left of a border."""
    labels = cv2.connectedComponents((boundaries == 0).astype(np.uint8), connectivity=4)[1]
    labels = labels.astype(np.uint16)
    for kernel in (np.ones((2, 2)), np.ones((3, 3))):
        labels = np.where(labels == 0, cv2.dilate(labels, kernel), labels)
    return np.asarray(labels)


def crest_of(labels: Array) -> Array:
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    is_plain = cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, cross) == 0
    return ridge(
        cv2.distanceTransform(is_plain.astype(np.uint8), cv2.DIST_L2, 5) + 0.4, RIDGE_SIGMA
    )


@dataclass
class Photo:
    path: Path

    @cached_property
    def pixels(self) -> Array:
        return np.ascontiguousarray(read(self.path, cv2.IMREAD_COLOR)[..., ::-1])

    @cached_property
    def people(self) -> list[Array]:
        """Each person's segments."""
        paths = sorted((self.path.parent.parent / "truth" / self.path.stem).glob("*.png"))
        return [segments_of(read(path, cv2.IMREAD_GRAYSCALE)) for path in paths]

    @cached_property
    def objects(self) -> list[Array]:
        """Masks of things clear of the frame, from the person who drew the fewest parts."""
        labels = min(self.people, key=np.max)
        framed = np.isin(labels, np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]])
        count, things, facts, _ = cv2.connectedComponentsWithStats((~framed).astype(np.uint8))
        return [
            things == k for k in range(1, count) if facts[k, cv2.CC_STAT_AREA] > SMALLEST_OBJECT
        ]


def random_view(rng: np.random.Generator, centre: Array, scale: float, tilt: float) -> Array:
    warp = cv2.getRotationMatrix2D(centre.tolist(), rng.uniform(-tilt, tilt), scale)
    warp[:, 2] += SIDE / 2 - centre
    return np.asarray(warp)


def seen(planes: Array, warp: Array, interpolation: int = cv2.INTER_CUBIC) -> Array:
    return cv2.warpAffine(planes, warp, (SIDE, SIDE), None, interpolation, cv2.BORDER_REFLECT)


def chosen_segments(canvas: Canvas, labels: Array) -> Array:
    """One segment and those most like it in colour, as a user might want all of one kind."""
    areas = np.bincount(labels.ravel())
    sums = [np.bincount(labels.ravel(), plane.ravel()) for plane in canvas.image.transpose(2, 0, 1)]
    colours = np.stack(sums, axis=1) / np.maximum(areas, 1)[:, None]
    appeal = np.sqrt(areas) * (areas > 150)
    first = canvas.rng.choice(len(areas), p=appeal / appeal.sum())
    is_chosen = np.linalg.norm(colours - colours[first], axis=1) <= canvas.scale(0.03, 0.2)
    return np.asarray(is_chosen[labels], np.uint8)


class Photos:
    def __init__(self, folder: Path) -> None:
        self.all = [Photo(path) for path in sorted(folder.glob("images/*.jpg"))]
        if not self.all:
            raise SystemExit(f"no photographs in {folder / 'images'}")

    def texture(self, rng: np.random.Generator) -> Array:
        pixels = self.all[rng.integers(len(self.all))].pixels
        centre = rng.uniform(0, pixels.shape[1::-1])
        warp = random_view(rng, centre, np.exp(rng.uniform(-0.6, 0.5)), 180)
        return np.asarray(seen(pixels, warp)[..., rng.permutation(3)] / np.float32(255))

    def cut_out(self, rng: np.random.Generator, which: int, size: float) -> tuple[Array, Array]:
        """A picture, and the mask of an object of about that size somewhere in it."""
        while not (photo := self.all[which % len(self.all)]).objects:
            which += 1
        mask = photo.objects[which // len(self.all) % len(photo.objects)].astype(np.float32)
        x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
        scale = np.clip(size / np.sqrt(width * height), 0.3, 1.6)
        warp = random_view(rng, np.array([x + width / 2, y + height / 2]), scale, 25)
        warp[:, 2] += rng.uniform(-0.45, 0.45, 2) * SIDE
        inside = cv2.warpAffine(mask, warp, (SIDE, SIDE))
        return np.asarray(seen(photo.pixels, warp) / np.float32(255)), inside

    def draw(self, canvas: Canvas) -> None:
        """A part of one, with all of a person's boundaries or the outlines of a few segments."""
        rng = canvas.rng
        photo = self.all[rng.integers(len(self.all))]
        sides, scale = np.array(photo.pixels.shape[1::-1]), canvas.scale(0.6, 1.3)
        room = np.minimum(SIDE / 2 / scale, sides / 2)
        warp = random_view(rng, rng.uniform(room, sides - room), scale, 180 * canvas.chance(0.4))
        canvas.image = seen(photo.pixels, warp) / np.float32(255)
        people = [seen(labels, warp, cv2.INTER_NEAREST) for labels in photo.people]
        crests = [crest_of(labels) for labels in people]
        canvas.known[:] = False
        canvas.known[OBJECT], canvas.truth[OBJECT] = True, np.mean(crests, axis=0)
        for person in rng.integers(len(people), size=2):
            canvas.offer(crests[person], PHOTOGRAPH, 1.5)
            canvas.offer(crest_of(chosen_segments(canvas, people[person])), OUTLINES, 0.5)
        if photo.objects:
            things = np.any(photo.objects, axis=0).astype(np.uint8)
            canvas.offer(crest_of(seen(things, warp, cv2.INTER_NEAREST)), OUTLINES, 1)
