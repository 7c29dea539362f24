"""Training batches: random crops of photographs and of drawn scenes."""

from pathlib import Path

import cv2
import numpy as np

from canvas import BRIGHT, DARK, OBJECT, Array, ridge
from network import KINDS, MARGIN
from scenes import UNKNOWN, scene

CROP = 144 + 2 * MARGIN
PHOTOS_PER_BATCH, SCENES_PER_BATCH = 4, 5
SCENE_POOL = 3000
PHOTO_RIDGE_SIGMA = 1.5  # People place a boundary less exactly than a drawing does.


def read(path: Path, mode: int) -> Array:
    pixels = cv2.imread(str(path), mode)
    if pixels is None:
        raise SystemExit(f"cannot read {path}")
    return pixels


def read_photo(path: Path) -> Array:
    """RGB and the share of people who drew a boundary at each pixel."""
    crests = []
    for person in sorted((path.parent.parent / "truth" / path.stem).glob("*.png")):
        blank = (read(person, cv2.IMREAD_GRAYSCALE) == 0).astype(np.uint8)
        crests.append(ridge(cv2.distanceTransform(blank, cv2.DIST_L2, 5), PHOTO_RIDGE_SIGMA))
    # BSDS marks the pixel above and left of a border.
    truth = cv2.blur(np.mean(crests, axis=0), (2, 2))
    return np.dstack(
        [read(path, cv2.IMREAD_COLOR)[..., ::-1], np.rint(254 * truth).astype(np.uint8)]
    )


class Examples:
    def __init__(self, photos: Path) -> None:
        self.rng = np.random.default_rng(0)
        self.photos = [read_photo(path) for path in sorted(photos.glob("images/*.jpg"))]
        if not self.photos:
            raise SystemExit(f"no photographs in {photos / 'images'}")
        self.scenes = [scene(seed) for seed in range(200)]
        self.drawn = len(self.scenes)

    def draw_another_scene(self) -> None:
        self.scenes = [*self.scenes[1 - SCENE_POOL :], scene(self.drawn)]
        self.drawn += 1

    def photo_crop(self) -> Array:
        photo = self.photos[self.rng.integers(len(self.photos))]
        sides = np.array(photo.shape[1::-1])
        x, y = np.clip(self.rng.uniform(30, sides - 30), CROP / 2, sides - CROP / 2)
        angle = self.rng.uniform(0, 360) if self.rng.random() < 0.5 else 0
        warp = cv2.getRotationMatrix2D((x, y), angle, np.exp(self.rng.uniform(-0.55, 0.2)))
        warp[:, 2] += CROP / 2 - np.array([x, y])
        warped = cv2.warpAffine(
            photo, warp, (CROP, CROP), None, cv2.INTER_CUBIC, cv2.BORDER_REFLECT
        )
        crop = np.full((CROP, CROP, 3 + len(KINDS)), UNKNOWN, np.uint8)
        crop[..., :3], crop[..., 3 + OBJECT] = warped[..., :3], np.minimum(warped[..., 3], 254)
        if self.rng.random() < 0.3:
            crop[..., :3] = crop[..., self.rng.permutation(3)]
        return crop

    def scene_crop(self) -> Array:
        drawn = self.scenes[self.rng.integers(len(self.scenes))]
        x, y = self.rng.integers(0, len(drawn) - CROP + 1, 2)
        crop = drawn[y : y + CROP, x : x + CROP].copy()
        crop[..., :3] = crop[..., self.rng.permutation(3)]
        if self.rng.random() < 0.3:
            crop[..., :3] = 255 - crop[..., :3]
            crop[..., [3 + DARK, 3 + BRIGHT]] = crop[..., [3 + BRIGHT, 3 + DARK]]
        return np.asarray(crop)

    def vary(self, crop: Array, grey: float, dimmest: float) -> tuple[Array, Array]:
        crop = np.rot90(crop[:: self.rng.choice([-1, 1])], int(self.rng.integers(4)))
        image = crop[..., :3].astype(np.float32) / 255
        image **= np.exp(self.rng.normal(0, 0.15))
        if self.rng.random() < grey:
            image[:] = image.mean(axis=2, keepdims=True)
        image *= np.exp(self.rng.uniform(np.log(dimmest), 0.25) + self.rng.normal(0, 0.08, 3))
        return image, crop[MARGIN:-MARGIN, MARGIN:-MARGIN, 3:]

    def batch(self) -> tuple[Array, Array]:
        """Images and their truth, channels last."""
        crops = [self.vary(self.photo_crop(), 0.12, 0.7) for _ in range(PHOTOS_PER_BATCH)]
        crops += [self.vary(self.scene_crop(), 0.25, 0.35) for _ in range(SCENES_PER_BATCH)]
        images, truths = zip(*crops, strict=True)
        return np.stack(images), np.stack(truths)
