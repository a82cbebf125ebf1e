"""The spectrum's shape: band levels less their mean, and a Gaussian model of how they vary."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from uwcore.assessment.lines import LOWEST_HZ
from uwcore.assessment.spectra import band_sums, decibels, decidecade_edges


def band_edges(top_hz: float, *, parts: int) -> np.ndarray:
    """Decidecade bands cut into `parts`, and 1 Hz bands where those would be narrower."""
    edges = decidecade_edges(LOWEST_HZ, top_hz, parts=parts)
    if edges[1] - edges[0] >= 1:
        return edges
    edges = edges[1:][np.diff(edges) >= 1]
    return np.r_[np.arange(LOWEST_HZ - 0.5, edges[0] - 0.9), edges]


def band_shape(spectrum: np.ndarray, edges: np.ndarray) -> np.ndarray:
    level_db = decibels(band_sums(spectrum, edges) / np.diff(edges))
    return level_db - level_db.mean(axis=-1, keepdims=True)


def band_peaks_db(spectrum: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """How far each band's strongest bin rises above its mean. A band's level alone hides a narrow line."""
    strongest = np.maximum.reduceat(spectrum, (edges + 0.5).astype(int), axis=-1)[..., :-1]
    return decibels(strongest) - decibels(band_sums(spectrum, edges) / np.diff(edges))


def expected_covariance(edges: np.ndarray, own_db: np.ndarray | float = 1.0) -> np.ndarray:
    """How band levels are taken to vary before any data is seen, in dB².

    Each band has `own_db` of its own and the sampling error of a 2 s clip; range, sea state and surface
    interference add changes of 2 dB that are smooth over one octave and over three.
    """
    octaves = np.log2(edges[1:] * edges[:-1]) / 2
    apart = np.abs(octaves[:, None] - octaves)
    own = own_db**2 + 4.34**2 / (1 + 2 * np.diff(edges))
    return np.diag(own) + 4 * (np.exp(-apart) + np.exp(-0.5 * (apart / 3) ** 2))


class Gaussians:
    """One mean for each group of rows and one covariance for all: linear discriminant analysis.

    The covariance is shrunk towards `expected`, which counts for as much as `weight` rows. It is
    therefore sound with far fewer rows than columns, even with one.
    """

    def __init__(self, groups: Sequence[np.ndarray], expected: np.ndarray, *, weight: float = 20) -> None:
        self._means = np.array([rows.mean(axis=0) for rows in groups])
        residuals = np.vstack([rows - mean for rows, mean in zip(groups, self._means, strict=True)])
        covariance = (residuals.T @ residuals + weight * expected) / (len(residuals) + weight)
        self._factor = np.linalg.cholesky(covariance)

    def squared_distances(self, rows: np.ndarray) -> np.ndarray:
        """The squared Mahalanobis distance of each row from each mean: (rows, groups)."""
        stacked = np.vstack([self._means, rows]).T
        white = linalg.solve_triangular(self._factor, stacked, lower=True, check_finite=False).T
        means, points = np.split(white, [len(self._means)])
        return np.square(points[:, None] - means).sum(axis=-1)
