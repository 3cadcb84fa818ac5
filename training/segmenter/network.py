"""The U-shaped network behind core.segment.maps."""

from dataclasses import fields

from torch import Tensor, nn
from torch.nn.functional import interpolate

from core.segment.maps import Maps
from training.layers import Residual, convolution

# The output has four phases of the band, and then these maps.
PLANES = [field.name for field in fields(Maps)][1:]
# The size map is a level from 0 to 1: its output times the slope, plus the offset.
SIZE_SLOPE, SIZE_OFFSET = 0.25, 0.3


class PageNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(convolution(8, 16), convolution(16, 32, 3, 2), Residual(32)),
                nn.Sequential(convolution(32, 64, 3, 2), Residual(64)),
                nn.Sequential(convolution(64, 64, 3, 2), Residual(64), Residual(64, 3, 2)),
                nn.Sequential(
                    convolution(64, 64, 3, 2), *(Residual(64, 3, d) for d in (1, 2, 3, 1))
                ),
            ]
        )
        self.up = nn.ModuleList([Residual(64), convolution(64, 32), convolution(32, 32)])
        # Mixes the widest context with the detail of the next finer level once more.
        self.context = Residual(64, 3, 2)
        self.head = nn.Conv2d(32, 4 + len(PLANES), 1)

    def forward(self, cells: Tensor) -> Tensor:
        """Return logits at a quarter of the page's size, for a batch of `maps.network_input`."""
        x, skips = cells.permute(0, 3, 1, 2).float() / 255, []
        for stage in self.down:
            skips.append(x := stage(x))
        for stage, skip in zip(self.up, skips[-2::-1], strict=True):
            x = stage(skip + interpolate(x, scale_factor=2.0))
            if stage is self.up[0]:
                x = self.context(x)
        return self.head(x)
