"""The paper's convolutional denoising autoencoder."""

import torch
from torch import Tensor, nn

_FILTERS = 16
_KERNEL = 31


def convolution(inputs: int, outputs: int, kernel: int, dilation: int = 1) -> nn.Conv2d:
    """A 1-D convolution, as a 2-D one of height 1, for which torch has fast channels-last code."""
    layer = nn.Conv2d(
        inputs, outputs, (1, kernel), padding=(0, dilation * (kernel // 2)), dilation=(1, dilation)
    )
    layer.weight.data = layer.weight.data.contiguous(memory_format=torch.channels_last)
    return layer


class Cdae(nn.Module):
    """Four tanh convolutions of 16 filters, with max-pooling by 2 after the first two and upsampling by 2
    after the last two, then a linear convolution back to one waveform."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(_KERNEL, _FILTERS)
        self.middle = nn.ModuleList(convolution(_FILTERS, _FILTERS, _KERNEL) for _ in range(3))
        self.last = convolution(_FILTERS, 2, _KERNEL // 2)

    def forward(self, windows: Tensor) -> Tensor:
        # With one input channel, a convolution is fastest as a matrix product on sliding frames.
        frames = nn.functional.pad(windows, (_KERNEL // 2, _KERNEL // 2)).unfold(1, _KERNEL, 1)
        values = self.first(frames)[:, None].permute(0, 3, 1, 2)
        values = torch.tanh(nn.functional.max_pool2d(values, (1, 2)))
        values = torch.tanh(nn.functional.max_pool2d(self.middle[0](values), (1, 2)))
        values = torch.tanh(self.middle[1](values))
        values = torch.tanh(self.middle[2](nn.functional.interpolate(values, scale_factor=(1, 2))))
        # The last upsampling is folded into the output layer, whose two filters give even and odd samples.
        return self.last(values).permute(0, 2, 3, 1).flatten(1)
