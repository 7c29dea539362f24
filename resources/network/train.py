"""Trains both networks in episodes of simulated annotation, and exports them as ONNX.

An episode is an image with a few tasks. It comes round several times, each time with the strokes
that the simulated annotator added on the errors of the time before.
"""

import argparse
import os
import time
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader

from annotator import add_stroke
from canvas import UNKNOWN
from episodes import CROP, TASKS, Episodes
from learner import POINTS, Features, Learner, Strokes, mean_of, sample, whiten
from network import KINDS, MARGIN, Decoder, Encoder, enlarge, export
from optimiser import Optimiser

VISITS = 8  # Of each episode.
MOST_STROKES = 10
BATCHES = 32  # Visited in turn, so that the networks do not remember an image from its last visit.
EDGE_WEIGHT = 2.0  # Edges are rare; without this the faint ones are given up.
CHANNEL_SCALE = 12  # Of the channels that only the descriptors see.
STEPS_PER_REPORT = 250


def ridge_loss(logits: Tensor, crest: Tensor, known: Tensor | float = 1) -> Tensor:
    weights = 1 + (EDGE_WEIGHT - 1) * crest
    losses = functional.binary_cross_entropy_with_logits(
        logits, EDGE_WEIGHT * crest / weights, reduction="none"
    )
    return (losses * weights * known).mean()


def chance(probability: Tensor | float, like: Tensor) -> Tensor:
    return (torch.rand_like(like) < probability).float()


def ink_of(image: Tensor) -> Tensor:
    """The hue of thin things against their surroundings, as engine/features/bank.cpp has it."""
    red, green, blue = image.unbind(1)
    hue = torch.stack([1.4 * (red - green), 0.8 * (red + green) - 1.6 * blue], 1)
    return hue - functional.avg_pool2d(hue, 9, 1, 4, count_include_pad=False)


