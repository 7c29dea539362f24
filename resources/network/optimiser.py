"""Muon for the inner convolutions, which it trains in far fewer steps, and AdamW for the rest."""

import torch
from torch import Tensor, nn

MOMENTUM = 0.95
WEIGHT_DECAY = 0.04


def orthogonalised(matrix: Tensor) -> Tensor:
    """By Newton and Schulz's iteration, with the coefficients of Muon's authors."""
    matrix = (matrix / (matrix.norm() + 1e-9)).bfloat16()
    for _ in range(5):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix


class Optimiser:
    def __init__(self, module: nn.Module) -> None:
        self.all = list(module.parameters())
        self.kernels = [p for p in self.all if p.ndim == 4 and p.shape[1] > 3 and p.shape[2] > 1]
        self.velocities = [torch.zeros_like(kernel) for kernel in self.kernels]
        self.rate = 0.0
        others = [p for p in self.all if all(p is not kernel for kernel in self.kernels)]
        self.adam = torch.optim.AdamW(others, self.rate, (0.9, 0.98), weight_decay=0.01)

    @torch.no_grad()
    def step(self) -> None:
        for weights in self.all:  # One ill-conditioned batch must not end the run.
            assert weights.grad is not None
            weights.grad.nan_to_num_(0, 0, 0)
        nn.utils.clip_grad_norm_(self.all, 1)
        self.adam.param_groups[0]["lr"] = self.rate
        self.adam.step()
        for kernel, velocity in zip(self.kernels, self.velocities, strict=True):
            assert kernel.grad is not None
            velocity.lerp_(kernel.grad, 1 - MOMENTUM)
            update = orthogonalised(kernel.grad.lerp(velocity, MOMENTUM).flatten(1))
            size = 0.2 * max(update.shape) ** 0.5  # That of AdamW's steps.
            kernel -= self.rate * (size * update.view(kernel.shape) + WEIGHT_DECAY * kernel)
