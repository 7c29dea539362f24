"""Learning from strokes, as engine/learning does it, but in batches and with gradients.

The networks are trained through this, so the descriptors become those that a few strokes fit best.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

POINTS = 20  # Of a full stroke, 3 px apart.
POINTS_PER_PATCH = 5
FLANK_PX = 5
NEARBY_PX = 48  # A dictionary patch this far away counts as one unit more unlike.
LEAST_VARIANCE = 0.01
ELSEWHERE_PX = 10_000.0


@dataclass
class Strokes:
    """Of each task, padded to one number."""

    points: Tensor  # task, stroke, point, (x, y)
    valid: Tensor  # task, stroke, point: 1 or 0
    is_edge: Tensor  # task, stroke, 1: 1 or 0

    def weights(self) -> Tensor:
        """By task, kind, stroke and point. Edges come first, and a full stroke weighs 1."""
        return torch.stack([self.is_edge, 1 - self.is_edge], 1) * self.valid[:, None] / POINTS

    def normals(self) -> Tensor:
        padded = torch.cat([self.points[:, :, :1], self.points, self.points[:, :, -1:]], 2)
        dx, dy = functional.normalize(padded[:, :, 2:] - padded[:, :, :-2], dim=-1).unbind(-1)
        return torch.stack([dy, -dx], -1)


def sample(planes: Tensor, points: Tensor, side: int) -> Tensor:
    """Bilinear values, planes last, at points of an image `side` pixels wide."""
    grid = points * (2 / side) - 1
    values = functional.grid_sample(planes, grid, padding_mode="border", align_corners=False)
    return values.permute(0, 2, 3, 1)


def mean_of(values: Tensor, weights: Tensor) -> Tensor:
    """Of rows, weighted."""
    return (weights[..., None] * values).sum(-2) / (weights.sum(-1, keepdim=True) + 1e-6)


def squash(values: Tensor, half: float) -> Tensor:
    """Into -1..1, reaching a half at `half`."""
    return values / (values.abs() + half)


class SquaredLength(torch.autograd.Function):
    """Of columns. Its gradient takes one pass over them, and that of square and sum four."""

    @staticmethod
    def forward(context: Any, columns: Tensor) -> Tensor:  # noqa: ANN401
        context.save_for_backward(columns)
        return columns.square().sum(-2)

    @staticmethod
    def backward(context: Any, slope: Tensor) -> Tensor:  # noqa: ANN401
        return context.saved_tensors[0] * (2 * slope[..., None, :])


def inverse_root(covariance: Tensor) -> Tensor:
    """The inverse of the Cholesky factor."""
    factor = torch.linalg.cholesky_ex(covariance).L
    identity = torch.eye(factor.shape[-1], device=factor.device).expand_as(factor)
    return torch.linalg.solve_triangular(factor, identity, upper=False)


def principal_axis(rows: Tensor) -> Tensor:
    matrix = rows.mT @ rows
    for _ in range(5):
        matrix = matrix / (matrix.square().sum((-1, -2), keepdim=True).sqrt() + 1e-9)
        matrix = matrix @ matrix
    longest = matrix.diagonal(dim1=-1, dim2=-2).argmax(-1)[..., None, None]
    return matrix.take_along_dim(longest, -1)


def whiten(planes: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    """Descriptors that are standard normal over the image once unit noise is added, and the noise.

    So a plane that hardly varies in this image counts for nothing.
    """
    rows, weights = planes[..., ::2, ::2].flatten(2).mT, weights[..., ::2, ::2].flatten(1)
    mean = mean_of(rows, weights)
    centred = rows - mean[:, None]
    covariance = (centred * (weights / weights.sum(1, keepdim=True))[..., None]).mT @ centred
    transform = inverse_root(covariance + torch.eye(planes.shape[1], device=planes.device))
    white = transform @ (planes.flatten(2) - mean[..., None])
    return white.view(planes.shape), transform @ transform.mT


class Matcher(nn.Module):
    """For each role, how like that role's samples every pixel is: by mixture and by dictionary."""

    def __init__(self, scale: int) -> None:
        super().__init__()
        self.scale = scale  # Pixels of the image in one of the planes.
        self.logarithms = nn.Parameter(torch.tensor([0.5, 0.5, 4.0]).log())

    def priors(self) -> dict[str, Tensor]:
        names = ("prior-weight", "prior-spread", "patch-radius")
        return dict(zip(names, self.logarithms.exp().unbind(), strict=True))

    def gaussians(self, rows: Tensor, weights: Tensor, noise: Tensor) -> tuple[Tensor, ...]:
        """EM's maximisation. `weights` are by task, role, component and row."""
        strength, spread, _ = self.priors().values()
        total = weights.sum(-1)[..., None, None]
        mean = mean_of(rows[:, :, None], weights)
        centred = rows[:, :, None] - mean[..., None, :]
        scatter = (centred * weights[..., None]).mT @ centred
        noise = noise[:, None, None]
        eye = torch.eye(rows.shape[-1], device=rows.device)
        prior = strength * spread * (eye - noise)
        root = inverse_root((scatter + prior) / (total + strength) + noise + LEAST_VARIANCE * eye)
        share = (total / (total.sum(2, keepdim=True) + 1e-6)).flatten(2)
        offset = root.diagonal(dim1=-1, dim2=-2).log().sum(-1) + (share + 1e-9).log()
        return root, root @ mean[..., None], offset

    def mixture(self, pixels: Tensor, rows: Tensor, weights: Tensor, noise: Tensor) -> Tensor:
        """The log-likelihood ratio of a mixture of two Gaussians against the whole image."""
        with torch.no_grad():
            centred = rows - mean_of(rows, weights)[:, :, None]
            first = (centred @ principal_axis(centred * weights[..., None].sqrt()) > 0).float().mT
            shares = torch.cat([first, 1 - first], 2)
            root, centre, offset = self.gaussians(rows, shares * weights[:, :, None], noise)
            distances = (root @ rows[:, :, None].mT - centre).square().sum(-2)
            shares = (offset[..., None] - distances / 2).softmax(2)
        root, centre, offset = self.gaussians(rows, shares * weights[:, :, None], noise)
        whitened = torch.baddbmm(-centre.flatten(1, 3), root.flatten(1, 3), pixels)
        distances = SquaredLength.apply(whitened.view(*root.shape[:4], -1))
        ratio = (offset[..., None] - distances / 2).amax(2) + SquaredLength.apply(pixels)[
            :, None
        ] / 2
        return 3 * squash(ratio, 8) * (weights.sum(-1, keepdim=True) > 0)

    def dictionary(self, planes: Tensor, patches: Tensor, places: Tensor, used: Tensor) -> Tensor:
        """The likeness to the best patch anywhere, and then to the best patch nearby."""
        pixels = planes.flatten(2)
        lengths = patches.square().sum(-1, keepdim=True)
        distances = torch.baddbmm(lengths, patches, pixels, alpha=-2)  # Less the pixel's length.
        radius = self.priors()["patch-radius"]
        with torch.no_grad():
            steps = (torch.arange(planes.shape[-1], device=planes.device) + 0.5) * self.scale
            dx, dy = ((steps - places[..., None]) / NEARBY_PX).square().unbind(-2)
            away = (dy[..., None] + dx[..., None, :]).flatten(2)
            # A patch's number rides in the low bits of its cost: amin is far quicker than argmin.
            numbers = torch.arange(patches.shape[1], device=planes.device, dtype=torch.int32)
            tags = (numbers + (~used).int() * (1 << 30))[..., None].unbind(1)
            costs = (distances, torch.addcmul(distances, away, radius))
            ranks = [(16 * cost).clamp_(-1e6, 1e6).int().mul_(256) for cost in costs]
            best = [((rank + tag).amin(1) & 255).long() for rank in ranks for tag in tags]
            anywhere, nearby = torch.stack(best, 1).chunk(2, 1)
            extra = torch.cat([0 * anywhere, away.gather(1, nearby)], 1)
        nearest = distances.gather(1, torch.stack(best, 1)) + SquaredLength.apply(pixels)[:, None]
        likeness = 3 / (1 + nearest.relu() / radius + extra)
        return likeness * used.any(-1, keepdim=True).repeat(1, 2, 1)

    def forward(
        self, planes: Tensor, noise: Tensor, patches: Tensor, weights: Tensor, places: Tensor
    ) -> tuple[Tensor, Tensor]:
        """`patches` and `places` are by task and patch; `weights` by task, role and patch."""
        shape = (len(planes), -1, *planes.shape[2:])
        by_role = patches[:, None].expand(-1, weights.shape[1], -1, -1)
        ratios = self.mixture(planes.flatten(2), by_role, weights, noise)
        return ratios.view(shape), self.dictionary(planes, patches, places, weights > 0).view(shape)


