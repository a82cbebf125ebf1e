"""Weighted least squares for the filter between the reference and one signal, fixed or drifting.

The filter has its own taps h_s in each short segment, and minimises

    sum_t weight_t (y_t - h_s'u_t)^2 + stiffness sum_s |h_s - h_(s-1)|^2

which treats it as a random walk. The stiffness that makes the data most likely is used, so a path that does
not move is held fixed. Unlike a recursive filter, this sees the future as well as the past: it has no lag,
and no start-up.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import linalg

from uwcore.ica.settings import MAX_TAPS

BLOCK = 64
"""The weight is constant within this many samples."""
MAX_DELAY = 8_192
"""The noise may lead or trail its reference by this many samples."""
MARGIN = MAX_DELAY + 2 * MAX_TAPS
"""A reference reaches this far beyond its target, on either side."""


@dataclass(frozen=True)
class Problem:
    """A `target` of whole blocks, to be explained by filtering the `reference`.

    Each block's weight is one over the variance of what the reference cannot explain.
    """

    target: np.ndarray
    reference: np.ndarray
    weights: np.ndarray
    _totals: dict[range, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, init=False)

    @property
    def weighted_target(self) -> np.ndarray:
        return self.target * np.repeat(self.weights, BLOCK)

    def history(self, lags: range) -> np.ndarray:
        return history(self.reference, lags, len(self.target))

    def equations(self, lags: range, blocks: int) -> tuple[np.ndarray, np.ndarray]:
        """The weighted sums of u u' and of u y, in each segment of `blocks`."""
        u = _regressors(self.history(lags), len(lags))
        grams = _grams(u, len(self.reference), self.weights, blocks)
        diagonal = np.einsum("sii->si", grams)
        diagonal += 1e-10 * diagonal.mean() + 1e-30  # a pure tone leaves most taps free
        return grams, _by_segment(_products(u, self.weighted_target.reshape(-1, BLOCK)), blocks).sum(axis=1)

    def totals(self, lags: range) -> tuple[np.ndarray, np.ndarray]:
        """The same sums over the whole target."""
        if lags not in self._totals:
            grams, targets = self.equations(lags, len(self.weights))
            self._totals[lags] = grams[0], targets[0]
        return self._totals[lags]


@dataclass(frozen=True)
class Path:
    """`taps` has a row per segment, or one row if the path is fixed. They run oldest first."""

    lags: range
    taps: np.ndarray
    segment: int

    def apply(self, reference: np.ndarray, samples: int) -> np.ndarray:
        """Filter the reference, gliding from the middle of each segment to the middle of the next."""
        u = _regressors(history(reference, self.lags, samples), len(self.lags))
        if len(self.taps) == 1:
            return np.einsum("btk,k->bt", u, self.taps[0]).ravel()
        place = (np.arange(len(u)) + 0.5) * BLOCK / self.segment - 0.5
        before = np.clip(place.astype(int), 0, len(self.taps) - 2)
        share = (place - before)[:, None] + (np.arange(BLOCK) - (BLOCK - 1) / 2) / self.segment
        first, second = (np.vecdot(u, self.taps[index, None]) for index in (before, before + 1))
        return (first + share * (second - first)).ravel()


