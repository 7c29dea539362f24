"""Drawn scenes with exact truth: mosaics, walled cells, branching trees, fractures and ink."""

import cv2
import numpy as np

from canvas import BRIGHT, CELLS, DARK, LINES, SIDE, STEP, WALL, Array, Canvas, blur, ridge
from lines import Line, course_anywhere, debris, paint, tree
from regions import FINE, Partition, overlay_shapes, voronoi


def draw_walls(canvas: Canvas, cells: Partition, width: float, depth: float, wear: float) -> None:
    widths = width * np.exp(canvas.noise(canvas.scale(4, 14)) * canvas.between(0.1, 0.4))
    profile = np.exp(-0.5 * np.minimum(cells.distance / widths, 5) ** canvas.rng.choice([2, 3]))
    if canvas.chance(0.6):  # Cells round off, and the corners between them fill.
        pooled = blur(profile, 2 * width + 1)
        profile = np.maximum(profile, np.clip((pooled - canvas.between(0.4, 0.6)) * 6, 0, 1))
    smear = np.clip(canvas.noise(canvas.scale(5, 12)) - canvas.between(0.3, 2), 0, 1)
    profile += smear * (1.2 * blur(profile, canvas.between(3, 6)) - profile)
    fade = np.clip(1 + wear * canvas.noise(canvas.scale(2, 12)), 0, 1.4)
    canvas.add(profile * fade, -depth * np.abs(canvas.tint(0.25)))
    canvas.label(DARK, cells.crest)
    canvas.known[STEP] &= cells.distance > 2 * widths + 2
    canvas.known[BRIGHT] &= cv2.dilate(cells.distance, np.ones((7, 7))) > 6


def shade_regions(canvas: Canvas, cells: Partition, contrast: float) -> None:
    rng = canvas.rng
    palette = rng.normal(size=(3, 3)) * rng.choice([0, 0.3, 0.7, 1]) * [[1], [0.7], [0.3]]
    palette[0] += 1
    canvas.image += cells.fill(rng.normal(size=(cells.count, 3)) @ palette * contrast)
    for _ in range(rng.integers(0, 4)):  # Some regions share a texture or a shading.
        plane = canvas.texture() if canvas.chance(0.6) else canvas.noise(canvas.scale(5, 25))
        share = rng.normal(size=cells.count) * (rng.random(cells.count) < 0.5)
        colour = (rng.normal(size=3) @ palette).astype(np.float32)
        canvas.add(plane * cells.fill(share), colour * contrast * canvas.scale(0.08, 0.5))


def mosaic(canvas: Canvas) -> None:
    """Regions told apart by colour and texture, some with etched borders."""
    labels = voronoi(canvas, int(canvas.scale(4, 160)))
    overlay_shapes(canvas, labels, int(canvas.scale(0.5, 40)), canvas.scale(7, 30), 0.3)
    cells = Partition(canvas, labels, canvas.between(0, 0.3), canvas.between(0, 0.35))
    contrast = canvas.scale(0.04, 0.16)
    shade_regions(canvas, cells, contrast)
    canvas.label(WALL, cells.crest)
    canvas.offer(cells.crest, CELLS, 1)
    if canvas.chance(0.65):  # Faint substructure is no border.
        inner = Partition(canvas, voronoi(canvas, int(canvas.scale(80, 600))), 0.25, 0.3)
        shades = inner.fill(canvas.rng.normal(size=inner.count))
        canvas.add(
            blur(shades, canvas.scale(0.8, 2.5)), canvas.tint(1) * contrast * canvas.scale(0.1, 0.4)
        )
    soft = np.clip(canvas.noise(15) * 0.5 + canvas.between(-0.8, 1), 0, 1)[..., None]
    canvas.image += soft * (blur(canvas.image, canvas.scale(1, 3)) - canvas.image)
    if canvas.chance(0.6):
        canvas.add(
            canvas.noise(canvas.scale(2, 8)), canvas.tint(1) * contrast * canvas.scale(0.05, 0.35)
        )
    if canvas.chance(0.3):
        depth = contrast * canvas.scale(0.7, 4)
        draw_walls(canvas, cells, canvas.scale(0.6, 1.6), depth, canvas.between(0.1, 0.8))
    else:
        canvas.label(STEP, cells.crest)
        slivers = cv2.dilate(cells.distance, np.ones((9, 9))) < 4.5
        canvas.known[[DARK, BRIGHT]] &= ~slivers
    if canvas.chance(0.6):
        canvas.add(canvas.specks(0.7, 2.5), -canvas.tint() * contrast * canvas.scale(0.5, 4))
    if canvas.chance(0.25):
        scratches = [
            Line(course_anywhere(canvas, n, 0.002, 0), np.full(n, 0.7), np.ones(n))
            for n in canvas.rng.integers(30, 200, 4)
        ]
        known = canvas.known[WALL].copy()
        paint(canvas, scratches, canvas.tint() * contrast * canvas.between(-1.5, 1.5))
        canvas.known[WALL] = known
    canvas.add(canvas.texture(), canvas.tint(1) * contrast * canvas.scale(0.02, 0.3))


