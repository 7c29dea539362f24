"""Scenes with several families of objects and lines, of which a task wants only some."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from canvas import CELLS, LINES, OUTLINES, SIDE, Array, Canvas, blur
from lines import Line, course, debris, paint, tree
from materials import Material, Palette
from photos import Photos
from regions import FINE, Partition, border_of, overlay_shapes, shrink, voronoi
from scenes import draw_aperture, draw_inclusions, draw_walls


def add_region(palette: Palette, material: Material, inside: Array, labels: Array) -> Array:
    """Paints the fine pixels that are `inside`, and returns the crest of their outline."""
    canvas = palette.canvas
    distance, crest = border_of(inside.astype(np.float32))
    palette.cover(material, shrink(inside.astype(np.float32)), labels)
    fade = np.clip(1 + canvas.between(0, 0.6) * canvas.noise(canvas.scale(2, 8)), 0, 1.5)
    canvas.add(
        np.exp(-0.5 * np.minimum(distance / material.rim_width, 8) ** 2) * fade, material.rim
    )
    return crest


def blobs(canvas: Canvas, radius: float, share: float) -> Array:
    """Fine labels of rounded or boxy objects that cover about that share of the scene."""
    labels = np.zeros((FINE, FINE), np.float32)
    count = int(np.clip(share * SIDE**2 / (4 * radius**2), 2, 400))
    is_boxy, is_apart = canvas.chance(0.15), canvas.chance(0.6)
    stretch, variety = canvas.scale(1.2, 3.5), canvas.between(0.08, 0.45)
    for label in range(1, count + 1):
        size = 4 * radius * np.exp(variety * canvas.rng.normal())
        long = canvas.scale(1, stretch) ** 0.5
        centre = canvas.rng.uniform(0, FINE, 2).tolist()
        shape = (centre, (size * long, size / long), canvas.between(0, 180))
        corners = np.clip(cv2.boxPoints(shape), 0, FINE - 1).astype(np.int32)
        probes = np.vstack([corners, (corners + np.roll(corners, 1, 0)) // 2])
        if is_apart and labels[probes[:, 1], probes[:, 0]].any():
            continue
        if is_boxy:
            cv2.fillConvexPoly(labels, corners, (float(label),))
        else:
            cv2.ellipse(labels, shape, (float(label),), -1)
    return labels


def shore(canvas: Canvas) -> Array:
    """Fine labels of a few large regions with ragged borders."""
    size, raggedness = canvas.scale(10, 50), canvas.scale(0.03, 0.4)
    height = canvas.noise(size) + raggedness * (canvas.noise(size / 3) + canvas.noise(size / 8) / 3)
    is_above = cv2.resize(height, (FINE, FINE)) > canvas.between(0, 1.2)
    return cv2.connectedComponents(is_above.astype(np.uint8))[1].astype(np.float32)


def draw_objects(palette: Palette, count: int, ground: Material) -> None:
    canvas, radius = palette.canvas, palette.canvas.scale(4.5, 32)
    material, crests = ground, []
    for _ in range(count):
        material = palette.sibling(material) if canvas.chance(0.45) else palette.material()
        radius = radius if canvas.chance(0.5) else canvas.scale(4, 32)
        is_shore = canvas.chance(0.25)
        labels = shore(canvas) if is_shore else blobs(canvas, radius, canvas.scale(0.015, 0.4))
        objects = Partition(canvas, labels, canvas.between(0, 0.2), canvas.scale(0.03, 0.3))
        crests.append(add_region(palette, material, objects.labels > 0, objects.labels))
        canvas.offer(crests[-1], OUTLINES, 2)
        if not is_shore and material.rim.any() and canvas.chance(0.3):  # Touching ones stay apart.
            canvas.add(np.maximum(objects.crest - crests[-1], 0), material.rim)
            np.maximum(crests[-1], objects.crest, out=crests[-1])
    if count > 1:
        canvas.offer(np.max(crests, axis=0), OUTLINES, 0.6)


def draw_cut_outs(palette: Palette) -> None:
    """Objects from photographs, most of them variants of one."""
    canvas, photos = palette.canvas, palette.photos
    size, which = canvas.scale(25, 130), int(canvas.rng.integers(1 << 30))
    union = np.zeros((FINE, FINE), np.float32)
    for _ in range(int(canvas.scale(1.5, 7))):
        which = which if canvas.chance(0.75) else int(canvas.rng.integers(1 << 30))
        picture, inside = photos.cut_out(canvas.rng, which, size * canvas.scale(0.55, 1.5))
        picture = (picture - 0.45) * canvas.scale(0.6, 1.2) + 0.5 * palette.colour()
        canvas.image += blur(inside, 0.6)[..., None] * (picture - canvas.image)
        canvas.hide(inside)
        union = np.maximum(union, cv2.resize(blur(inside, 0.8), (FINE, FINE)) > 0.5)
    canvas.offer(border_of(union)[1], OUTLINES, 5)


def draw_cells(palette: Palette) -> None:
    """A tiling, in which some cells may be of a kind of their own."""
    canvas = palette.canvas
    labels = voronoi(canvas, int(canvas.scale(12, 250)))
    overlay_shapes(canvas, labels, int(canvas.scale(1, 15)), canvas.scale(8, 25), 0)
    cells = Partition(canvas, labels, canvas.between(0.05, 0.35), canvas.between(0, 0.25))
    shades = canvas.rng.normal(size=(cells.count, 3)) @ palette.axes
    canvas.image += cells.fill(shades * palette.contrast * canvas.scale(0.08, 0.6))
    outlines = []
    for _ in range(canvas.rng.integers(0, 3)):
        chosen = (canvas.rng.random(cells.count) < canvas.scale(0.05, 0.35))[cells.labels]
        outlines.append(add_region(palette, palette.material(), chosen, cells.labels))
        canvas.offer(outlines[-1], OUTLINES, 0.7)
    width, depth = canvas.scale(0.7, 2.6), palette.contrast * canvas.scale(0.8, 3)
    draw_walls(canvas, cells, width, depth, canvas.between(0.05, 0.5))
    if canvas.chance(0.4):
        draw_inclusions(canvas, cells, width, depth)
    canvas.offer(cells.crest.copy(), CELLS, 1.2)


@dataclass(frozen=True)
class Ink:
    """A family of lines."""

    colour: Array
    width: float
    bend: float
    wiggle: float
    heading: float | None = None
    gaps: float = -9  # Below this level of a random signal a line is not drawn.
    branches: bool = False


def new_ink(palette: Palette) -> Ink:
    canvas = palette.canvas
    colour = palette.shade() * canvas.rng.choice([-1, -1, 1]) * canvas.scale(0.6, 2.5)
    return Ink(
        colour=colour + 0.3 * palette.colour(),
        width=canvas.scale(0.7, 3),
        bend=canvas.scale(0.002, 0.025),
        wiggle=canvas.scale(0.01, 0.3),
        gaps=canvas.between(-1.2, -0.3) if canvas.chance(0.12) else -9,
        branches=canvas.chance(0.55),
    )


def sibling_inks(palette: Palette, ink: Ink) -> tuple[Ink, Ink]:
    """Two families that differ in one respect, or a little in several."""
    canvas, respect = palette.canvas, palette.canvas.rng.integers(9)
    hue = canvas.rng.normal(size=3).astype(np.float32)
    hue = (hue - hue.mean()) * np.abs(ink.colour).mean()
    if respect == 0:
        return ink, replace(ink, colour=ink.colour + hue * canvas.scale(0.3, 1.2))
    if respect == 1:
        return ink, replace(ink, colour=-ink.colour)
    if respect == 2:
        thin = replace(ink, width=canvas.scale(0.6, 1.6), branches=False)
        return thin, replace(thin, width=thin.width * canvas.scale(1.9, 4))
    if respect == 3:
        even = replace(ink, branches=False)
        return even, replace(even, colour=ink.colour * canvas.scale(1.9, 4))
    if respect == 4:
        heading = canvas.between(0, np.pi)
        straight = replace(ink, heading=heading, bend=canvas.scale(5e-4, 3e-3), branches=False)
        return straight, replace(straight, heading=heading + canvas.between(0.7, np.pi - 0.7))
    if respect == 5:
        smooth = replace(ink, width=min(ink.width, 1.6), wiggle=0.01, bend=canvas.scale(1e-4, 0.01))
        return smooth, replace(smooth, wiggle=canvas.between(0.4, 0.8), bend=ink.bend)
    colour = (ink.colour + hue * canvas.scale(0.05, 0.3)) * canvas.between(0.55, 0.85)
    trees = replace(ink, branches=True, width=max(ink.width, 1.4))
    return trees, replace(trees, colour=colour, width=trees.width * canvas.between(0.65, 1))


def draw_ink(canvas: Canvas, ink: Ink) -> Array:
    lines = []
    for _ in range(
        int(canvas.scale(1.5, 5) if ink.branches or ink.width > 3 else canvas.scale(3, 10))
    ):
        length = int(canvas.between(90, 330))
        heading = canvas.between(0, 2 * np.pi) if ink.heading is None else ink.heading
        points = course(canvas, np.zeros(2), heading, length, ink.bend, ink.wiggle)
        points += canvas.rng.uniform(0, SIDE, 2) - points[length // 2]
        if ink.branches:
            lines += tree(canvas, points, 1.3 * ink.width, ink.bend, ink.wiggle)
        else:
            shown = np.clip(
                4 * (canvas.wander(length, canvas.scale(1.5, 4)) - ink.gaps) + 0.5, 0, 1
            )
            lines.append(Line(points, np.full(length, ink.width), shown * canvas.scale(0.85, 1.15)))
    return paint(canvas, lines, ink.colour)


def draw_lines(palette: Palette, weight: float) -> None:
    canvas, ink = palette.canvas, new_ink(palette)
    inks = [*sibling_inks(palette, ink)] if canvas.chance(0.7) else [ink]
    inks += [new_ink(palette)] if canvas.chance(0.25) else []
    crests = [draw_ink(canvas, ink) for ink in inks]
    for crest in crests:
        canvas.offer(crest, LINES, weight)
    canvas.offer(np.max(crests, axis=0), LINES, 0.8 * weight)
    if canvas.chance(0.3):  # A fine mesh between the main lines.
        mesh = Partition(canvas, voronoi(canvas, int(canvas.scale(60, 500))), 0.2, 0.2)
        fade = np.clip(1 + 0.7 * canvas.noise(5), 0, 2)
        canvas.add(mesh.crest * fade, ink.colour * canvas.scale(0.08, 0.4))
    if canvas.chance(0.7 if ink.gaps > -9 else 0.2):
        scraps = debris(canvas, int(canvas.scale(10, 70)), min(ink.width, 2))
        paint(canvas, scraps, ink.colour, labelled=False)


def composition(canvas: Canvas, photos: Photos) -> None:
    palette = Palette(canvas, photos)
    ground, theme = palette.material(), canvas.rng.random()
    canvas.image += ground.colour + ground.grain * (canvas.scale(0.05, 0.7) if theme < 0.36 else 1)
    if theme < 0.36:  # Mainly lines, perhaps on a specimen that has an outline of its own.
        if canvas.chance(0.25):
            draw_objects(palette, 1, ground)
        draw_lines(palette, 3)
        if canvas.chance(0.3):
            labels = shore(canvas).astype(np.int32)
            canvas.offer(add_region(palette, palette.material(), labels > 0, labels), OUTLINES, 0.5)
    elif theme < 0.48:
        canvas.image = photos.texture(canvas.rng) - 0.45
        draw_cut_outs(palette)
    else:
        if canvas.chance(0.15):
            canvas.image = (photos.texture(canvas.rng) - 0.45) * canvas.scale(0.4, 1)
        if canvas.chance(0.35):
            draw_cells(palette)
        elif canvas.chance(0.3):
            draw_lines(palette, 0.3)
        draw_objects(palette, int(canvas.rng.integers(1, 4)), ground)
    canvas.image *= np.exp(canvas.between(0, 0.25) * canvas.noise(50))[..., None]
    canvas.add(canvas.noise(0.6), palette.shade() * canvas.scale(0.02, 0.35))
    if canvas.chance(0.08):
        draw_aperture(canvas, palette.contrast * canvas.scale(2, 8))
    canvas.known[:] = False  # The photographs in it have edges that nobody marked.
