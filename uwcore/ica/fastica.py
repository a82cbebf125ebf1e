"""FastICA (Hyvärinen 1999): turn the whitened channels until each is as far from Gaussian as it can be."""

from dataclasses import dataclass

import numpy as np

MAX_ITERATIONS = 200
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Fit:
    """An unmixing matrix for whitened channels. `change` is the size of the last step towards it."""

    unmixing: np.ndarray
    converged: bool
    change: float

    @property
    def problem(self) -> str:
        """What to tell the user, after the method's name, if it has not converged."""
        return (
            f"did not converge (its last step was {self.change:.2g}), so the outputs may still be mixed. "
            "The noise may be too strong, or the sources fewer than asked for."
        )


def fastica(z: np.ndarray, noise: np.ndarray | float = 0.0) -> Fit:
    """Iterate w <- E{z g(w'z)} - (I + N) w E{g'(w'z)} with g = tanh, keeping the rows orthonormal.

    `z` is white, and N = `noise` is zero for plain FastICA. It needs all sources but one to be
    non-Gaussian. Noise makes every direction look Gaussian: the estimate is first biased, then wanders
    without converging.
    """
    count, samples = z.shape
    z = z.astype(np.float32)
    total = np.eye(count) + noise
    w = _orthonormal(np.random.default_rng(0).standard_normal((count, count)))
    for _ in range(MAX_ITERATIONS):
        g = w.astype(np.float32) @ z
        np.tanh(g, out=g)
        slope = 1 - np.vecdot(g, g) / samples
        w, previous = _orthonormal(np.vecdot(g[:, None], z) / samples - slope[:, None] * w @ total), w
        change = float(1 - np.abs(np.vecdot(w, previous)).min())
        if change < TOLERANCE:
            break
    return Fit(w, change < TOLERANCE, change)


def contrasts(y: np.ndarray) -> np.ndarray:
    """How far from Gaussian each row of `y` is: |E{y g(y)} - E{g'(y)}| at unit variance."""
    y = y / y.std(axis=1, keepdims=True)
    g = np.tanh(y)
    return np.abs(np.mean(y * g + g * g, axis=1) - 1)


def expected_leakage(y: np.ndarray) -> float:
    """The power that FastICA is expected to leak between its outputs `y`, from its asymptotic variance."""
    g, contrast = np.tanh(y), contrasts(y) + 1e-12
    spread = np.mean(g * g, axis=1) - np.mean(y * g, axis=1) ** 2
    leakage = (spread[:, None] + spread + contrast**2) / (contrast[:, None] + contrast) ** 2
    return float(leakage.sum() - leakage.trace()) / y.shape[1]


def _orthonormal(w: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(w)
    return left @ right
