"""The two networks. This is their only definition: Limn runs the exported ONNX graphs.

The encoder sees each image once, and gives detectors and descriptors. The decoder runs after each
stroke, and turns what the mixtures and the dictionary make of the descriptors into edge evidence.
"""

import copy
import hashlib
import io
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

KINDS = ("object", "step", "wall", "dark-line", "bright-line")
FORMS = ("lines", "cells", "outlines", "photograph")
MARGIN = 2  # The encoder's input is this much larger than the image on every side.
STRIDE = 16  # The image's sides must be multiples of this.
DESCRIPTOR = 20  # Planes of the curve descriptor, and of the region descriptor.
GUIDE = 16  # Planes that go from the encoder straight to the decoder, at each of its two sizes.
CUES = 16  # Planes that the marks give the decoder, likewise.


def enlarge(planes: Tensor, factor: int) -> Tensor:
    # Automatic precision would make this the slowest layer.
    with torch.autocast(planes.device.type, enabled=False):
        return functional.interpolate(planes, scale_factor=factor, mode="bilinear")


def layer(inputs: int, outputs: int, size: int = 3) -> nn.Sequential:
    # An even kernel halves the grid and keeps it centred, so edges come out with no offset.
    convolution = nn.Conv2d(inputs, outputs, size, 2 - size % 2, min(size // 2, 1), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def halving(inputs: int, outputs: int, layers: int) -> nn.Sequential:
    rest = (layer(outputs, outputs) for _ in range(layers))
    return nn.Sequential(layer(inputs, outputs, 4), *rest)


class Rise(nn.Module):
    """One step up a U-Net."""

    def __init__(self, coarse: int, fine: int, outputs: int) -> None:
        super().__init__()
        self.narrow, self.merge = nn.Conv2d(coarse, fine, 1), layer(fine, outputs)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.merge(fine + enlarge(self.narrow(coarse), 2))


class ZeroSum(nn.Module):
    def forward(self, filters: Tensor) -> Tensor:
        return filters - filters.mean((2, 3), keepdim=True)


class Mean(nn.Module):
    def forward(self, weights: Tensor) -> Tensor:
        return weights.abs() / weights.shape[1]


class Exponential(nn.Module):
    def forward(self, logarithms: Tensor) -> Tensor:
        return logarithms.exp()


class Retina(nn.Module):
    """Filters blind to brightness, divided by their own energy nearby: faint edges count too."""

    def __init__(self, planes: int) -> None:
        super().__init__()
        size = 2 * MARGIN + 2
        grey = torch.randn(planes, 1, size, size)
        filters = grey + 0.5 * torch.randn(planes, 3, size, size)
        self.filters = nn.Parameter(0.1 * functional.avg_pool2d(filters, 3, 1, 1))
        self.pooling = nn.Parameter(torch.ones(planes, planes, 1, 1))
        self.floor = nn.Parameter(torch.linspace(-5, 0, planes))
        for name, rule in (("filters", ZeroSum()), ("pooling", Mean()), ("floor", Exponential())):
            parametrize.register_parametrization(self, name, rule)

    def freeze(self) -> None:
        """Makes the weights plain constants."""
        for name in ("filters", "pooling", "floor"):
            parametrize.remove_parametrizations(self, name)

    def forward(self, image: Tensor) -> Tensor:
        # Full precision, since the faintest edges are one grey level deep.
        with torch.autocast(image.device.type, enabled=False):
            responses = functional.conv2d(image, self.filters, stride=2)
        if torch.is_autocast_enabled(image.device.type):
            responses = responses.bfloat16()
        responses = functional.relu(responses)
        energy = functional.avg_pool2d(responses, 8)
        energy = functional.avg_pool2d(energy, 3, 1, 1, count_include_pad=False)
        return responses / enlarge(functional.conv2d(energy, self.pooling, self.floor), 8)


class Encoder(nn.Module):
    """A U-Net from RGB in 0..1 to planes at half size and at a quarter."""

    FINE = (4 * len(KINDS), DESCRIPTOR, GUIDE)  # Each kind's logits hold 2 x 2 pixels.
    COARSE = (len(FORMS), DESCRIPTOR, GUIDE)

    def __init__(self) -> None:
        super().__init__()
        self.contrast = nn.Sequential(Retina(32), layer(32, 32))
        # The retina cannot tell a dark nucleus from a bright gap of the same shape.
        self.colour = nn.Sequential(
            nn.Conv2d(3, 32, 2 * MARGIN + 2, 2, bias=False), nn.BatchNorm2d(32), nn.ReLU()
        )
        self.down = nn.ModuleList([halving(32, 48, 1), halving(48, 64, 1), halving(64, 96, 2)])
        self.up = nn.ModuleList([Rise(96, 64, 64), Rise(64, 48, 48), Rise(48, 32, 32)])
        self.fine = nn.Conv2d(32, sum(self.FINE), 1)
        self.fine_context = nn.Conv2d(48, sum(self.FINE), 1, bias=False)
        self.coarse = nn.Conv2d(48, sum(self.COARSE), 1)
        assert self.fine.bias is not None
        nn.init.constant_(self.fine.bias[: self.FINE[0]], -3)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        skipped = [self.contrast(image) + self.colour(image)]
        for stage in self.down:
            skipped.append(stage(skipped[-1]))
        risen = [skipped.pop()]
        for stage in self.up:
            risen.append(stage(risen[-1], skipped.pop()))
        quarter, half = risen[-2:]
        return self.fine(half) + enlarge(self.fine_context(quarter), 2), self.coarse(quarter)


class Decoder(nn.Module):
    """A small U-Net from cues and guides, at half size and a quarter, to logits of 2 x 2 pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(CUES + GUIDE, 32, 1), layer(32, 16, 1))
        self.coarse = nn.Sequential(layer(CUES + GUIDE, 48, 1), layer(48, 32, 1))
        self.down = nn.ModuleList([halving(16, 32, 0), halving(32, 32, 1), halving(32, 48, 1)])
        self.up = nn.ModuleList([Rise(48, 32, 32), Rise(32, 32, 32), Rise(32, 16, 16)])
        self.head = nn.Conv2d(16, 4, 1)
        self.direct = nn.Conv2d(CUES + GUIDE, 4, 1, bias=False)  # Keeps the detectors' precision.
        assert self.head.bias is not None
        nn.init.constant_(self.head.bias, -4)

    def forward(self, fine: Tensor, coarse: Tensor) -> Tensor:
        skipped = [self.fine(fine)]
        skipped.append(self.down[0](skipped[0]) + self.coarse(coarse))
        for stage in self.down[1:]:
            skipped.append(stage(skipped[-1]))
        planes = skipped.pop()
        for stage in self.up:
            planes = stage(planes, skipped.pop())
        return self.head(planes) + self.direct(fine)


def write(module: nn.Module, inputs: list[Tensor], facts: dict[str, str], path: Path) -> None:
    names = [f"input{k}" for k in range(len(inputs))]
    graph = io.BytesIO()
    torch.onnx.export(
        module.cpu().eval(),
        tuple(inputs),
        graph,  # type: ignore[arg-type]
        input_names=names,
        dynamic_axes={name: {2: f"{name}_height", 3: f"{name}_width"} for name in names},
        opset_version=11,
        dynamo=False,
    )
    model = onnx.load_from_string(graph.getvalue())
    onnx.helper.set_model_props(model, facts)
    onnx.save(model, path)


def export(encoder: Encoder, decoder: Decoder, priors: dict[str, float], folder: Path) -> None:
    """Writes both graphs, with what a runner must know about them as metadata."""
    frozen = Encoder()
    frozen.load_state_dict(encoder.state_dict())
    frozen.contrast[0].freeze()
    side = 4 * STRIDE
    facts = {"kinds": ",".join(KINDS), "margin": str(MARGIN), "stride": str(STRIDE)}
    weights = b"".join(p.detach().numpy().tobytes() for p in frozen.parameters())
    facts["identity"] = hashlib.sha256(weights).hexdigest()[:16]
    image = torch.zeros(1, 3, side + 2 * MARGIN, side + 2 * MARGIN)
    write(frozen, [image], facts, folder / "encoder.onnx")
    cues = [torch.zeros(1, CUES + GUIDE, side // k, side // k) for k in (2, 4)]
    facts = {name: f"{value:.5f}" for name, value in priors.items()}
    write(copy.deepcopy(decoder), cues, facts, folder / "decoder.onnx")
