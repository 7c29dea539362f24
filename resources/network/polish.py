"""Makes the detectors answer alike however an image lies, and exports the networks again.

Training in episodes leaves their crests a few tenths of a pixel to one side, and drawn to the grid
of half size. Here they learn the mean of their own answers to an image, to its half turn, and to
both moved by a pixel, while all other outputs are held.
"""

import argparse
import copy
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader

from episodes import Episodes
from network import export
from train import Trainee

CROPS, SIDE, POOL = 2, 64, 300
RATE = 6e-4
HOLD = 0.3  # The weight of the other outputs' squared change, beside their variance.


def answers(trainee: Trainee, image: Tensor) -> tuple[Tensor, list[Tensor]]:
    fine, coarse = trainee.encode(image)
    others = [planes.float() for planes in (*fine[1:], *coarse)]
    return functional.pixel_shuffle(fine[0].float(), 2), others


def crop_of(pool: list[Tensor]) -> Tensor:
    image = pool[int(torch.randint(len(pool), ()))]
    x, y = torch.randint(image.shape[-1] - SIDE, (2,)).tolist()
    crop = image[:, y : y + SIDE + 1, x : x + SIDE + 1].rot90(int(torch.randint(4, ())), (1, 2))
    if torch.rand(()) < 0.5:  # As Limn stretches a small image.
        crop = (crop - crop.min()) / (crop.max() - crop.min() + 1e-3)
    return crop


def views_of(crops: Tensor) -> Tensor:
    moved = torch.cat([crops[..., :-1, :-1], crops[..., 1:, 1:]])
    return torch.cat([moved, moved.flip(2, 3)])


def consensus(planes: Tensor) -> Tensor:
    """Each of those views' planes, as the mean over all four."""
    upright, turned = planes.chunk(2)
    first, second = ((upright + turned.flip(2, 3)) / 2).chunk(2)
    whole = functional.pad(first, (0, 1, 0, 1), "replicate")
    return views_of(whole + functional.pad(second, (1, 0, 1, 0), "replicate")) / 2


def polish(trainee: Trainee, photos: Path, steps: int) -> None:
    episodes = iter(DataLoader(Episodes(photos, seed=1), None))
    pool = [next(episodes)[0][:3] / 255 for _ in range(POOL)]
    teacher = copy.deepcopy(trainee.eval())
    optimiser = torch.optim.Adam(trainee.encoder.parameters(), betas=(0.9, 0.98))
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / 30, 1 - step / steps)
        image = views_of(torch.stack([crop_of(pool) for _ in range(CROPS)]))
        with torch.no_grad():
            taught, held = answers(teacher, image)
            mean = consensus(taught.sigmoid())
        logits, others = answers(trainee, image)
        changes = [functional.mse_loss(a, b) / b.var() for a, b in zip(others, held, strict=True)]
        loss = 60 * functional.mse_loss(logits.sigmoid(), mean) + HOLD * torch.stack(changes).mean()
        loss = loss + functional.binary_cross_entropy_with_logits(logits, mean)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="holds images/STEM.jpg and truth/STEM/K.png")
    parser.add_argument("--steps", type=int, default=1800)
    parser.add_argument("--folder", type=Path, default=Path(__file__).parent, help="of weights.pt")
    options = parser.parse_args()
    torch.manual_seed(0)
    trainee = Trainee().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    trainee.load_state_dict(torch.load(options.folder / "weights.pt"))
    polish(trainee, options.photos, options.steps)
    export(trainee.encoder, trainee.decoder, trainee.learner.priors(), options.folder)


if __name__ == "__main__":
    main()
