"""What regions and objects are made of: a colour, textures and a rim."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from canvas import SIDE, Array, Canvas, blur
from photos import Photos


@dataclass(frozen=True)
class Material:
    colour: Array
    grain: Array  # A picture of about zero mean.
    rim: Array  # Its colour, against that of the inside.
    rim_width: float
    variety: float  # Of the colour, between objects.
    softness: float  # Of the outline, in pixels.


class Palette:
    """The materials of one scene, which resemble each other more than those of other scenes."""

    def __init__(self, canvas: Canvas, photos: Photos) -> None:
        self.canvas, self.photos = canvas, photos
        self.contrast = canvas.scale(0.07, 0.22)
        self.axes = canvas.rng.normal(size=(3, 3)) * [[0.5], [0.6], [0.25]]
        self.axes *= canvas.rng.choice([0, 0.3, 1, 1])
        self.axes[0] += 1
        self.roughness = canvas.scale(0.15, 0.8)

    def colour(self) -> Array:
        return np.asarray(self.contrast * self.canvas.rng.normal(size=3) @ self.axes, np.float32)

    def shade(self) -> Array:
        """Brighter by about one contrast."""
        return np.asarray(self.contrast * self.axes[0] * self.canvas.tint(0.2), np.float32)

    def pattern(self) -> Array:
        """Of unit variance."""
        canvas, style = self.canvas, self.canvas.rng.random()
        if style < 0.3:
            plane = self.photos.texture(canvas.rng).mean(axis=2)
            plane = plane - blur(plane, canvas.scale(4, 16))
        elif style < 0.45:  # Winding stripes.
            size = canvas.scale(6, 25)
            plane = np.sin(canvas.noise(size) * size * canvas.scale(0.7, 2.5))
            plane = plane * (1 + 0.6 * canvas.noise(3)) + canvas.between(0, 0.8) * canvas.noise(1)
        elif style < 0.6:  # Specks or small rings, in clusters.
            plane = canvas.noise(canvas.scale(0.8, 3)) + canvas.between(0, 1) * canvas.noise(12)
            plane = (
                np.exp(-4 * (plane - 1) ** 2) if canvas.chance(0.5) else np.clip(plane - 1, 0, 1)
            )
        elif style < 0.68:  # Fibres.
            plane = np.exp(-((canvas.streaks() * canvas.scale(1, 3)) ** 2))
        else:
            plane = canvas.texture()
        plane = (plane - plane.mean()) / (plane.std() + 1e-3) * canvas.rng.choice([-1, 1])
        return np.asarray(plane, np.float32)

    def grain(self) -> Array:
        canvas = self.canvas
        if canvas.chance(0.15):  # Things with parts, such as buildings and machines.
            picture = self.photos.texture(canvas.rng)
            picture = (picture - picture.mean((0, 1))) @ self.axes.T @ self.axes / 3
            return np.asarray(picture * self.contrast * canvas.scale(1, 6), np.float32)
        grain = np.zeros((SIDE, SIDE, 3), np.float32)
        for _ in range(canvas.rng.integers(1, 3)):
            colour = self.shade() if canvas.chance(0.6) else self.colour()
            grain += self.pattern()[..., None] * colour * self.roughness * canvas.scale(0.15, 1.3)
        return grain

    def rim(self) -> Array:
        sign = self.canvas.rng.choice([0, 0, 0, -1, -1, 1])
        return np.asarray(sign * self.shade() * self.canvas.scale(0.4, 2.5), np.float32)

    def material(self) -> Material:
        canvas = self.canvas
        return Material(
            colour=self.colour(),
            grain=self.grain(),
            rim=self.rim(),
            rim_width=canvas.scale(0.6, 2.2),
            variety=canvas.scale(0.06, 0.5),
            softness=canvas.scale(0.3, 1.6),
        )

    def sibling(self, material: Material) -> Material:
        """One that differs mainly in its colour or in its grain."""
        step = self.colour()
        step *= self.contrast * self.canvas.scale(1, 3) / (np.linalg.norm(step) + 1e-6)
        if self.canvas.chance(0.5):
            return replace(material, colour=material.colour + step, grain=np.rot90(material.grain))
        return replace(material, colour=material.colour + 0.4 * step, grain=self.grain())

    def cover(self, material: Material, inside: Array, labels: Array | None = None) -> None:
        """Paints where `inside` is 1. Each of the `labels` is an object with its own shade."""
        canvas = self.canvas
        paint = material.colour + material.grain
        if labels is not None:
            shades = canvas.rng.normal(size=(labels.max() + 1, 3)) @ self.axes
            own = (shades * self.contrast * material.variety).astype(np.float32)[labels]
            paint = paint + cv2.resize(own, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        if canvas.chance(0.4):  # Round things are shaded towards their outlines.
            depth = blur(inside, canvas.scale(2, 8)) - 0.8
            paint = paint + depth[..., None] * self.shade() * canvas.between(-2, 2)
        smear = np.clip(canvas.noise(8) + canvas.between(-2, 0.3), 0, 1)
        alpha = blur(inside, material.softness)
        alpha += smear * (blur(inside, 2 * material.softness + 0.5) - alpha)
        canvas.image += alpha[..., None] * (paint - canvas.image)
        canvas.hide(inside)
