"""The direct path's delay and amplitude, averaged over what an echo too close to resolve may have done.

A greedy fit commits to one explanation, and a close echo makes several almost equally good. So every pair of
a direct path and one close echo is weighed by its Bayesian evidence, with Gaussian priors on both
amplitudes. Two priors compete for the direct path: a free amplitude, and a steady one that is the same, in
size and phase, as in the neighbouring pulses. A steady phase pins the delay to a fraction of a cycle.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit, logsumexp

from uwcore.enhancement import paper
from uwcore.enhancement.correlation import Correlations
from uwcore.enhancement.path_fit import STRONG_PATH, Paths, fit_paths
from uwcore.enhancement.replica import add_at, correlate, turns

_POINTS_PER_CELL = 24
_REACH = 2 * _POINTS_PER_CELL
_GAPS = np.arange(0, 3 * _POINTS_PER_CELL + 1, 3)  # the gap 0 stands for no close echo
_ECHO_POWER = 0.3  # of the direct path's
_MODEL_ERROR = 1e-2  # likewise: no replica is exact, however low the noise
_MOST_CYCLES_PER_CELL = 2.5  # beyond this, one cycle cannot be told from the next
_FEWEST_NEIGHBOURS = 4
_STEADY_SPREAD, _LONE_SPREAD = 0.004, 0.02  # the prior's variance, as a share of its mean's power


def direct_path(
    correlations: Correlations, paths: Paths, *, related: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Each pulse's delay and complex amplitude. `related` says that the rows come from one source."""
    rows, column = np.arange(len(paths.delays)), paths.direct
    first, amplitude = paths.delays[rows, column], paths.amplitudes[rows, column]
    step = correlations.cell / _POINTS_PER_CELL
    at = first[:, None] + step * np.arange(-_REACH, _REACH + _GAPS[-1] + 1)
    power = np.maximum(np.abs(amplitude) ** 2, 1e-30)
    left = correlations.unexplained(at, paths.delays, _settled(paths, first, correlations.cell))
    pairs = _Pairs(
        left, correlations.response(step * _GAPS), correlations.noise + _MODEL_ERROR * power, power
    )

    evidence, weights, means = pairs.posterior(np.zeros(rows.size), power)
    if abs(correlations.carrier) * correlations.cell < _MOST_CYCLES_PER_CELL:
        pooled = related and rows.size >= _FEWEST_NEIGHBOURS
        # A pulse on its own is expected to arrive in the phase in which it was sent.
        steady, variance = (
            _steady_prior(amplitude, correlations.noise)
            if pooled
            else (np.abs(amplitude), _LONE_SPREAD * power)
        )
        steady_evidence, steady_weights, steady_means = pairs.posterior(steady, variance)
        share = np.full(rows.size, 0.5)
        for _ in range(5 if pooled else 1):  # learn how many of the pulses are steady
            prior = np.clip(share.mean(), 0.02, 0.98)
            share = expit(steady_evidence - evidence + np.log(prior / (1 - prior)))
        weights += share[:, None] * (steady_weights - weights)
        means += share[:, None] * (steady_means - means)

    at = at[:, : weights.shape[1]]
    delays = correlations.peak_centre(at, weights)
    return delays, np.sum(means * correlations.response(delays[:, None] - at), axis=1)


