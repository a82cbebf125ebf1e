"""Independent vector analysis by auxiliary functions (Ono 2011), for sources heard with delays and echoes.

A room or a spread-out array mixes by convolution, which at each frequency is a matrix of its own. Each
frequency is unmixed so as to minimise w^H V w for each source, where V is the covariance with each frame
weighted by one over that source's loudness. The loudness is shared by all frequencies, which keeps a
source's frequencies together. It needs sources whose loudness varies, several seconds of them, and echoes
not much longer than a frame. Steady sources come out with some of their bands swapped.
"""

from itertools import combinations

import numpy as np

from uwcore.ica.fastica import Fit
from uwcore.ica.filters import Filters, learning_spectra
from uwcore.progress import Progress

FRAME_S = 0.128
STAGES = (("laplace", 4), ("gauss", 4), ("detailed", 3), ("detailed", 2))
"""Models of a source, from robust to sharp, with their iterations per source beyond the first. The detailed
one lets each frequency have some loudness of its own, and is followed by a check for swapped frequencies."""


def auxiva(x: np.ndarray, count: int, rate_hz: float, progress: Progress) -> Filters:
    spectra, scale = learning_spectra(x, count, FRAME_S * rate_hz, 10 * count)
    fit = _fit(spectra, count, progress)
    return Filters(fit.unmixing, fit.converged, fit.change, scale)


def _fit(x: np.ndarray, count: int, progress: Progress) -> Fit:
    """Unmixing matrices for spectra `x` of shape (bins, channels, frames)."""
    bins, _, frames = x.shape
    x = np.ascontiguousarray(x)
    powers, axes = np.linalg.eigh(np.vecdot(x[:, None], x[:, :, None]).astype(complex) / frames)
    roots = np.sqrt(np.maximum(powers, 1e-6 * powers[:, -1:] + 1e-9 * powers.mean()))[:, None, -count:]
    colour, whiten = axes[..., -count:] * roots, (axes[..., -count:] / roots).conj().mT
    z = whiten.astype(np.complex64) @ x
    # With every frame's z z^H at hand, both the outputs' powers and V are real matrix products.
    outer = _pack(z[:, :, None] * z[:, None].conj()).reshape(bins, -1, frames)
    w = colour[:, :count].transpose(1, 2, 0).copy()  # the sensors themselves; bins come last, for speed
    change = 0.0
    for stage, (model, iterations) in enumerate(STAGES):
        for _ in range(iterations * min(count - 1, 3)):
            power = _powers(w, outer)
            loudness = power.mean(axis=0)
            loudness = loudness / loudness.mean(axis=1, keepdims=True) + 1e-4
            if model == "detailed":
                weights = 1 / np.sqrt((power + 1e-3) * loudness)
            else:
                weights = loudness ** (-0.5 if model == "laplace" else -1.0)
            change = _steer(
                w, (weights @ outer.mT).transpose(1, 2, 0).reshape(count, count, count, bins) / frames
            )
        if model == "detailed" and count > 1:
            level = np.linalg.norm(colour @ np.linalg.inv(w.transpose(2, 0, 1)), axis=1).astype(np.float32)
            _align(w, _powers(w, outer) * level[:, :, None] ** 2)
        progress((stage + 1) / len(STAGES))
    w = w.transpose(2, 0, 1)
    return Fit((colour[:, :1] @ np.linalg.inv(w)).mT * w @ whiten, change < 0.005, change)


def _pack(hermitian: np.ndarray) -> np.ndarray:
    """A Hermitian matrix as a real one: the real part is symmetric and the imaginary part is not."""
    return (hermitian.real + hermitian.imag).astype(np.float32, copy=False)


def _powers(w: np.ndarray, outer: np.ndarray) -> np.ndarray:
    """|w z|^2, shaped (bins, sources, frames)."""
    selector = _pack(w[:, :, None].conj() * w[:, None]).reshape(len(w), -1, w.shape[2])
    return np.abs(np.ascontiguousarray(selector.transpose(2, 0, 1)) @ outer)


def _steer(w: np.ndarray, packed: np.ndarray) -> float:
    """Take each output out of the others in turn (iterative source steering), which needs no inverse.

    Returns the typical size of the steps.
    """
    mirrored = packed.swapaxes(1, 2)
    v = (packed + mirrored + 1j * (packed - mirrored)) / 2 + 1e-5 * np.eye(len(w))[:, :, None]
    steps = []
    for k in [*range(len(w))] * 2:
        heard = np.sum(v * w[k].conj(), axis=2)
        own = np.sum(w[k] * heard, axis=1).real
        step = np.sum(w * heard, axis=1) / own
        steps.append(np.delete(step, k, axis=0))
        step[k] = 1 - own[k] ** -0.5
        w -= step[:, None] * w[k]
    return float(np.median(np.abs(steps))) if len(w) > 1 else 0.0


def _align(w: np.ndarray, powers: np.ndarray) -> None:
    """Swap outputs at the frequencies where their shares of the power follow another source's.

    First each band is matched to those below it, which mends a swap of everything above some frequency.
    Then each bin is matched to the average of all, and more and more to those nearby.
    """
    bins, count, _ = powers.shape
    shares = powers / (powers.sum(axis=1, keepdims=True) + 1e-30)
    shares = _unit(shares - shares.mean(axis=2, keepdims=True))

    def reorder(fit: np.ndarray, owner: np.ndarray) -> None:
        """`fit[n, a, b]` says how well output a suits place b, in the bins whose `owner` is n."""
        for a, b in combinations(range(count), 2):
            better = fit[:, a, b] + fit[:, b, a] > fit[:, a, a] + fit[:, b, b]
            if better.any():
                swap = np.flatnonzero(better[owner])
                for array, rows in (shares, swap), (w.transpose(2, 0, 1), swap), (fit, better):
                    array[rows, a], array[rows, b] = array[rows, b], array[rows, a]

    band = np.arange(bins) * 32 // bins
    below = np.zeros_like(shares[0])
    for index in range(32):
        inside = band == index
        fit = shares[inside].sum(axis=0) @ _unit(below).T
        reorder(np.stack([np.zeros_like(fit), fit]), inside.astype(int))
        below = 0.8 * below + shares[inside].sum(axis=0)
    centres = np.linspace(0, bins, 17)
    distance = np.abs(np.arange(bins) - centres[:, None]) / (bins / 16)
    for nearby in (0, 0, 20, 20):
        blend = (1 + nearby * np.maximum(0, 1 - distance / 1.5)).astype(np.float32)
        patterns = _unit((blend @ shares.reshape(bins, -1)).reshape(len(centres), count, -1))
        reorder(shares @ patterns[distance.argmin(axis=0)].mT, np.arange(bins))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-30)
