"""Trains the filter bank on drawn scenes and BSDS500's training split, and exports it as ONNX."""

import argparse
import time
from pathlib import Path

import cv2
import torch
from torch import Tensor, nn
from torch.nn import functional

from examples import Examples
from network import Bank, export
from scenes import UNKNOWN

EDGE_WEIGHT = 2.0  # Edges are rare; without this the faint ones are given up.
STEPS_PER_NEW_SCENE = 3
STEPS_PER_EXPORT = 1000


class Optimiser:
    """Muon for the inner convolutions, which it trains in far fewer steps; AdamW for the rest."""

    def __init__(self, bank: Bank) -> None:
        inner = nn.ModuleList([bank.down, bank.narrow, bank.up])
        self.kernels = [weights for weights in inner.parameters() if weights.ndim == 4]
        # Muon takes matrices. These share the kernels' memory, which is channels last.
        self.matrices = [self.as_matrix(kernel.detach()) for kernel in self.kernels]
        others = [p for p in bank.parameters() if all(p is not kernel for kernel in self.kernels)]
        self.parts = [
            torch.optim.Muon(self.matrices, 1, 0.04, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, 1, (0.9, 0.98), weight_decay=0),
        ]

    @staticmethod
    def as_matrix(kernel: Tensor) -> Tensor:
        return kernel.permute(0, 2, 3, 1).reshape(len(kernel), -1)

    def step(self, progress: float) -> None:
        for matrix, kernel in zip(self.matrices, self.kernels, strict=True):
            assert kernel.grad is not None
            matrix.grad = self.as_matrix(kernel.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = 4e-3 * min(0.02 + 100 * progress, 1, 1.3 * (1 - progress))
            part.step()


def loss_of(bank: Bank, images: Tensor, truth: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        logits = bank(images).float()
    known, crest = (truth != UNKNOWN).float(), truth.float() / (UNKNOWN - 1)
    weights = known * (1 + (EDGE_WEIGHT - 1) * crest)
    target = EDGE_WEIGHT * crest / (1 + (EDGE_WEIGHT - 1) * crest)
    return functional.binary_cross_entropy_with_logits(logits, target, weights)


def train(photos: Path, steps: int, output: Path) -> None:
    torch.manual_seed(0)
    examples = Examples(photos)
    bank = Bank().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = Optimiser(bank)
    start, total = time.monotonic(), 0.0
    for step in range(1, steps + 1):
        images, truth = (torch.from_numpy(a).permute(0, 3, 1, 2) for a in examples.batch())
        loss = loss_of(bank, images, truth)
        bank.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step(step / steps)
        total += loss.item()
        if step % STEPS_PER_NEW_SCENE == 0:
            examples.draw_another_scene()
        if step % STEPS_PER_EXPORT == 0 or step == steps:
            export(bank, output)
            minutes = (time.monotonic() - start) / 60
            print(
                f"step {step}, {minutes:.1f} min, loss {total / STEPS_PER_EXPORT:.4f}", flush=True
            )
            total = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="holds images/STEM.jpg and truth/STEM/K.png")
    parser.add_argument("--steps", type=int, default=44_000)
    parser.add_argument("--output", type=Path, default=Path(__file__).with_name("bank.onnx"))
    options = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    train(options.photos, options.steps, options.output)


if __name__ == "__main__":
    main()
