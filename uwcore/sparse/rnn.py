"""The l1-l1 RNN: proximal gradient descent, unfolded into three layers per time step.

With measurements x = A s of a column s = D h, each time step minimises

    1/2 |x - A D h|^2 + l1 |h|_1 + l2 |h - C|_1,    C = F h_previous

which asks for a code that is sparse and changes in few places. It works where one column resembles the last;
after a sudden change the estimate lags for a few steps.
"""

import numpy as np

from uwcore.errors import InputError
from uwcore.models.store import ModelFile
from uwcore.sparse.decoder import Decoder, from_sequences, to_sequences
from uwcore.sparse.geometry import LENGTH

LAYERS = 3


def prox(u: np.ndarray, c: np.ndarray | float, a: float, b: float) -> np.ndarray:
    """The h that minimises (h - u)^2 / 2 + a |h| + b |h - c|: it has one flat step at 0, and one at c."""
    h = u - np.sign(c) * (a - b)
    np.maximum(h, np.minimum(c, 0), out=h)
    np.minimum(h, np.maximum(c, 0), out=h)
    np.maximum(h, u - (a + b), out=h)
    return np.minimum(h, u + (a + b), out=h)


def unfold(
    x: np.ndarray, w: np.ndarray, f: np.ndarray, h0: np.ndarray, step: float, a: float, b: float
) -> np.ndarray:
    """Every code on the way, of shape (1 + LAYERS, time, batch, atoms): the prediction C, then each layer's.

    `x` is (time, batch, measurements), `w` is A D, `step` is 1 / alpha, and a and b are l1 and l2 over alpha.
    """
    codes = np.empty((1 + LAYERS, *x.shape[:2], len(h0)), dtype=x.dtype)
    measure, correct, predict = w.T.copy(), step * w, f.T.copy()
    h = np.tile(h0, (x.shape[1], 1))
    for t, measured in enumerate(x):
        codes[0, t] = h = c = h @ predict
        for k in range(1, 1 + LAYERS):
            codes[k, t] = h = prox(h + (measured - h @ measure) @ correct, c, a, b)
    return codes


def decoder(model: ModelFile, rate: float) -> Decoder:
    matrix, dictionary, transition, start = (
        model.arrays[name] for name in ("matrix", "dictionary", "transition", "start")
    )
    if len(start) > 8 * LENGTH:
        raise InputError("The model file is damaged: no RNN has so large a dictionary.")
    w = matrix @ dictionary

    def decode(seen: np.ndarray) -> list[np.ndarray]:
        codes = unfold(to_sequences(seen) @ matrix.T, w, transition, start, *model.arrays["scalars"].tolist())
        estimates = (codes.reshape(-1, len(start)) @ dictionary.T).reshape(*codes.shape[:2], -1)
        return [from_sequences(estimate) for estimate in estimates]

    return Decoder(model.arrays["sensing"], decode, context=(0, 32))
