"""Building blocks of the networks. All of them have fast int8 kernels in ONNX Runtime."""

from torch import Tensor, nn

Pair = int | tuple[int, int]


def _pair(value: Pair) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else value


def convolution(
    inputs: int, outputs: int, kernel: Pair = 3, stride: Pair = 1, dilation: Pair = 1
) -> nn.Sequential:
    """Return a padded convolution with batch normalisation and a ReLU."""
    (rows, columns), (down, across) = _pair(kernel), _pair(dilation)
    padding = (down * (rows - 1) // 2, across * (columns - 1) // 2)
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Residual(nn.Module):
    """A convolution whose output is added to its input."""

    def __init__(self, channels: int, kernel: Pair = 3, dilation: Pair = 1) -> None:
        super().__init__()
        self.branch = convolution(channels, channels, kernel, dilation=dilation)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.branch(x)