def draw_inclusions(canvas: Canvas, cells: Partition, width: float, depth: float) -> None:
    """Small rings and larger dark bodies inside cells: outlined, yet no walls."""
    rng = canvas.rng
    rings, bodies = np.zeros((2, SIDE, SIDE), np.float32)
    crowded = rng.random(cells.count) < canvas.between(0.1, 0.7)
    radius = canvas.between(2, 5)
    for x, y in rng.integers(0, SIDE, (int(canvas.scale(50, 1500)), 2)):
        if crowded[cells.labels[2 * y, 2 * x]] and cells.distance[y, x] > radius + width:
            size = round(radius * canvas.scale(0.7, 1.3))
            cv2.circle(
                rings, (int(x), int(y)), size, (canvas.between(0.4, 1),), rng.choice([-1, 1, 2])
            )
    for x, y in rng.integers(0, SIDE, (int(canvas.scale(3, 60)), 2)):
        room = float(cells.distance[y, x]) - width
        if room > 7 and not bodies[y, x]:
            axes = (
                min(room, 30) * canvas.between(1.5, 2.2),
                min(room, 30) * canvas.between(1, 1.7),
            )
            cv2.ellipse(bodies, ((float(x), float(y)), axes, canvas.between(0, 180)), (1,), -1)
    outline = cv2.morphologyEx(bodies, cv2.MORPH_GRADIENT, np.ones((3, 3)))
    filling = canvas.between(0.25, 0.8) + canvas.between(0.05, 0.2) * canvas.streaks()
    ink = np.maximum(rings * canvas.between(0.4, 1.1) * (1 - bodies), bodies * filling)
    ink = np.maximum(ink, outline * canvas.between(0.5, 1.1))
    canvas.add(blur(ink, canvas.between(0.7, 1.3)), np.full(3, -depth, np.float32))
    around = cv2.dilate(outline, np.ones((5, 5))) > 0
    canvas.known[[STEP, DARK]] &= ~around


def tissue(canvas: Canvas) -> None:
    """Cells parted by dark walls, with clutter inside."""
    labels = voronoi(canvas, int(canvas.scale(10, 130)))
    overlay_shapes(canvas, labels, int(canvas.scale(1, 20)), canvas.scale(10, 28), 0)
    cells = Partition(canvas, labels, canvas.between(0.1, 0.35), canvas.between(0, 0.2))
    width, depth = canvas.scale(0.9, 3), canvas.scale(0.15, 0.45)
    shades = -np.abs(canvas.rng.normal(size=cells.count)) * canvas.scale(0.03, 0.3)
    canvas.add(cells.fill(shades), canvas.tint(0.2) * depth)
    draw_walls(canvas, cells, width, depth, canvas.between(0.05, 0.45))
    canvas.label(WALL, cells.crest)
    canvas.offer(cells.crest, CELLS, 1)
    if canvas.chance(0.8):
        draw_inclusions(canvas, cells, width, depth)
    if canvas.chance(0.6):
        scraps = debris(canvas, int(canvas.scale(5, 60)), 0.7 * width, 22)
        paint(canvas, scraps, np.full(3, -depth * canvas.between(0.3, 0.8)), labelled=False)
    canvas.add(canvas.specks(1, 6), np.full(3, -depth * canvas.between(0, 0.9), np.float32))
    canvas.image = np.maximum(canvas.image, -depth * canvas.between(1, 1.8))
    canvas.add(canvas.texture(), canvas.tint(0.1) * depth * canvas.scale(0.04, 0.22))
    canvas.add(canvas.noise(canvas.scale(0.5, 1.3)), np.full(3, depth * canvas.scale(0.04, 0.3)))


def draw_patches(canvas: Canvas, contrast: float) -> None:
    """A few large regions behind the lines: their borders are steps, and no lines."""
    labels = np.zeros((FINE, FINE), np.float32)
    overlay_shapes(canvas, labels, int(canvas.scale(1, 5)), canvas.scale(20, 90), 0.4)
    patches = Partition(canvas, labels, canvas.between(0, 0.2) * canvas.chance(0.5), 0)
    shades = canvas.rng.choice([-1, 1], patches.count) * canvas.rng.uniform(0.3, 1, patches.count)
    shades = np.cumsum(shades)
    canvas.add(blur(patches.fill(shades), canvas.scale(0.4, 2)), canvas.tint() * contrast)
    canvas.label(STEP, patches.crest)
    canvas.label(WALL, patches.crest)


