"""Training the l1-l1 RNN."""

from typing import Any

import numpy as np
import torch
from torch import nn

from uwcore.sparse.rnn import LAYERS, unfold


class _Unfold(torch.autograd.Function):
    """`unfold` with its gradient written out, as autograd would spend its time on thousands of tiny steps.

    The prox's output is stuck at 0, stuck at C, or else u - a sign(h) - b sign(h - C), so the codes alone
    tell where the gradient goes.
    """

    @staticmethod
    def forward(context: Any, *tensors: torch.Tensor) -> torch.Tensor:
        x, w, f, h0, step, a, b = (tensor.detach().numpy() for tensor in tensors)
        codes = unfold(x, w, f, h0, float(step), float(a), float(b))
        context.kept = x, w, f, h0, step, codes
        return torch.from_numpy(codes[-1])

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, ...]:
        x, w, f, h0, step, codes = context.kept
        from_output = gradients[0].contiguous().numpy()
        d_x, d_w, d_codes = np.zeros_like(x), np.zeros_like(w), np.empty_like(codes[0])
        d_step = d_a = d_b = 0.0
        d_h = np.zeros_like(codes[0, 0])
        measure = w.T.copy()
        for t in reversed(range(len(x))):
            c, d_c = codes[0, t], np.zeros_like(d_h)
            d_h += from_output[t]
            for k in range(LAYERS, 0, -1):
                h, before = codes[k, t], codes[k - 1, t]
                d_h *= h != 0
                d_u = d_h * (h != c)
                d_c += d_h - d_u
                total = d_u.sum()
                d_a -= 2 * np.vdot(d_u, h > 0) - total
                d_b -= 2 * np.vdot(d_u, h > c) - total
                residual, d_residual = x[t] - before @ measure, d_u @ measure
                d_step += np.vdot(residual, d_residual)
                d_residual *= step
                d_x[t] += d_residual
                d_w += (step * residual).T @ d_u - d_residual.T @ before
                d_h = d_u - d_residual @ w
            d_codes[t] = d_c + d_h
            d_h = d_codes[t] @ f
        previous = np.concatenate([np.broadcast_to(h0, (1, *d_h.shape)), codes[-1, :-1]])
        d_f = d_codes.reshape(-1, len(f)).T @ previous.reshape(-1, len(f))
        found = d_x, d_w, d_f, d_h.sum(axis=0), d_step, d_a, d_b
        return tuple(torch.as_tensor(value, dtype=gradients[0].dtype) for value in found)


class L1L1(nn.Module):
    """The trained quantities: A, D, F, h_0, alpha, l1 and l2.

    The thresholds are held as logarithms, to keep them positive. Alpha is held above half of |A D|^2, below
    which gradient descent diverges.
    """

    def __init__(self, matrix: np.ndarray, dictionary: np.ndarray, threshold: float) -> None:
        super().__init__()
        self.matrix = nn.Parameter(torch.tensor(matrix, dtype=torch.float32))
        self.dictionary = nn.Parameter(torch.tensor(dictionary, dtype=torch.float32))
        self.transition = nn.Parameter(torch.eye(dictionary.shape[1]))
        self.start = nn.Parameter(torch.zeros(dictionary.shape[1]))
        self.logarithms = nn.Parameter(torch.tensor([1, threshold, threshold / 4]).log())

    def scalars(self) -> torch.Tensor:
        """The step 1 / alpha, and the thresholds a = l1 / alpha and b = l2 / alpha."""
        margin, a, b = self.logarithms.exp()
        w = self.matrix @ self.dictionary
        return torch.stack([2 / ((1 + margin) * torch.linalg.eigvalsh(w @ w.T)[-1]), a, b])

    def forward(self, signals: torch.Tensor) -> torch.Tensor:
        """Measure and recover signals of shape (time, batch, length)."""
        x, w = signals @ self.matrix.T, self.matrix @ self.dictionary
        return _Unfold.apply(x, w, self.transition, self.start, *self.scalars()) @ self.dictionary.T