def fit_path(problem: Problem, lags: range) -> Path:
    size = len(lags) * len(problem.reference)
    # Long filters get long segments, which keeps the cost per sample proportional to the taps.
    blocks = min(max(4, size * size // 512), len(problem.weights))
    grams, targets = problem.equations(lags, blocks)
    factor = linalg.cholesky(grams.sum(axis=0), lower=True, check_finite=False)
    fixed = linalg.cho_solve((factor, True), targets.sum(axis=0), check_finite=False)

    # A drift must be clearly more likely than none. Evidence is in nats, relative to a perfectly rigid path.
    best, taps = 4 - np.log(np.diag(factor)).sum(), fixed[None]
    if len(grams) > 3:
        band, misfit = _band(grams), targets - grams @ fixed
        # The strong part of the filter is expected to move more than its faint tail.
        spread = 4 * len(problem.reference)
        strength = np.convolve(fixed**2, np.ones(2 * spread + 1))[spread:-spread]
        strength += 0.003 * strength.max() + 1e-30
        stiffness = np.einsum("sii->", grams) * len(grams) / size * strength.max() / strength
        previous = -np.inf
        for _ in range(14):
            drift, evidence = _walk(band, misfit, stiffness)
            if evidence > best:
                best, taps = evidence, fixed + drift
            if evidence < previous - 1:
                break
            stiffness, previous = stiffness / 8, evidence
    return Path(lags, taps, blocks * BLOCK)


def history(reference: np.ndarray, lags: range, samples: int) -> np.ndarray:
    """The part of the reference that a filter on `lags` reads."""
    return reference[:, MARGIN - lags[-1] : MARGIN + samples - lags[0]]


def _regressors(history: np.ndarray, taps: int) -> np.ndarray:
    """A view of u_t, with the references interleaved, shaped (blocks, samples, size)."""
    size = taps * len(history)
    return sliding_window_view(history.T.ravel(), size)[:: len(history)].reshape(-1, BLOCK, size)


def _products(u: np.ndarray, signal: np.ndarray) -> np.ndarray:
    return np.einsum("btk,bt->bk", u, signal)


def _by_segment(values: np.ndarray, blocks: int) -> np.ndarray:
    """Group rows into segments of `blocks`, filling the last with zeros."""
    grouped = np.zeros((-(-len(values) // blocks) * blocks, *values.shape[1:]))
    grouped[: len(values)] = values
    return grouped.reshape(-1, blocks, *values.shape[1:])


def _grams(u: np.ndarray, references: int, weights: np.ndarray, blocks: int) -> np.ndarray:
    """The weighted sum of u u' in each segment, without visiting every sample for every pair of taps.

    An entry differs from the one a tap further up its diagonal only by what enters and leaves at the
    edges of the blocks. So the first rows are summed in full, and the rest follow from them.
    """
    size = u.shape[2]
    head = np.stack([_products(u, u[:, :, r] * weights[:, None]) for r in range(references)], axis=1)
    weight = _by_segment(weights, blocks)[:, :, None]
    entering, leaving = _by_segment(u[:, -1, references:], blocks), _by_segment(u[:, 0, :-references], blocks)
    change = (entering * weight).mT @ entering - (leaving * weight).mT @ leaving
    grams = np.empty((len(weight), size, size))
    grams[:, :references] = _by_segment(head, blocks).sum(axis=1)
    grams[:, :, :references] = grams[:, :references].mT
    for i in range(references, size):
        grams[:, i, references:] = grams[:, i - references, :-references] + change[:, i - references]
    return grams


def _band(grams: np.ndarray) -> np.ndarray:
    """The block-diagonal matrix in LAPACK's lower band form, with room for the links between segments."""
    segments, size, _ = grams.shape
    band = np.zeros((size + 1, segments, size))
    for offset in range(size):
        band[offset, :, : size - offset] = np.diagonal(grams, -offset, 1, 2)
    return band


def _walk(band: np.ndarray, misfit: np.ndarray, stiffness: np.ndarray) -> tuple[np.ndarray, float]:
    """The most likely random walk away from the fixed path, and the log of its evidence."""
    system = band.copy()
    system[0, 1:] += stiffness
    system[0, :-1] += stiffness
    system[-1, :-1] = -stiffness
    factor, failed = linalg.lapack.dpbtrf(system.reshape(len(band), -1), lower=True)
    if failed:  # a reference with too few frequencies to pin down every tap
        return misfit, -np.inf
    drift = linalg.lapack.dpbtrs(factor, misfit.ravel(), lower=True)[0]
    evidence = (drift @ misfit.ravel() + (len(misfit) - 1) * np.log(stiffness).sum()) / 2 - np.log(
        factor[0]
    ).sum()
    return drift.reshape(misfit.shape), float(evidence)
