"""What an array hears in open water, where each source reaches each sensor with one gain and one delay.

At the angular frequency w, the channels' covariance is

    R = A P A^H + s I,    A[m, k] = exp(gain[m, k] - j w delay[m, k])

with the sources' powers on the diagonal of P, and noise of power s.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

KNOTS = 8
"""The noise's spectrum is drawn through this many levels."""


@dataclass(frozen=True)
class Covariances:
    """`c` is (bins, channels, channels), each of unit mean power, at `omega` radians per sample.

    `around` is the power near each bin over its own, and `knots` spreads the noise's levels over the bins.
    """

    c: np.ndarray
    omega: np.ndarray
    around: np.ndarray
    knots: np.ndarray
    floor: float = 0.0

    @classmethod
    def of(cls, spectra: np.ndarray) -> "Covariances":
        bins, channels, _ = spectra.shape
        # A click, from a shrimp or a cut in the recording, would outweigh all else in the quiet bands.
        levels = np.sum(np.abs(spectra[:: 1 + bins // 256]) ** 2, axis=1)
        loudness = np.median(levels / (np.median(levels, axis=1, keepdims=True) + 1e-30), axis=0)
        spectra = spectra / np.sqrt(np.maximum(loudness, 1))
        c = np.vecdot(spectra[:, None], spectra[:, :, None]).astype(complex)
        # What lies 45 dB down may be left over from resampling, and have other delays: it is drowned out.
        c += (3e-5 * np.quantile(trace(c), 0.9) / channels + 1e-300) * np.eye(channels)
        power = trace(c) / channels
        place = np.sqrt(np.linspace(0, 1, bins)) * (KNOTS - 1)
        return cls(
            c / power[:, None, None],
            np.linspace(0, np.pi, bins),
            np.minimum(ndimage.median_filter(power, 1 + bins // 32) / power, 2),
            np.maximum(0, 1 - np.abs(place[:, None] - np.arange(KNOTS))),
        )

    def __getitem__(self, bins: np.ndarray) -> "Covariances":
        return Covariances(self.c[bins], self.omega[bins], self.around[bins], self.knots[bins], self.floor)

    def blurred(self, floor: float) -> "Covariances":
        """With that much noise added, so that a model need not explain any finer detail."""
        return replace(self, c=self.c + (floor - self.floor) * np.eye(self.c.shape[1]), floor=floor)

    def misfit(self, inverse: np.ndarray) -> np.ndarray:
        """Each bin's log-likelihood per frame, short of the best possible, for a model with this R^-1."""
        ratio = inverse @ self.c
        return trace(ratio) - np.linalg.slogdet(ratio)[1] - ratio.shape[1]


@dataclass(frozen=True)
class Wavefronts:
    """`gains` (natural logs) and `delays` (samples) are (channels, sources), and 0 on the first channel.

    `noise` holds the logarithm of the noise's share of the power, at each knot.
    """

    gains: np.ndarray
    delays: np.ndarray
    noise: np.ndarray

    def noise_power(self, heard: Covariances) -> np.ndarray:
        return heard.around * np.exp(heard.knots @ self.noise)

    def explain(
        self, heard: Covariances, turns: int, powers: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A, the diagonal of P, and R^-1. The likeliest powers are approached in so many `turns`."""
        a = np.exp(self.gains - 1j * heard.omega[:, None, None] * self.delays)
        bins, channels, count = a.shape
        powers = np.full((bins, count), 1 / max(count, 1)) if powers is None else powers
        noise = (self.noise_power(heard) + heard.floor)[:, None, None] * np.eye(channels)
        for turn in range(turns + 1):
            inverse = np.linalg.inv(a * powers[:, None] @ a.conj().mT + noise)
            if turn < turns:  # Fisher scoring, among the powers that are not held at zero
                b = inverse @ a
                overlap = a.conj().mT @ b
                slope = np.sum(b.conj() * (heard.c @ b - a), axis=1).real
                free = (powers > 0) | (slope > 0)
                information = np.abs(overlap) ** 2 * (
                    free[:, None] & free[:, :, None] | np.eye(count, dtype=bool)
                )
                step = np.linalg.solve(information * (1 + 1e-4 * np.eye(count)), (slope * free)[..., None])
                powers = np.maximum(powers + step[..., 0], 0)
        return a, powers, inverse


def trace(matrices: np.ndarray) -> np.ndarray:
    return np.einsum("fii->f", matrices).real
