"""A simulated annotator for whole batches: it adds a stroke on each task's worst error."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from learner import POINTS, Strokes, drawn_marks, sample

STEP_PX = 3
TOLERANCE_PX = 3
HAND_SHAKE_PX = 0.5


def widened(planes: Tensor, radius: int) -> Tensor:
    for _ in range(radius):  # Quicker than max_pool2d, which also finds where each maximum is.
        p = functional.pad(planes, (1, 1, 1, 1))
        p = p[..., :-2].maximum(p[..., 1:-1]).maximum(p[..., 2:])
        planes = p[..., :-2, :].maximum(p[..., 1:-1, :]).maximum(p[..., 2:, :])
    return planes


def worst_place(error: Tensor) -> Tensor:
    """A point in the midst of much error, though not always the most."""
    crowding = functional.avg_pool2d(functional.avg_pool2d(error, 8), 5, 1, 2)
    crowding = crowding * (0.5 * torch.randn_like(crowding)).exp()
    index = (error * functional.interpolate(crowding, scale_factor=8)).flatten(1).argmax(1)
    return torch.stack([index % error.shape[-1], index // error.shape[-1]], -1) + 0.5


def trace(error: Tensor) -> tuple[Tensor, Tensor]:
    """Points along the ridge through the worst place, and which of them are still on it."""

    def ahead(points: Tensor, angles: Tensor, distance: float) -> tuple[Tensor, Tensor]:
        places = points + distance * torch.stack([angles.cos(), angles.sin()], -1)
        return places, sample(error, places, error.shape[-1])[..., 0]

    here = worst_place(error)[:, None, None]
    half_turns = torch.arange(2, device=error.device)[:, None] * math.pi
    angles = (torch.arange(12, device=error.device) * (math.pi / 12) + half_turns)[None]
    heading = (
        ahead(here, angles, 4)[1].sum(1).argmax(1)[:, None, None] * (math.pi / 12) + half_turns
    )
    turns = torch.linspace(-1.1, 1.1, 11, device=error.device)
    points, heights = [], []
    for step in range(POINTS // 2):
        places, found = ahead(here, heading + turns, STEP_PX if step else STEP_PX / 2)
        best = (found - 0.06 * turns**2).argmax(2, keepdim=True)
        here, heading = places.take_along_dim(best[..., None], 2), heading + turns[best]
        points.append(here)
        heights.append(found.gather(2, best))
    path, side = torch.cat(points, 2), error.shape[-1]
    is_on = (torch.cat(heights, 2) > 0.2) & ((path - side / 2).abs().amax(-1) < side / 2)
    longest = 2 + 30 * torch.rand_like(heading[:, :1])  # Most strokes may be of full length.
    valid = is_on.float().cumprod(2) * (torch.arange(POINTS // 2, device=error.device) < longest)
    return (
        torch.cat([path[:, 0].flip(1), path[:, 1]], 1),
        torch.cat([valid[:, 0].flip(1), valid[:, 1]], 1),
    )


@torch.no_grad()
def add_stroke(strokes: Strokes, found: Tensor, truth: Tensor, is_wanted: Tensor) -> Strokes:
    """`found` and `truth` are ridges of height 0..1. A task's first stroke is on an edge."""
    marked = drawn_marks(strokes.points, strokes.weights(), truth.shape[-1]).amax(1, keepdim=True)
    is_open = functional.interpolate(1 - widened(marked, 1), scale_factor=2)
    missed = is_open * truth * (widened(found, TOLERANCE_PX - 1) < 0.45)
    false = is_open * found * (found > 0.35) * (widened(truth, TOLERANCE_PX - 1) < 0.5)
    count = (strokes.valid.amax(2) > 0).sum(1)
    whim = (0.5 * torch.randn_like(missed[:, 0, 0, 0])).exp()
    is_edge = (whim * missed.sum((1, 2, 3)) >= false.sum((1, 2, 3))) | (count == 0)
    points, valid = trace(missed.where(is_edge[:, None, None, None], false))
    points = points + HAND_SHAKE_PX * torch.randn_like(points[:, :1])
    slots = torch.arange(strokes.valid.shape[1], device=truth.device)
    is_new = ((slots == count[:, None]) & is_wanted[:, None])[..., None]
    return Strokes(
        points[:, None].where(is_new[..., None], strokes.points),
        valid[:, None].where(is_new, strokes.valid),
        is_edge[:, None, None].float().where(is_new, strokes.is_edge),
    )
