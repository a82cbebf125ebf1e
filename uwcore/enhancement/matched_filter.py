"""The matched filter: the pulse is taken to be at the strongest peak of its correlation with the input.

This is the best that can be done for one path in white noise. With echoes it goes wrong whenever two of them
add up to more than the direct path, or one lies close enough to shift its peak.
"""

import numpy as np

from uwcore.enhancement import paper
from uwcore.enhancement.correlation import Correlations
from uwcore.enhancement.path_fit import Paths
from uwcore.enhancement.replica import correlate


def strongest_peak(correlations: Correlations, paths: Paths) -> tuple[np.ndarray, np.ndarray]:
    """The delay and amplitude at the top of the envelope, sought beside each of the fitted paths."""
    near = correlations.cell * np.linspace(-1, 1, 49)
    at = (paths.delays[:, :, None] + near).reshape(len(paths.delays), -1)
    values = correlations.at(at) * (paths.amplitudes != 0).repeat(near.size, axis=1)
    best = np.arange(len(at)), np.argmax(np.abs(values), axis=1)
    return at[best], values[best]


def matched_filter_windows(windows: np.ndarray) -> np.ndarray:
    """The paper's pulse starts at a whole sample and keeps its phase, so the real part decides."""
    values = correlate(windows, paper.PULSE).real[:, : len(paper.SHIFTED)]
    starts = np.argmax(np.abs(values), axis=1)
    return np.take_along_axis(values, starts[:, None], axis=1) * paper.SHIFTED[starts]
