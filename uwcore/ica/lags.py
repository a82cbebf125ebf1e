"""Finding the delays at which the reference's noise reaches the sensors."""

import numpy as np
from scipy import fft, linalg

from uwcore.ica.path import MAX_DELAY, Problem
from uwcore.ica.settings import MAX_TAPS, TAPS

CHARGE = 3.0
"""What a tap must remove from the weighted squared error to be kept. By chance it removes 1."""


def first_lags(problems: list[Problem]) -> range:
    """A short filter, either with no delay or around the strongest one, whichever explains more."""
    usual, peak = range(TAPS), _strongest_delay(problems)
    if peak in usual:
        return usual
    delayed = range(peak - TAPS // 2, peak + TAPS // 2)
    gains = [_gains(problems, lags, np.arange(TAPS)).sum() for lags in (usual, delayed)]
    return delayed if gains[1] > 1.1 * gains[0] + _clearly(problems) else usual


def widen(lags: range, problems: list[Problem]) -> range:
    """Extend `lags` on either side, for as long as the new taps would clearly reduce what is left."""
    most = min(MAX_TAPS, len(problems[0].target) // 8) // len(problems[0].reference)
    room = most - len(lags)
    if room < 2:
        return lags
    before, after = 16 + len(lags) // 4, 48 + min(2 * len(lags), 128 + len(lags) // 2)
    peak = _strongest_delay(problems, stand_out=True)
    if lags.stop - most < peak < lags.start + most:  # a lone echo, perhaps far from the rest
        before, after = max(before, lags.start - peak + TAPS), max(after, peak - lags.stop + TAPS)
    before = min(before, room // 2, lags.start + MAX_DELAY + TAPS)
    after = min(after, room - before)
    wide = range(lags.start - before, lags.stop + after)
    kept = np.arange(before, before + len(lags))
    later = _growth(problems, wide, kept, np.arange(kept[-1] + 1, len(wide)))
    earlier = _growth(problems, wide, np.arange(before, kept[-1] + 1 + later), np.arange(before)[::-1])
    return range(lags.start - earlier, lags.stop + later)


def _growth(problems: list[Problem], wide: range, kept: np.ndarray, extra: np.ndarray) -> int:
    """How many of the `extra` taps pay their way, and a few more for the tail that cannot be seen yet."""
    gains = _gains(problems, wide, np.concatenate([kept, extra]))[len(kept) :]
    total = np.cumsum(gains - CHARGE * len(problems) * len(problems[0].reference))
    if not total.size or total.max() < _clearly(problems):
        return 0
    return min(int(1.1 * total.argmax()) + 3, len(extra))


def _gains(problems: list[Problem], lags: range, order: np.ndarray) -> np.ndarray:
    """The weighted squared error that each tap removes when they are added in `order`."""
    references = len(problems[0].reference)
    columns = ((len(lags) - 1 - order)[:, None] * references + np.arange(references)).ravel()
    gains = np.zeros(len(order))
    for problem in problems:
        gram, target = problem.totals(lags)
        factor = linalg.cholesky(gram[np.ix_(columns, columns)], lower=True, check_finite=False)
        steps = linalg.solve_triangular(factor, target[columns], lower=True, check_finite=False)
        gains += np.sum(steps.reshape(-1, references) ** 2, axis=1)
    return gains


def _clearly(problems: list[Problem]) -> float:
    return 30 + 10 * len(problems)


def _strongest_delay(problems: list[Problem], stand_out: bool = False) -> int:
    """The peak of the cross-correlation, with the reference's spectrum flattened (the phase transform)."""
    samples = len(problems[0].target)
    reach = min(MAX_DELAY, samples // 4)
    size = fft.next_fast_len(samples + reach, real=True)
    power = np.zeros(size)
    for problem in problems:
        spectra = fft.rfft(problem.history(range(1)), size)
        phases = spectra.conj() / (np.abs(spectra) + 1e-30)
        squares = fft.irfft(fft.rfft(problem.weighted_target, size) * phases, size) ** 2
        power += np.sum(squares / (squares.mean(axis=1, keepdims=True) + 1e-300), axis=0)
    power = np.concatenate([power[-reach:], power[:reach]])
    if stand_out and power.max() < power.mean() + _clearly(problems):
        return 0
    return int(power.argmax()) - reach
