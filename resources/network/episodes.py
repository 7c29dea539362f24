"""An endless supply of images with tasks: drawn scenes, compositions and photographs."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from torch.utils.data import IterableDataset, get_worker_info

from canvas import BRIGHT, DARK, SIDE, UNKNOWN, Array, Canvas
from compositions import composition
from photos import Photos
from scenes import FAMILIES, photograph

CROP = 192
TASKS = 2  # For each image.
PHOTO_SHARE, COMPOSITION_SHARE = 0.28, 0.42
LEAST_LENGTH = 40  # Of a task's curves, in pixels.


def draw(canvas: Canvas, photos: Photos) -> Array:
    """Fills the canvas, and returns its picture in 0..1."""
    luck = canvas.rng.random()
    if luck < PHOTO_SHARE:
        photos.draw(canvas)
        return canvas.image[..., canvas.rng.permutation(3)] if canvas.chance(0.4) else canvas.image
    if luck < PHOTO_SHARE + COMPOSITION_SHARE:
        composition(canvas, photos)
    else:
        FAMILIES[canvas.rng.integers(len(FAMILIES))](canvas)
    image = photograph(canvas)[..., canvas.rng.permutation(3)] / np.float32(255)
    if canvas.chance(0.3):
        image = 1 - image
        for planes in (canvas.truth, canvas.known):
            planes[[DARK, BRIGHT]] = planes[[BRIGHT, DARK]]
    # What a user wants is often faint beside the brightest and darkest things in a whole image.
    gain = canvas.scale(0.3, 1) if canvas.chance(0.5) else 1
    return np.asarray(gain * image + (1 - gain) * canvas.rng.beta(2, 2, canvas.rng.choice([1, 3])))


def episode(canvas: Canvas, photos: Photos) -> tuple[Array, Array] | None:
    """Planes of bytes (colours, detectors' truth, tasks' truth), and the tasks' forms."""
    image = draw(canvas, photos) ** np.exp(canvas.rng.normal(0, 0.2))
    image = image * np.exp(canvas.rng.normal(-0.04, 0.06, 3))
    if canvas.chance(0.18):
        image[:] = image.mean(axis=2, keepdims=True)
    x, y = canvas.rng.integers(0, SIDE - CROP + 1, 2)
    crop = np.s_[..., y : y + CROP, x : x + CROP]
    tasks = [task for task in canvas.tasks if task.crest[crop].sum() > 3 * LEAST_LENGTH]
    if not tasks:
        return None
    weights = np.array([task.weight for task in tasks])
    chosen = [tasks[k] for k in canvas.rng.choice(len(tasks), TASKS, p=weights / weights.sum())]
    planes = [
        *np.clip(255 * image, 0, 255).transpose(2, 0, 1),
        *np.where(canvas.known, (UNKNOWN - 1) * canvas.truth, UNKNOWN),
        *((UNKNOWN - 1) * task.crest for task in chosen),
    ]
    pixels = np.rint(np.stack(planes)[crop]).astype(np.uint8)[:, :: canvas.rng.choice([-1, 1])]
    turned = np.rot90(pixels, int(canvas.rng.integers(4)), (1, 2))
    return turned.copy(), np.array([task.form for task in chosen])


class Episodes(IterableDataset[tuple[Array, Array]]):
    def __init__(self, photos: Path, seed: int) -> None:
        self.photos, self.seed = Photos(photos), seed

    def __iter__(self) -> Iterator[tuple[Array, Array]]:
        cv2.setNumThreads(1)
        worker = get_worker_info()
        rng = np.random.default_rng([self.seed, worker.id if worker else 0])
        while True:
            if drawn := episode(Canvas(int(rng.integers(1 << 62))), self.photos):
                yield drawn
