"""Separation by the way each source's power changes over time and frequency.

Cut the spectrogram into patches. Each has the covariance C_p = A D_p A' + S, where D_p is diagonal
and S belongs to the noise. For nearly separated outputs, which leak by e_ij, that reads

    C_p[i, j] = e_ij C_p[j, j] + e_ji C_p[i, i] + S[i, j]

so a regression across the patches gives the leaks, and its intercept takes up the noise, which need be
neither known nor white. In strong noise, the likelihood of the strongest patches then sharpens A.
Sources may be Gaussian. They cannot be told apart if their spectra have one shape and never change.
"""

from dataclasses import dataclass, replace

import numpy as np

from uwcore.ica.fastica import Fit
from uwcore.ica.patches import (
    FLOOR,
    SPEECH,
    STEADY,
    Tiling,
    covariances,
    diagonalise,
    neighbours,
    patch_covariances,
    tilings,
)

MAX_ITERATIONS = 40
NEGLIGIBLE = 1e-4
EVERYWHERE, PER_BAND = (-2, -1), (-2,)
"""The axes along which the noise is taken to be the same."""


@dataclass(frozen=True)
class PatchFit(Fit):
    """`leakage` is the power that the regression expects to leak between the outputs."""

    leakage: float


def time_frequency(z: np.ndarray) -> PatchFit:
    """Unmix white channels `z`, whatever steady noise they carry.

    One intercept suits white noise. One per frequency band suits any noise, but hides steady sources.
    The second is taken when the two answers differ by more than it is uncertain.
    """
    tiled = tilings(z)
    tiling, patches, fit = _best_tiling(tiled)
    if tiling == STEADY:
        return fit
    axis: tuple[int, ...] = EVERYWHERE
    # The longest frames may have been chosen for the noise's own lines, and blur what changes above them.
    brief = covariances(dict(tiled)[SPEECH]) if tiling[0] > SPEECH[0] else patches
    if brief.shape[2] >= 4:
        coloured = _regress(brief, fit.unmixing, PER_BAND)
        gap = coloured.unmixing @ np.linalg.inv(fit.unmixing)
        difference = np.sum((gap / np.diag(gap)[:, None]) ** 2) - len(z)
        trusted = coloured.converged and coloured.leakage < min(0.03 * len(z), 20 * fit.leakage + 0.002)
        if trusted and difference > 4 * coloured.leakage:
            fit, patches, axis = coloured, brief, PER_BAND
    if fit.leakage < NEGLIGIBLE:
        return fit
    return replace(fit, unmixing=_sharpen(patches, fit.unmixing, axis))


def _best_tiling(tiled: list[tuple[Tiling, np.ndarray]]) -> tuple[Tiling, np.ndarray, PatchFit]:
    """The tiling that suits a pulsed source may blur the lines of others. If it leaks, try longer frames."""

    def attempt(tiling: Tiling, tiles: np.ndarray) -> tuple[Tiling, np.ndarray, PatchFit]:
        patches = covariances(tiles)
        return tiling, patches, _regress(patches, diagonalise(patches), EVERYWHERE)

    first, *others = tiled
    best = attempt(*first)
    for tiling, tiles in others:
        leakage = best[2].leakage
        if leakage > 10 * NEGLIGIBLE and tiling[0] > first[0][0]:
            rival = attempt(tiling, tiles)
            # A large leakage is itself poorly estimated, and is no reason to change.
            if rival[2].converged and rival[2].leakage < min(leakage / 2, 0.008):
                best = rival
    return best


def noise_floor(patches: np.ndarray, axis: tuple[int, ...] = EVERYWHERE) -> tuple[np.ndarray, np.ndarray]:
    """S, as the mean of the quieter half of the patches, and by how many deviations each patch exceeds it.

    Patches are judged quiet mainly by their neighbours, since picking them by luck would understate S.
    """
    quiet = np.ones(patches.shape[2:], bool)
    for _ in range(3):
        floor = np.mean(patches, axis, keepdims=True, where=quiet).transpose(2, 3, 0, 1)
        floor = floor + FLOOR * np.eye(len(patches))
        level = np.sum(np.linalg.inv(floor).transpose(2, 3, 0, 1) * patches, axis=(0, 1)) / len(patches)
        around = np.maximum(neighbours(level), level / 2)
        quiet = around <= np.median(around, axis, keepdims=True)
    return floor, (level - 1) / np.sqrt(np.mean((level - 1) ** 2, where=quiet) + FLOOR)