def path_fit_windows(windows: np.ndarray) -> np.ndarray:
    """The direct pulse in each of the paper's windows, taken one by one in white noise."""
    pulse, lead = paper.REPLICA, 64
    scales = np.abs(windows).max(axis=1, keepdims=True) + 1e-300
    values = correlate(np.pad(windows / scales, ((0, 0), (lead, 0))), pulse.samples)
    lags, delays = np.arange(-paper.WINDOW, paper.WINDOW + 1), np.arange(values.shape[1]) - lead
    shape = correlate(np.pad(pulse.samples, (paper.WINDOW, len(paper.SHIFTED))), pulse.samples)
    variance = np.median(np.abs(np.fft.rfft(windows / scales)) ** 2, axis=1) / np.log(2) / paper.WINDOW
    correlations = Correlations(
        (values * turns(-pulse.centre * (delays + lead))).astype(np.complex64),
        (shape * turns(-pulse.centre * lags)).astype(np.complex64),
        2 * variance / (pulse.samples @ pulse.samples),
        1.0,
        pulse.centre,
        pulse.cell,
    )
    own = np.broadcast_to((delays > -pulse.cell) & (delays < len(paper.SHIFTED) + pulse.cell), values.shape)
    starts, amplitudes = direct_path(correlations, fit_paths(correlations, own), related=False)
    cleaned = np.zeros_like(windows)
    for window, start, amplitude in zip(cleaned, starts[:, None] - lead, amplitudes[:, None], strict=True):
        add_at(window, *pulse.delayed(start, amplitude))
    return cleaned * scales


def _steady_prior(amplitudes: np.ndarray, noise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The typical amplitude, and a variance that widens when the sizes scatter more than noise explains."""
    sizes = np.abs(amplitudes)
    size = np.median(sizes)
    scatter = 2 * (1.48 * np.median(np.abs(sizes - size))) ** 2
    # The allowance for model error must not pull true differences of level towards the typical one.
    excess = np.maximum(scatter - 2 * noise, 0) * (1 + _MODEL_ERROR * size**2 / noise)
    mean = size * np.exp(1j * np.angle(np.sum(np.sign(amplitudes))))
    return np.full(sizes.size, mean), _STEADY_SPREAD * size**2 + np.minimum(excess, size**2)


def _settled(paths: Paths, first: np.ndarray, cell: float) -> np.ndarray:
    """The amplitudes, with zeros for the direct path, its strongest close echo and any weak forerunner."""
    gaps = (paths.delays - first[:, None]) / cell
    close = np.abs(paths.amplitudes) * ((gaps > 0) & (gaps < 2.5))
    reopened = ((gaps <= 0) & (gaps > -2)) | ((close > 0) & (close == close.max(axis=1, keepdims=True)))
    return np.where(reopened, 0, paths.amplitudes)


class _Pairs:
    """The correlation at each direct delay and each gap after it, (pulses, delays, gaps), in noise units."""

    def __init__(self, left: np.ndarray, overlap: np.ndarray, noise: np.ndarray, power: np.ndarray) -> None:
        self.unit = np.sqrt(noise)[:, None, None]
        self.echo = sliding_window_view(left, _GAPS[-1] + 1, axis=1)[:, :, _GAPS] / self.unit
        self.direct = self.echo[:, :, :1]
        self.overlap = overlap
        self.echo_variance = (power / noise)[:, None, None] * np.where(_GAPS, _ECHO_POWER, 1e-9)

    def posterior(self, mean: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The log evidence, each delay's probability, and that times the amplitude expected there."""
        mu, s = mean[:, None, None] / self.unit, variance[:, None, None] / self.unit**2
        # Integrate the echo's amplitude out, and then the direct path's.
        shrink = self.echo_variance / (1 + self.echo_variance)
        seen = self.direct - shrink * self.overlap.conj() * self.echo
        precision = 1 - shrink * np.abs(self.overlap) ** 2 + 1 / s
        amplitude = (seen + mu / s) / precision
        log_weights = shrink * np.abs(self.echo) ** 2 + precision * np.abs(amplitude) ** 2
        log_weights += (
            np.log(np.where(_GAPS, 1, _GAPS.size) * (1 - shrink) / (s * precision)) - np.abs(mu) ** 2 / s
        )
        echo = shrink * np.abs(self.echo - self.overlap * amplitude)
        too_weak = (np.abs(amplitude) < STRONG_PATH * echo) & (_GAPS > 0)
        log_weights[too_weak] = -np.inf
        evidence = logsumexp(log_weights, axis=(1, 2))
        weights = np.exp(log_weights - evidence[:, None, None])
        return evidence, weights.sum(axis=2), (weights * amplitude).sum(axis=2) * self.unit[:, 0]