def draw_aperture(canvas: Canvas, brightness: float) -> None:
    """A round field of view that dims towards its rim, with black beyond."""
    radius, angle = canvas.scale(100, 400), canvas.between(0, 2 * np.pi)
    centre = SIDE / 2 + (radius - canvas.between(40, 130)) * np.array(
        [np.cos(angle), np.sin(angle)]
    )
    inward = radius - np.hypot(*(np.indices((SIDE, SIDE)) - centre[:, None, None]))
    light = 1 - canvas.between(0, 0.8) * np.exp(-np.maximum(inward, 0) / canvas.scale(8, 80))
    light *= blur(np.clip(inward + 0.5, 0, 1), canvas.scale(0.4, 1.5))
    canvas.image += brightness * np.abs(canvas.tint(0.7))
    canvas.image *= light[..., None]
    canvas.truth *= inward > 1
    canvas.hide(inward < 1)
    canvas.label(STEP, ridge(np.abs(inward)))
    canvas.known[WALL] &= np.abs(inward) > 3


def branches(canvas: Canvas) -> None:
    """Smooth branching trees, down to twigs that drown in the noise."""
    depth = canvas.scale(0.03, 0.25)
    bend, jitter = canvas.scale(0.003, 0.02), canvas.scale(0.03, 0.3)
    lines = []
    for _ in range(canvas.rng.integers(2, 9)):
        trunk = course_anywhere(canvas, int(canvas.between(150, 380)), bend, jitter)
        width = canvas.scale(0.8, 4)
        lines += tree(canvas, trunk, width, bend, jitter)
        if canvas.chance(0.3):  # A companion that winds along it.
            drift = np.c_[canvas.wander(len(trunk), 25), canvas.wander(len(trunk), 25)]
            lines += tree(canvas, trunk + drift * (4 + 3 * width), 0.75 * width, bend, jitter)
    lines = lines[::2] + lines[1::2]
    colour = np.abs(canvas.tint(0.7)) + 0.05
    half = len(lines) // 2
    paint(canvas, lines[:half], -depth * colour)
    paint(canvas, lines[half:], -depth * colour * np.abs(canvas.tint(0.2)) * canvas.scale(0.5, 1))
    canvas.offer(canvas.truth[DARK].copy(), LINES, 1)
    canvas.add(canvas.texture(), canvas.tint() * depth * canvas.scale(0.015, 0.12))
    canvas.add(canvas.noise(canvas.scale(3, 10)), canvas.tint(1) * depth * canvas.scale(0.03, 0.3))
    if canvas.chance(0.5):  # Blurred veins of the background, and glare.
        veins = np.exp(-((canvas.noise(canvas.scale(5, 10)) * 2) ** 2))
        canvas.add(blur(veins, 2), canvas.tint(1) * depth * canvas.scale(0.1, 0.5))
        glare = canvas.specks(1, 5) * np.clip(canvas.noise(25), 0, 1)
        canvas.add(glare, canvas.tint() * depth * canvas.scale(0.2, 1.5))
    canvas.image *= np.exp(canvas.between(0, 0.5) * canvas.noise(50))[..., None]
    canvas.image += (
        canvas.rng.standard_normal((SIDE, SIDE, 3), np.float32) * depth * canvas.scale(0.01, 0.15)
    )
    if canvas.chance(0.25):
        draw_patches(canvas, canvas.scale(0.05, 0.35))
    elif canvas.chance(0.4):
        draw_aperture(canvas, depth * canvas.scale(1.5, 8))