def output_noise(z: np.ndarray, w: np.ndarray) -> np.ndarray:
    """The covariance that the unit-variance outputs of `w` have on account of the noise alone.

    Entries that chance could explain are zero.
    """
    pairs = _Pairs(patch_covariances(z), w, PER_BAND)
    noise = pairs.intercept.mean(axis=(1, 2))
    chance = np.sum((pairs.share * pairs.centred) ** 2, axis=(1, 2)) / pairs.intercept.shape[2] ** 2
    moments = np.eye(len(w))
    moments[pairs.i, pairs.j] = moments[pairs.j, pairs.i] = noise * np.maximum(
        0, 1 - 9 * chance / (noise**2 + 1e-30)
    )
    return moments


class _Pairs:
    """The regression for each pair (i, j) of the outputs of `w`, with an intercept shared along `axis`.

    A patch's chance fluctuations appear on both sides of the equation, and would bias the answer towards
    the noise. So the neighbours' powers serve as weights and as instrumental variables.
    """

    def __init__(self, patches: np.ndarray, w: np.ndarray, axis: tuple[int, ...]) -> None:
        self.i, self.j = i, j = np.triu_indices(len(w), 1)
        c = (np.kron(w, w) @ patches.reshape(len(w) ** 2, -1)).reshape(patches.shape)
        powers = np.einsum("iitb->itb", c)
        expected = np.maximum(neighbours(powers), powers / 3) + FLOOR
        weights = 1 / (expected[i] * expected[j])
        self.share = weights / weights.sum(axis, keepdims=True)
        self.intercept = (c[i, j] * self.share).sum(axis, keepdims=True)
        self.centred = c[i, j] - self.intercept
        instruments = np.stack([expected[j], expected[i]], axis=1)
        instruments -= (instruments * self.share[:, None]).sum(axis, keepdims=True)
        instruments = (instruments * weights[:, None]).reshape(len(i), 2, -1)
        regressors = np.stack([powers[j], powers[i]], axis=1).reshape(len(i), 2, -1)
        influence = np.linalg.pinv(instruments @ regressors.mT) @ instruments
        influence *= self.centred.reshape(len(i), 1, -1)
        self.leaks, self.variances = influence.sum(axis=2), np.vecdot(influence, influence)


def _regress(patches: np.ndarray, w: np.ndarray, axis: tuple[int, ...]) -> PatchFit:
    """Take out the leaks, until those that remain are small beside their own uncertainty."""
    for _ in range(MAX_ITERATIONS):
        pairs = _Pairs(patches, w, axis)
        step = np.zeros_like(w)
        step[pairs.i, pairs.j], step[pairs.j, pairs.i] = pairs.leaks.T
        w = np.linalg.solve(np.eye(len(w)) + step / max(1, 3 * np.abs(step).sum(axis=1).max()), w)
        w /= np.linalg.norm(w, axis=1, keepdims=True)
        if np.all(pairs.leaks**2 <= 0.01 * pairs.variances + 1e-10):
            break
    converged = bool(np.all(pairs.leaks**2 <= np.minimum(pairs.variances, 0.01) + 1e-6))
    return PatchFit(w, converged, float(np.abs(pairs.leaks).max()), float(pairs.variances.sum()))


def _sharpen(patches: np.ndarray, w: np.ndarray, axis: tuple[int, ...]) -> np.ndarray:
    """Fit A and each D_p >= 0 to the patches that stand above the noise, by expectation-maximisation."""
    floor, excess = noise_floor(patches, axis)
    if np.sum(excess > 5) < 4 * len(w):
        return w
    times, bands = np.nonzero(excess > 5)
    some = slice(None, None, 1 + len(times) // 1_000)
    c = patches.transpose(2, 3, 0, 1)
    c, s = (each[times[some], bands[some]] for each in (c, np.broadcast_to(floor, c.shape)))
    a = np.linalg.inv(w)
    d = np.maximum(np.vecdot(w @ (c - s), w), 0.05 * np.vecdot(w @ s, w))[:, None]
    for _ in range(30):
        b = np.linalg.solve(a * d @ a.T + s, a)
        heard, wiener = c @ b, b * d
        source_moments = wiener.mT @ (heard * d) + d.mT * (np.eye(len(a)) - a.T @ wiener)
        growth = np.sum(b * heard, axis=1) / np.sum(b * a, axis=1)
        a = np.sum(heard * d, axis=0) @ np.linalg.pinv(source_moments.sum(axis=0))
        d = np.maximum(d * growth[:, None], FLOOR)
    w = np.linalg.pinv(a)
    return w / np.linalg.norm(w, axis=1, keepdims=True)