def flank_weights(flanks: Tensor, weights: Tensor) -> Tensor:
    """Sorts the flanks, left ones first, into three roles: inside, outside and beside not-edges.

    The inside is the side that is rarer in the image.
    """
    (left, right), (edge, not_edge) = flanks.chunk(2, 1), weights.unbind(1)
    steps = ((left - right) * edge[..., None]).sum(2)
    forwards = (steps @ principal_axis(steps) > 0).float()
    one = torch.cat([edge * forwards, edge * (1 - forwards)], 1).flatten(1)
    other = torch.cat([edge * (1 - forwards), edge * forwards], 1).flatten(1)
    rows = flanks.flatten(1, 2)
    rarity = [mean_of(rows, side).square().sum(-1, keepdim=True) for side in (one, other)]
    is_rarer = rarity[0] > rarity[1]
    beside = torch.cat([not_edge, not_edge], 1).flatten(1)
    return torch.stack([one.where(is_rarer, other), other.where(is_rarer, one), beside], 1)


def detector_weights(heights: Tensor, totals: Tensor, extents: Tensor) -> Tensor:
    """By task, level and kind: about what Limn chooses, with some play so that it may differ."""
    edge, not_edge = heights.unbind(1)
    drawn, struck = totals[..., None, None].unbind(1)
    fit = (0.03 + edge).log() - 0.5 * squash(struck, 2) * (0.2 + not_edge).log()
    fit = fit - 0.2 * (extents + 0.5).log()
    weights = (3 * (drawn + 0.1) ** 0.25 * fit + 0.5 * torch.randn_like(fit)).exp()
    levels = torch.arange(fit.shape[1], device=fit.device)[:, None]
    weights = weights * weights.sum(2, keepdim=True) ** -0.3 * (-0.6 * levels).exp()
    return weights / weights.sum((1, 2), keepdim=True)


