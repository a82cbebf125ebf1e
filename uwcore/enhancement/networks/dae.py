"""The paper's dense denoising autoencoder."""

import torch
from torch import Tensor, nn

from uwcore.enhancement import paper

_COMPONENTS = 320
_WIDTH = 700
_DROPOUT = 0.01


class Dae(nn.Module):
    """`depth` dense layers with tanh between them, which squeeze a window through `waist` numbers.

    The input is whitened by keeping its 320 principal components, those in which shifted pulses have their
    energy. Each tanh has its resting value taken off, so a layer that sees nothing passes on nothing.
    """

    def __init__(self, depth: int = 4, waist: int = 350) -> None:
        super().__init__()
        wide = max(depth - 2, 0)
        hidden = [_WIDTH] * (wide - wide // 2) + [waist] * (depth > 1) + [_WIDTH] * (wide // 2)
        sizes = [_COMPONENTS, *hidden, paper.WINDOW]
        self.whitening = nn.Parameter(torch.zeros(_COMPONENTS, paper.WINDOW), requires_grad=False)
        self.linears = list(map(nn.Linear, sizes, sizes[1:]))
        self.layers = nn.ModuleList(self.linears)  # registers the weights; the plain list keeps their type

    def forward(self, windows: Tensor) -> Tensor:
        values = 0.4 * nn.functional.rms_norm(windows, [paper.WINDOW], eps=1e-20) @ self.whitening.T
        *hidden, output = self.linears
        for layer in hidden:
            if layer.in_features != _WIDTH:
                values = nn.functional.dropout(values, _DROPOUT, self.training)
            values = torch.tanh(layer(values))
            values = values - torch.tanh(layer.bias).to(values.dtype)
        return output(values)

    @torch.no_grad()
    def start_as_matched_filters(self) -> "Dae":
        """Give each unit of a wide layer one shift of the pulse, and each of the waist one component.

        A wide layer then begins as a bank of matched filters with a soft threshold. From there the network
        learns in seconds what takes it many minutes from random weights.
        """
        shifted = nn.functional.normalize(torch.tensor(paper.SHIFTED.copy()))
        components = torch.linalg.svd(shifted, full_matrices=False).Vh
        self.whitening.copy_(components[:_COMPONENTS])
        previous: Tensor = self.whitening
        *hidden, output = self.linears
        for layer in hidden:
            wide = layer.out_features == _WIDTH
            meaning = (shifted if wide else components)[: layer.out_features]
            layer.weight.copy_(0.5 * meaning @ previous.T)
            layer.bias.fill_(-1.5 if wide else 0.0)
            previous = meaning
        output.weight.zero_()
        output.bias.zero_()
        return self