def split_channels(pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The image for the encoder, two further channels, and the detectors' truth.

    Some images keep their colour, and a few all their content, in the further channels alone. That
    teaches the decoder to follow curves which only the mixtures and the dictionary can see.
    """
    image, kinds = pixels[:, :3] / 255, pixels[:, 3 : 3 + len(KINDS)]
    grey = image.mean(1, keepdim=True)
    luck = torch.rand_like(grey[..., :1, :1])
    is_hidden, is_grey = luck < 0.025, luck > 0.93
    further = image[:, :2].where(
        is_hidden, (2 * (image - grey)[:, :2]).where(is_grey, ink_of(image))
    )
    image = image.roll(1, 0).where(is_hidden, grey.where(is_grey, image))
    return image, CHANNEL_SCALE * further, kinds.roll(1, 0).where(is_hidden, kinds)


class Trainee(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.learner, self.decoder = Encoder(), Learner(), Decoder()

    def encode(self, image: Tensor) -> tuple[tuple[Tensor, ...], tuple[Tensor, ...]]:
        padded = functional.pad(image, (MARGIN,) * 4, "replicate")
        with torch.autocast(image.device.type, torch.bfloat16, cache_enabled=False):
            fine, coarse = self.encoder(padded.contiguous(memory_format=torch.channels_last))
        return fine.split(Encoder.FINE, 1), coarse.split(Encoder.COARSE, 1)

    @torch.no_grad()
    def detectors(self, image: Tensor, finest: Tensor) -> Tensor:
        levels = [finest.sigmoid()]
        self.encoder.eval()
        for scale in (2, 4):
            logits = self.encode(functional.avg_pool2d(image, scale))[0][0].float()
            levels.append(enlarge(functional.pixel_shuffle(logits, 2).sigmoid(), scale))
        self.encoder.train(self.training)
        return torch.stack(levels, 1)

    def forward(
        self, image: Tensor, further: Tensor, strokes: Strokes, is_here: Tensor, stages: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of each image's detectors, and of each task's edges and form."""

        def for_tasks(values: Tensor) -> Tensor:
            return values[:, None].expand(-1, TASKS, *values.shape[1:]).flatten(0, 1)

        (kinds, curves, fine_guide), (forms, regions, coarse_guide) = self.encode(image)
        kinds = functional.pixel_shuffle(kinds.float(), 2)
        detectors = self.detectors(image, kinds)
        # A curve is compared with the image's other curves, and a region with all of the image.
        edges = functional.avg_pool2d(detectors[:, 0].amax(1), 2) + 0.02
        curves = torch.cat([curves.float(), functional.avg_pool2d(further, 2)], 1).contiguous()
        regions = torch.cat([regions.float(), functional.avg_pool2d(further, 4)], 1).contiguous()
        whitened = (*whiten(curves, edges), *whiten(regions, torch.ones_like(regions[:, 0])))
        features = Features(*map(for_tasks, (detectors, *whitened)))
        cues = self.learner(features, strokes, is_here, stages)
        inputs = (
            torch.cat([own.nan_to_num().bfloat16(), for_tasks(guide)], 1)
            for own, guide in zip(cues, (fine_guide, coarse_guide), strict=True)
        )
        with torch.autocast(image.device.type, torch.bfloat16, cache_enabled=False):
            logits = self.decoder(
                *(x.contiguous(memory_format=torch.channels_last) for x in inputs)
            )
        under = sample(for_tasks(forms.float()), strokes.points, image.shape[-1]).flatten(1, 2)
        form = mean_of(under, strokes.weights()[:, 0].flatten(1))
        return kinds, functional.pixel_shuffle(logits.float(), 2), form


class Batch:
    """Episodes, and the strokes of their tasks so far."""

    def __init__(self, size: int, device: str) -> None:
        planes = 3 + len(KINDS) + TASKS
        self.pixels = torch.zeros(size, planes, CROP, CROP, dtype=torch.uint8, device=device)
        self.forms = torch.zeros(size, TASKS, dtype=torch.long, device=device)
        self.points = torch.zeros(size, TASKS, MOST_STROKES, POINTS, 2, device=device)
        self.valid = torch.zeros(size, TASKS, MOST_STROKES, POINTS, device=device)
        self.is_edge = torch.zeros(size, TASKS, MOST_STROKES, 1, device=device)

    def strokes(self) -> Strokes:
        return Strokes(*(part.flatten(0, 1) for part in (self.points, self.valid, self.is_edge)))

    def keep(self, strokes: Strokes) -> None:
        for own, new in zip(vars(self.strokes()).values(), vars(strokes).values(), strict=True):
            own.copy_(new)

    def copy(self, other: "Batch") -> None:
        for own, new in zip(vars(self).values(), vars(other).values(), strict=True):
            own.copy_(new)

    def renew(self, visit: int, pixels: Tensor, forms: Tensor) -> None:
        oldest = slice(visit % VISITS, None, VISITS)
        self.pixels[oldest] = pixels.to(self.pixels.device)
        self.forms[oldest] = forms.to(self.forms.device)
        self.valid[oldest] = 0


def visit(trainee: Trainee, optimiser: Optimiser, batch: Batch, totals: Tensor) -> None:
    """One step of training, and the next strokes. Adds the losses to `totals`."""
    pixels = batch.pixels.float()
    image, further, kind_truth = split_channels(pixels)
    truth = pixels[:, -TASKS:].flatten(0, 1)[:, None] / (UNKNOWN - 1)
    strokes = batch.strokes()
    strokes = add_stroke(strokes, 0 * truth, truth, strokes.valid.sum((1, 2)) == 0)

    each = truth[:, 0, :1, :1]
    elsewhere = chance(0.35, each) * (0.6 + 0.8 * torch.rand_like(each))
    is_here = 1 - chance(elsewhere, strokes.is_edge)
    # Now and then a stage is left out, so that its worth can be measured fairly.
    stages = 1 - chance(0.04, truth[:, 0, 0, :2])
    kinds, logits, forms = trainee(image, further, strokes, is_here, stages)
    found = logits.sigmoid()
    # Dice's loss gives a task with few edges the same say as one with many.
    overlap = (found * truth).sum((1, 2, 3)) / ((found**2 + truth**2).sum((1, 2, 3)) + 10)
    losses = torch.stack(
        [
            3 * ridge_loss(kinds, kind_truth / (UNKNOWN - 1), kind_truth != UNKNOWN),
            ridge_loss(logits, truth),
            0.25 * (1 - 2 * overlap.mean()),
            0.03 * functional.cross_entropy(forms, batch.forms.flatten()),
        ]
    )
    trainee.zero_grad()
    torch.autograd.backward(losses.sum())
    optimiser.step()
    totals += losses.detach()

    count = (strokes.valid.amax(2) > 0).sum(1)
    for least in (0, 6):
        strokes = add_stroke(strokes, found.detach(), truth, count >= least)
    batch.keep(strokes)


def train(trainee: Trainee, options: argparse.Namespace, device: str) -> None:
    deadline = time.monotonic() + 60 * options.minutes
    loader = DataLoader(
        Episodes(options.photos, options.seed),
        options.batch // VISITS,
        num_workers=options.workers,
        prefetch_factor=8,
    )
    fresh = iter(loader)
    batches = [Batch(options.batch, device) for _ in range(BATCHES)]
    for part in range(VISITS):
        batches[0].renew(part, *next(fresh))
    for batch in batches[1:]:
        batch.copy(batches[0])
    optimiser, totals = Optimiser(trainee), torch.zeros(4, device=device)
    start, step = time.monotonic(), 0
    while (progress := (time.monotonic() - start) / (deadline - start)) < 1:
        batch = batches[step % BATCHES]
        batch.renew(step // BATCHES, *next(fresh))
        optimiser.rate = options.rate * min(0.02 + step / 60, 1, 1.6 * (1 - progress))
        visit(trainee, optimiser, batch, totals)
        step += 1
        if step % STEPS_PER_REPORT == 0:
            losses = " ".join(f"{loss / STEPS_PER_REPORT:.4f}" for loss in totals.tolist())
            print(f"step {step}, {progress:.0%}, losses {losses}", flush=True)
            totals.zero_()
            torch.save(trainee.state_dict(), options.output / "weights.pt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="holds images/STEM.jpg and truth/STEM/K.png")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--batch", type=int, default=8, help=f"a multiple of {VISITS}")
    parser.add_argument("--rate", type=float, default=2.5e-3)
    parser.add_argument("--workers", type=int, default=1, help="processes that draw scenes")
    parser.add_argument("--seed", type=int, default=0, help="give a resumed run a new one")
    parser.add_argument("--resume", type=Path, help="the weights.pt of an earlier run")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_num_threads(max((os.cpu_count() or 1) - options.workers, 1))
    torch.backends.cudnn.benchmark = True
    device = "cuda" if torch.cuda.is_available() else "cpu"
    trainee = Trainee()
    if options.resume:
        trainee.load_state_dict(torch.load(options.resume, map_location="cpu"))
    trainee.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    train(trainee, options, device)
    torch.save(trainee.state_dict(), options.output / "weights.pt")
    export(trainee.encoder, trainee.decoder, trainee.learner.priors(), options.output)


if __name__ == "__main__":
    main()
