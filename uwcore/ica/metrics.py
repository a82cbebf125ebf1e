"""How good a separation is: against the truth in a simulation, and without it for a recording."""

import numpy as np
from numpy.typing import ArrayLike

from uwcore.checks import real_array
from uwcore.decibels import ratio_db
from uwcore.errors import InputError
from uwcore.ica.signals import excerpt

FAILURE_PI = 3.7
"""Above this performance index the paper calls a separation failed."""


def performance_index(p: ArrayLike) -> float:
    """How far P = W A is from a scaled permutation: 0 is perfect, 12 the worst for three sources.

        PI = sum_i (sum_j |p_ij| / max_k |p_ik| - 1) + sum_j (sum_i |p_ij| / max_k |p_kj| - 1)

    The rows of W should give outputs of unit variance, as those from `separate` do. Random 3 x 3 matrices
    score about 5. PI counts cross-talk only: outputs can score well and still be full of noise.
    """
    size = np.abs(real_array(p, "matrix P", dimensions=(2,)))
    if not (size.any(axis=0).all() and size.any(axis=1).all()):
        raise InputError("The matrix P has a row or column of zeros, so it has no performance index.")
    return float(sum(np.sum(size.sum(axis) / size.max(axis) - 1) for axis in (0, 1)))


def snr_db(signal: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Per channel, the truth's power over that of the difference."""
    return ratio_db(truth.var(axis=-1), (signal - truth).var(axis=-1))


def match(outputs: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """For each source, the index of its output, under the one-to-one pairing that correlates best."""
    from scipy.sparse import csr_array  # scipy.optimize would take far longer to load
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    return min_weight_full_bipartite_matching(csr_array(2 - correlations(sources, outputs) ** 2))[1]


def output_snr_db(outputs: ArrayLike, sources: ArrayLike) -> np.ndarray:
    """The paper's measure, per source: fit it to its output by least squares, then fitted over residual."""
    outputs, sources = (np.atleast_2d(real_array(each, "signals")) for each in (outputs, sources))
    if len(outputs) < len(sources) or outputs.shape[1] != sources.shape[1]:
        raise InputError("Give at least as many outputs as sources, all of the same length.")
    fitted = np.diag(correlations(outputs[match(outputs, sources)], sources)) ** 2
    return ratio_db(fitted, np.maximum(1 - fitted, 0))


def dependence(signals: np.ndarray) -> float:
    """How much the channels still have in common: 0 for independent signals, 1 for copies.

    It is the correlation between the magnitudes of two channels, averaged over all pairs. Plain correlation
    would not do, since whitening removes it without separating anything.
    """
    magnitudes = np.abs(excerpt(signals))
    pairs = correlations(magnitudes, magnitudes)[np.triu_indices(len(signals), 1)]
    return float(np.abs(pairs).mean()) if pairs.size else 0.0


def correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    a, b = (each - each.mean(axis=1, keepdims=True, dtype=np.float64) for each in (first, second))
    norms = np.sqrt(np.outer(np.vecdot(a, a), np.vecdot(b, b)))
    return np.vecdot(a[:, None], b) / np.maximum(norms, np.finfo(float).tiny)
