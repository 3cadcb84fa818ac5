"""The network that locates characters and describes each as a vector."""

from torch import Tensor, nn

from core.script.printed import ALPHABET
from training.layers import Residual, convolution

WIDTH = 224
VECTOR = 128


class LineNetwork(nn.Module):
    """Convolutions over the strip, then along it. `head` serves training; reading uses an SVM."""

    def __init__(self, width: int = WIDTH) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            convolution(1, 32, 6, 2),
            convolution(32, 64, 3, 2),
            convolution(64, 64),
            convolution(64, 96, 3, (2, 1)),
            nn.Conv2d(96, width, (4, 1), bias=False),
            nn.BatchNorm2d(width),
            nn.ReLU(inplace=True),
        )
        self.context = nn.Sequential(*(Residual(width, (1, 3), (1, d)) for d in (1, 2, 1, 4, 1)))
        self.describe = nn.Sequential(
            nn.Conv2d(width, VECTOR, 1, bias=False), nn.BatchNorm2d(VECTOR)
        )
        self.head = nn.Conv2d(VECTOR, len(ALPHABET), 1)

    def forward(self, strips: Tensor) -> Tensor:
        """Return vectors (lines, VECTOR, 1, frames) for strips (lines, 1, 32, width) from 0 to 1."""
        return self.describe(self.context(self.shapes(strips)))
