"""The filter bank's network. This is its only definition: Limn runs the exported ONNX graph."""

import io
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import parametrize

KINDS = ("object", "step", "wall", "dark-line", "bright-line")
MARGIN = 2  # The output is this much smaller than the input on every side.
STRIDE = 16  # The output's sides must be multiples of this.


def enlarge(planes: Tensor, factor: int) -> Tensor:
    return functional.interpolate(planes, scale_factor=factor, mode="bilinear")


def layer(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    # An even kernel keeps a halved grid centred, so edges come out with no offset.
    size = 3 if stride == 1 else 4
    convolution = nn.Conv2d(inputs, outputs, size, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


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
        with torch.autocast("cpu", enabled=False):
            responses = functional.conv2d(image, self.filters, stride=2)
        if torch.is_autocast_enabled("cpu"):
            responses = responses.bfloat16()
        responses = functional.relu(responses)
        energy = functional.avg_pool2d(responses, 8)
        energy = functional.avg_pool2d(energy, 3, 1, 1, count_include_pad=False)
        return responses / enlarge(functional.conv2d(energy, self.pooling, self.floor), 8)


class Bank(nn.Module):
    """A U-Net from RGB in 0..1 to one logit per kind of edge, working at half size and below."""

    def __init__(self) -> None:
        super().__init__()
        self.retina = Retina(32)
        self.down = nn.ModuleList(
            [
                layer(32, 32),
                nn.Sequential(layer(32, 48, 2), layer(48, 48)),
                nn.Sequential(layer(48, 64, 2), layer(64, 64)),
                nn.Sequential(layer(64, 96, 2), layer(96, 96), layer(96, 96)),
            ]
        )
        self.narrow = nn.ModuleList(nn.Conv2d(a, b, 1) for a, b in ((96, 64), (64, 48), (48, 32)))
        self.up = nn.ModuleList(layer(planes, planes) for planes in (64, 48, 32))
        self.heads = nn.Conv2d(32, 4 * len(KINDS), 1)
        assert self.heads.bias is not None
        nn.init.constant_(self.heads.bias, -3)

    def forward(self, image: Tensor) -> Tensor:
        planes = self.retina(image)
        skipped = []
        for stage in self.down:
            planes = stage(planes)
            skipped.append(planes)
        for narrow, stage, skip in zip(self.narrow, self.up, skipped[-2::-1], strict=True):
            planes = stage(skip + enlarge(narrow(planes), 2))
        return functional.pixel_shuffle(self.heads(planes), 2)


def export(bank: Bank, path: Path) -> None:
    """Writes the graph, with what a runner must know about it as metadata."""
    side = 4 * STRIDE + 2 * MARGIN
    frozen = Bank().eval()
    frozen.load_state_dict(bank.state_dict())
    frozen.retina.freeze()
    graph = io.BytesIO()
    torch.onnx.export(
        frozen,
        (torch.zeros(1, 3, side, side),),
        graph,  # type: ignore[arg-type]
        input_names=["image"],
        output_names=["logits"],
        dynamic_axes={"image": {2: "height", 3: "width"}},
        opset_version=11,
        dynamo=False,
    )
    model = onnx.load_from_string(graph.getvalue())
    facts = {"kinds": ",".join(KINDS), "margin": str(MARGIN), "stride": str(STRIDE)}
    onnx.helper.set_model_props(model, facts)
    onnx.save(model, path)