def drawn_marks(points: Tensor, weights: Tensor, side: int) -> Tensor:
    """A plane at half size for each kind of stroke."""
    middles = (points[:, :, 1:] + points[:, :, :-1]) / 2
    x, y = (torch.cat([points, middles], 2) / 2).long().clamp(0, side // 2 - 1).unbind(-1)
    shown = torch.cat([weights, weights[..., 1:] * weights[..., :-1]], 3).flatten(2)
    index = (y * (side // 2) + x).flatten(1)[:, None].expand_as(shown)
    planes = shown.new_zeros(len(points), 2, (side // 2) ** 2).scatter_add(2, index, shown)
    return (planes > 0).float().unflatten(2, (side // 2, side // 2))


@dataclass
class Features:
    """What the encoder makes of each task's image."""

    detectors: Tensor  # task, level, kind, y, x
    curves: Tensor  # Whitened, as are the regions.
    curve_noise: Tensor
    regions: Tensor
    region_noise: Tensor


class Learner(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.curves, self.regions = Matcher(2), Matcher(4)

    def priors(self) -> dict[str, float]:
        matchers = {"curve": self.curves, "region": self.regions}
        return {
            f"{descriptor}-{name}": value.item()
            for descriptor, matcher in matchers.items()
            for name, value in matcher.priors().items()
        }

    @staticmethod
    @torch.no_grad()
    def response(detectors: Tensor, strokes: Strokes) -> tuple[Tensor, Tensor]:
        """The weighted detectors, and their mean height under each kind of stroke."""
        weights = strokes.weights().flatten(2)
        under = sample(detectors.flatten(1, 2), strokes.points, detectors.shape[-1]).flatten(1, 2)
        heights = mean_of(under[:, None], weights).unflatten(2, detectors.shape[1:3])
        scales = 2 ** torch.arange(detectors.shape[1], device=detectors.device)[:, None]
        mix = detector_weights(heights, weights.sum(2), 67 * detectors.mean((3, 4)) / scales)
        response = mix.flatten(1)[:, None] @ detectors.flatten(1, 2).flatten(2)
        return response.unflatten(2, detectors.shape[3:]), (heights * mix[:, None]).sum((2, 3))

    def forward(
        self, features: Features, strokes: Strokes, is_here: Tensor, stages: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The decoder's cues, at half size and at a quarter.

        A stroke that is not `is_here` stands for one on another image. `stages` holds, for each
        task, whether the mixtures and the dictionary are used.
        """
        side, elsewhere = features.detectors.shape[-1], 1 - is_here[..., None]
        weights = strokes.weights().unflatten(3, (-1, POINTS_PER_PATCH)).sum(4)

        def by_patch(values: Tensor) -> Tensor:
            grouped = (
                part.unflatten(2, (-1, POINTS_PER_PATCH)) for part in (values, strokes.valid)
            )
            return mean_of(*grouped)

        def read(planes: Tensor, *courses: Tensor) -> tuple[Tensor, Tensor]:
            """The patches along the courses, and their places."""
            drift = 0.3 * planes.detach()[..., ::4, ::4].std((2, 3))[:, None, None]
            drift = drift * torch.randn_like(drift) * elsewhere
            patches = [by_patch(sample(planes, course, side)) + drift for course in courses]
            places = [by_patch(course) + ELSEWHERE_PX * elsewhere for course in courses]
            return torch.cat(patches, 1), torch.cat(places, 1).flatten(1, 2)

        flank = FLANK_PX * strokes.normals()
        on, places = read(features.curves, strokes.points)
        beside, flank_places = read(
            features.regions, strokes.points + flank, strokes.points - flank
        )
        roles = flank_weights(beside.detach(), weights)
        on, beside = on.flatten(1, 2), beside.flatten(1, 2)
        curve_cues = self.curves(
            features.curves, features.curve_noise, on, weights.flatten(2), places
        )
        region_cues = self.regions(
            features.regions, features.region_noise, beside, roles, flank_places
        )

        response, heights = self.response(features.detectors, strokes)
        totals = weights.sum((2, 3))
        means, sides = mean_of(on[:, None], weights.flatten(2)), mean_of(beside[:, None], roles)
        spread = mean_of((on - means[:, :1]).square(), weights[:, 0].flatten(1)).sum(-1)
        contrast = (means[:, 0] - means[:, 1]).square().sum(-1) * (totals[:, 1] > 0)
        separations = torch.stack(
            [(sides[:, 0] - sides[:, 1]).square().sum(-1), contrast, spread], 1
        )
        summary = torch.cat([squash(totals, 2), heights, squash(separations, 6)], 1)[
            ..., None, None
        ]

        used = stages[..., None, None, None].unbind(1)
        fine = [cues * use for cues, use in zip(curve_cues, used, strict=True)]
        fine.append(3 * functional.pixel_unshuffle(response, 2).sqrt())
        fine.append(2 * drawn_marks(strokes.points, strokes.weights() * is_here[:, None], side))
        fine.append(2 * summary[:, :4].expand(-1, -1, side // 2, side // 2))
        coarse = [cues * use for cues, use in zip(region_cues, used, strict=True)]
        coarse.append(2 * summary.expand(-1, -1, side // 4, side // 4))
        return torch.cat(fine, 1), torch.cat(coarse, 1)
