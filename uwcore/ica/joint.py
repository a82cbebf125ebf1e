"""Cancelling and separating together, so that each helps the other.

An adaptive filter's error is the signal itself, which keeps jolting the filter. But once the sources are
apart, each has moments and frequencies at which it is quiet, and there the noise can be measured almost
exactly. So the method takes turns: separate, model each source as Gaussian with its own spectrum and a
variance that changes from block to block, and fit the noise's path to each source under that model.
It finds the path's delay, length and rate of drift by itself.
"""

from functools import partial

import numpy as np

from uwcore.ica.ends import guesses, mute_bursts
from uwcore.ica.lags import first_lags, widen
from uwcore.ica.patches import diagonalise, patch_covariances
from uwcore.ica.path import BLOCK, MARGIN, Path, Problem, fit_path
from uwcore.ica.settings import Settings
from uwcore.ica.signals import chunks, covariance, excerpt, means, predictor, transform, whiten, window
from uwcore.progress import Progress

PIECE = 2**17
"""Longer recordings are cleaned in pieces, each with its own model."""
MAX_TURNS = 12
ORDER = 32
"""The order of the autoregressive model of each source's spectrum."""


def joint(mixtures: np.ndarray, reference: np.ndarray, settings: Settings, progress: Progress) -> np.ndarray:
    """The mixtures without what the reference explains. A reference that explains nothing does no harm."""
    cleaned = np.empty_like(mixtures)
    offset, reference_offset = means(mixtures), means(reference)
    for piece in chunks(mixtures.shape[1], progress, PIECE):
        x = mixtures[:, piece] - offset
        u = window(reference, piece.start - MARGIN, piece.stop + MARGIN, reference_offset)
        q, references = whiten(covariance(x)), whiten(covariance(u[:, MARGIN:-MARGIN])) @ u
        if len(q) and len(references):
            z = transform(q, x)
            recorded = slice(MARGIN - piece.start, MARGIN - piece.start + mixtures.shape[1])
            noise, leftover = _noise(z, references, recorded, settings.taps)
            colouring = x @ z.T / z.shape[1]
            x -= colouring @ noise
            mute_bursts(x, colouring @ leftover)
        cleaned[:, piece] = x
    return cleaned


def _noise(z: np.ndarray, u: np.ndarray, recorded: slice, taps: int | None) -> tuple[np.ndarray, np.ndarray]:
    """The part of the white channels `z` that comes from the reference, and a sample of what it may miss
    for want of the reference outside `recorded`."""
    count, samples = z.shape
    padded = -(-samples // BLOCK) * BLOCK
    noise, w, cost, settled = np.zeros_like(z), np.eye(count), np.inf, True
    # With more channels than sources, some outputs would be exactly zero, and their weights infinite.
    hiss = 1e-4 * (np.random.default_rng(0).random(z.shape) - 0.5)
    for turn in range(MAX_TURNS):
        offset = means(z - noise)
        cleaned = z - noise - offset + hiss
        if turn:  # at first the noise hides the sources
            w = _separate(cleaned, w)
        # The first fit is not whitened: a notch at a hum that is still there would hide it for good.
        models = [_model(y, u, ORDER if turn else 0) for y in window(w @ cleaned, 0, padded)]
        residuals = [residual for _, residual in models]
        precision = np.mean([np.log(each.weights[1:-1]) for each in residuals])
        before, cost = cost, -precision - 2 * np.linalg.slogdet(w)[1] / count  # minus the log-likelihood
        if turn > 1 and settled and cost > before - 0.05:
            break
        if not turn:
            lags = range(taps) if taps else first_lags(residuals)
        elif not taps:
            wider = widen(lags, residuals)
            lags, settled = wider, wider == lags
        targets = window(w @ (z - offset), 0, padded)
        paths = [_fit(y, *model, lags) for y, model in zip(targets, models, strict=True)]
        heard = partial(_heard, np.linalg.inv(w), paths, samples)
        noise = heard(u)
    leftover = np.zeros_like(z)
    for guess, error in guesses(u, recorded, lags):
        # A noise that was switched on with the recording has no past to predict.
        if np.var(z - noise - (extra := heard(guess))) < np.var(z - noise):
            noise += extra
        leftover += heard(error)
    return noise - means(noise), leftover


def _heard(mixing: np.ndarray, paths: list[Path], samples: int, u: np.ndarray) -> np.ndarray:
    """The reference `u` as the channels hear it, given its path to each source."""
    return mixing @ [path.apply(u, samples + -samples % BLOCK)[:samples] for path in paths]


def _separate(cleaned: np.ndarray, w: np.ndarray) -> np.ndarray:
    """Improve the unmixing matrix, starting from the last one."""
    powers, axes = np.linalg.eigh(covariance(w @ cleaned))
    w = axes / np.sqrt(np.maximum(powers, 1e-12 * powers[-1])) @ axes.T @ w
    return diagonalise(patch_covariances(w @ excerpt(cleaned, 2**15)), 10) @ w


def _fit(y: np.ndarray, whitening: np.ndarray, residual: Problem, lags: range) -> Path:
    """Generalised least squares: fit the path to the noisy source `y`, whitened and weighted as modelled.

    Blocks in which the reference is all but silent are left out, as its own hiss would pull the path to zero.
    The first block counts a little: a tone leaves most taps free, and they would burst out at the start.
    """
    heard = sum(_variances(each) for each in residual.history(range(1)))
    weights = residual.weights * (heard > 0.01 * np.quantile(heard, 0.9))
    weights[0] = 1 / (y.var() * whitening @ whitening + 1e-20)
    return fit_path(Problem(_filter(whitening, y), residual.reference, weights), lags)


def _model(source: np.ndarray, u: np.ndarray, order: int) -> tuple[np.ndarray, Problem]:
    """The filter that whitens a source, and the source and reference after it, weighted by block.

    The spectrum is fitted to the source with its loudness evened out, so that quiet moments count too.
    """
    loudness = np.sqrt(_variances(source))
    even = source / np.interp(np.arange(len(source)) / BLOCK - 0.5, np.arange(len(loudness)), loudness)
    whitening = np.append(1, -predictor(even, order, hiss=1e-5, floor=1e-9))
    innovation = _filter(whitening, source)
    weights = 1 / _variances(innovation)
    weights[[0, -1]] = 0  # the whitening filter's start, and the padding
    return whitening, Problem(innovation, np.array([_filter(whitening, each) for each in u]), weights)


def _variances(signal: np.ndarray) -> np.ndarray:
    """The power in each block, shared with its neighbours so that no block can be fitted to nothing."""
    powers = np.mean(signal.reshape(-1, BLOCK) ** 2, axis=1)
    shared = np.convolve(np.pad(powers, 1, "edge"), [0.25, 0.5, 0.25], "valid")
    return shared + 1e-7 * powers.mean() + 1e-20


def _filter(taps: np.ndarray, signal: np.ndarray) -> np.ndarray:
    return np.convolve(signal, taps)[: len(signal)]
