"""The layers that PyTorch gives to cuDNN have the CPU's results and gradients."""

import copy
from typing import Any, Callable

import pytest
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils import rnn


class Apply(nn.Module):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], *layers: Any) -> None:
        super().__init__()
        self.function, self.layers = function, nn.ModuleList(layers)

    def forward(self, x: Any) -> Any:
        return self.function(x, *self.layers)


def recur(x: Any, layer: Any) -> Any:
    outputs, last = layer(x)
    return torch.cat([each.flatten() for each in [outputs, *last]])


def recur_packed(x: Any, layer: Any) -> Any:
    return layer(rnn.pack_padded_sequence(x, [2, 5, 4], enforce_sorted=False))[0].data


def sample(x: Any) -> Any:
    return functional.grid_sample(x, x.permute(0, 2, 3, 1)[..., :2].sin() * 1.2, align_corners=True)


def grid(x: Any) -> Any:
    if x.is_cuda:
        return torch.cudnn_affine_grid_generator(x, 4, 1, 3, 5)
    return functional.affine_grid(x, [4, 1, 3, 5], align_corners=True)


def ctc(x: Any) -> Any:
    labels = torch.tensor([1, 2, 2, 3, 1], dtype=torch.int32)
    return functional.ctc_loss(x.log_softmax(2), labels, [9, 9], [3, 2], reduction="none")


IMAGES, STEPS = (3, 4, 9, 8), (5, 3, 4)
LAYERS: dict[str, tuple[Callable[[], Any], tuple[int, ...]]] = {
    "conv1d": (lambda: nn.Conv1d(3, 5, 3), STEPS),
    "conv2d": (lambda: nn.Conv2d(4, 6, 3, stride=2, padding=1, groups=2), IMAGES),
    "conv3d": (lambda: nn.Conv3d(4, 2, 2, dilation=2), (*IMAGES, 3)),
    "transposed": (lambda: nn.ConvTranspose2d(4, 3, 3, stride=2, output_padding=1), IMAGES),
    "batch_norm": (lambda: nn.BatchNorm2d(4), IMAGES),
    "batch_norm_flat": (lambda: nn.BatchNorm1d(7), (6, 7)),
    "batch_norm_frozen": (lambda: nn.BatchNorm2d(4).eval(), IMAGES),
    "rnn": (lambda: Apply(recur, nn.RNN(4, 6, nonlinearity="relu", bias=False)), STEPS),
    "gru": (lambda: Apply(recur, nn.GRU(4, 6, 2, batch_first=True)), STEPS),
    "lstm": (lambda: Apply(recur, nn.LSTM(4, 6, 2, bidirectional=True, proj_size=3)), STEPS),
    "packed": (lambda: Apply(recur_packed, nn.LSTM(4, 6, bidirectional=True)), STEPS),
    "sampler": (lambda: Apply(sample), IMAGES),
    "grid": (lambda: Apply(grid), (4, 2, 3)),
    "ctc": (lambda: Apply(ctc), (9, 2, 4)),
}


def results(layer: Any, x: Any) -> list[Any]:
    x = x.clone().requires_grad_()
    y = layer(x)
    y.sin().sum().backward()
    found = [y, x.grad, *(each.grad for each in layer.parameters()), *layer.buffers()]
    return [each.detach().cpu() for each in found]


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("name", LAYERS)
def test_layer(name: str, dtype: Any) -> None:
    torch.manual_seed(1)
    assert torch.backends.cudnn.enabled
    layer, x = LAYERS[name][0]().to(dtype), torch.randn(LAYERS[name][1], dtype=dtype)
    limits = {"rtol": 1e-4, "atol": 1e-4} if dtype == torch.float32 else {}
    torch.testing.assert_close(results(copy.deepcopy(layer).cuda(), x.cuda()), results(layer, x),
                               **limits)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_channels_last_and_fused(dtype: Any) -> None:
    x, weights, bias = [torch.randint(-3, 4, each).float() for each in (IMAGES, (8, 4, 3, 3), (8,))]
    placed = [each.to("cuda", dtype, memory_format=torch.channels_last) for each in (x, weights)]
    with torch.backends.cudnn.flags(enabled=True, benchmark=True):
        fused = torch.cudnn_convolution_relu(*placed, bias.to("cuda", dtype), *[[1, 1]] * 3, 1)
    assert fused.tolist() == functional.conv2d(x, weights, bias, padding=1).relu().tolist()


def test_dropout_between_layers() -> None:
    """Each run drops others, and its gradient is that of its own choice."""
    layer = nn.RNN(4, 16, 2, nonlinearity="relu", bias=False, dropout=0.5).cuda()
    x = torch.randn(STEPS, device="cuda", requires_grad=True)
    first, second = layer(x)[0].sum(), layer(x)[0].sum()
    first.backward()
    assert first != second
    torch.testing.assert_close((x.grad * x).sum(), first, rtol=1e-4, atol=1e-4)


def test_training() -> None:
    torch.manual_seed(2)
    on_cpu = nn.Sequential(nn.Conv2d(1, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.MaxPool2d(2),
                           nn.Conv2d(8, 8, 3), nn.ReLU(), nn.Flatten(), nn.Linear(72, 4))
    images, labels = torch.randn(16, 1, 12, 12), torch.arange(16) % 4
    losses: dict[str, list[float]] = {"cpu": [], "cuda": []}
    for device, seen in losses.items():
        model = copy.deepcopy(on_cpu).to(device)
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.5)
        for _ in range(10):
            optimizer.zero_grad()
            loss = functional.cross_entropy(model(images.to(device)), labels.to(device))
            loss.backward()
            optimizer.step()
            seen.append(loss.item())
    assert losses["cuda"] == pytest.approx(losses["cpu"], rel=1e-4)
    assert losses["cuda"][-1] < losses["cuda"][0] / 2
