"""The U-shaped network behind core.segment.maps."""

from torch import Tensor, nn
from torch.nn.functional import interpolate

from training.layers import Residual, convolution

# Four phases of the band, then the other maps in the order of core.segment.maps.Maps.
PLANES = 11


class PageNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(convolution(1, 16, 4, 2), convolution(16, 32, 3, 2), Residual(32)),
                nn.Sequential(convolution(32, 64, 3, 2), Residual(64)),
                nn.Sequential(convolution(64, 64, 3, 2), Residual(64), Residual(64, 3, 2)),
                nn.Sequential(
                    convolution(64, 64, 3, 2), Residual(64), Residual(64, 3, 2), Residual(64, 3, 3)
                ),
            ]
        )
        self.up = nn.ModuleList([Residual(64), convolution(64, 32), convolution(32, 32)])
        self.head = nn.Conv2d(32, PLANES, 1)

    def forward(self, ink: Tensor) -> Tensor:
        """Return logits at a quarter of the size, for an image from 0 (white) to 1 (black)."""
        x, skips = ink, []
        for stage in self.down:
            skips.append(x := stage(x))
        for stage, skip in zip(self.up, skips[-2::-1], strict=True):
            x = stage(skip + interpolate(x, scale_factor=2.0))
        return self.head(x)