def fractures(canvas: Canvas) -> None:
    """Jagged, uneven cracks in a coarse and stained surface."""
    depth, jitter = canvas.scale(0.05, 0.3), canvas.between(0.15, 0.7)
    lines = []
    for _ in range(int(canvas.scale(1, 5))):
        trunk = course_anywhere(
            canvas, int(canvas.between(120, 450)), canvas.scale(0.002, 0.015), jitter
        )
        family = tree(canvas, trunk, canvas.scale(0.6, 2.6), 0.01, jitter)
        for line in family[: canvas.rng.integers(1, 4)]:
            count = len(line.points)
            line.width *= np.exp(
                canvas.between(0.1, 0.45) * canvas.wander(count, canvas.scale(1.5, 8))
            )
            line.depth = np.clip(
                1 + canvas.between(0.15, 0.55) * canvas.wander(count, canvas.scale(1, 8)), 0, 2
            )
            line.depth *= canvas.scale(0.6, 1.2)
            lines.append(line)
    canvas.offer(paint(canvas, lines, -depth * np.abs(canvas.tint(0.15))), LINES, 1)
    canvas.image *= 1 + canvas.between(0, 0.4) * canvas.noise(1)[..., None]
    if canvas.chance(0.4):  # Worn or damp margins.
        margin = blur(canvas.truth[DARK], canvas.scale(2, 6))
        canvas.add(margin, canvas.tint(0.2) * depth * canvas.between(-1.5, 0.8))
    canvas.add(
        canvas.noise(canvas.scale(0.5, 1.4)), canvas.tint(0.1) * depth * canvas.scale(0.1, 0.5)
    )
    canvas.add(canvas.texture(), canvas.tint(0.2) * depth * canvas.scale(0.04, 0.25))
    for sign in (-1, 1):
        canvas.add(canvas.specks(0.6, 2), canvas.tint(0.2) * sign * depth * canvas.scale(0.2, 1.6))
    canvas.add(canvas.specks(4, 14), canvas.tint(0.3) * depth * canvas.between(-0.8, 0.3))
    if canvas.chance(0.2):
        draw_patches(canvas, canvas.scale(0.05, 0.3))


def drawing(canvas: Canvas) -> None:
    """Crossing curves in several inks, some of them broken, among scraps."""
    contrast = canvas.scale(0.08, 0.3)
    for _ in range(canvas.rng.integers(1, 4)):
        width = canvas.scale(0.5, 3) if canvas.chance(0.8) else canvas.scale(2.5, 6)
        bend, jitter = canvas.scale(0.0005, 0.03), canvas.scale(0.01, 0.8) / max(1, width / 1.5)
        broken = canvas.between(-1.5, -0.2) if canvas.chance(0.3) and width < 2.5 else -9
        colour = np.abs(canvas.tint(1))
        colour *= canvas.rng.choice([-1, -1, 1]) * contrast * canvas.scale(0.3, 1.5) / colour.mean()
        lines = []
        for count in canvas.rng.integers(50, 320, canvas.rng.integers(1, 8 if width < 3 else 4)):
            shown = np.clip(4 * (canvas.wander(count, canvas.scale(1.5, 5)) - broken) + 0.5, 0, 1)
            points = course_anywhere(canvas, int(count), bend, jitter)
            lines.append(Line(points, np.full(count, width), shown))
        canvas.offer(paint(canvas, lines, colour), LINES, 1)
        if canvas.chance(0.5 if broken > -9 else 0.15) and width < 2.5:
            paint(canvas, debris(canvas, int(canvas.scale(10, 80)), width), colour, labelled=False)
    canvas.offer(canvas.truth[[DARK, BRIGHT]].max(axis=0), LINES, 1)
    canvas.add(canvas.noise(0.4), canvas.tint(0.1) * contrast * canvas.scale(0.005, 0.2))
    if canvas.chance(0.4):
        canvas.add(canvas.texture(), canvas.tint() * contrast * canvas.scale(0.02, 0.2))
    if canvas.chance(0.4):
        draw_patches(canvas, contrast * canvas.scale(0.3, 2))


def photograph(canvas: Canvas) -> Array:
    """The scene through a lens, a sensor and perhaps JPEG, as bytes."""
    canvas.add(
        canvas.noise(canvas.scale(20, 60)),
        canvas.tint() * canvas.image.std() * canvas.scale(0.05, 0.8),
    )
    image = blur(canvas.image, canvas.scale(0.3, 0.9))
    image += (
        canvas.rng.standard_normal((SIDE, SIDE, 1), np.float32)
        * image.std()
        * canvas.scale(0.005, 0.15)
    )
    low, high = np.quantile(image[::4, ::4], [0.002, 0.998])
    image = (image - (low + high) / 2) / max(1, 1.1 * (high - low)) + 0.5
    pixels = np.clip(np.rint(255 * image), 0, 255).astype(np.uint8)
    if canvas.chance(0.35):
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(canvas.between(65, 96))]
        pixels = np.asarray(
            cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
        )
    low, high = np.quantile(pixels[::2, ::2], [0.001, 0.999])  # As Limn stretches an image.
    return np.asarray(np.clip((pixels - low) * 255 / max(high - low, 1), 0, 255), np.uint8)


FAMILIES = (mosaic, mosaic, tissue, tissue, branches, branches, fractures, drawing)
