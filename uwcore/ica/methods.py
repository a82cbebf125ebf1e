"""The tables of noise cancellers and of separation methods."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from uwcore.ica.auxiva import auxiva
from uwcore.ica.choice import least_noise
from uwcore.ica.delays import by_delays
from uwcore.ica.fastica import Fit, fastica
from uwcore.ica.filters import FindFilters
from uwcore.ica.gaussian_moments import gaussian_moments
from uwcore.ica.joint import joint
from uwcore.ica.settings import Settings
from uwcore.ica.time_frequency import time_frequency
from uwcore.methods import Method, MethodTable
from uwcore.progress import Progress

Canceller = Callable[[np.ndarray, np.ndarray, Settings, Progress], np.ndarray]


def _compiled(module: str, name: str) -> Canceller:
    """A canceller whose module loads Numba, which is slow to import, only when it is called."""
    return lambda *arguments: getattr(import_module(f"uwcore.ica.{module}"), name)(*arguments)


CANCELLERS = MethodTable[Canceller](
    Method("lms", "LMS", "Takes a small step downhill at each sample.", "baseline", _compiled("lms", "lms")),
    Method("nlms", "NLMS", "LMS with its step scaled to the noise.", "baseline", _compiled("lms", "nlms")),
    Method(
        "qrrls",
        "QR-RLS",
        "Exact least squares, updated at each sample.",
        "paper",
        _compiled("qrrls", "qrrls"),
    ),
    Method("joint", "Joint", "Measures the noise's path where each source is quiet.", "ours", joint),
)


@dataclass(frozen=True)
class Steps:
    """A separation method: the canceller that runs first, if any, and how the matrix is then found.

    `unmix` takes white channels, and their noise covariance if it is known. A method with no single matrix
    has `filters` in its place.
    """

    canceller: str | None
    unmix: Callable[[np.ndarray, np.ndarray | None], Fit] | None
    filters: FindFilters | None = None

    @property
    def needs_reference(self) -> bool:
        return self.canceller is not None and self.unmix is not None


def _plain(z: np.ndarray, noise: np.ndarray | None) -> Fit:
    return fastica(z)


METHODS = MethodTable[Steps](
    Method("fastica", "FastICA", "Ordinary ICA, which ignores the noise.", "baseline", Steps(None, _plain)),
    Method(
        "gaussian-moments",
        "Gaussian moments",
        "FastICA corrected for Gaussian noise of known strength.",
        "baseline",
        Steps(None, gaussian_moments),
    ),
    Method(
        "lms-ica",
        "LMS-ICA",
        "An LMS filter cancels the noise, then FastICA separates.",
        "baseline",
        Steps("lms", _plain),
    ),
    Method(
        "nlms-ica",
        "NLMS-ICA",
        "As LMS-ICA, with the step scaled to the noise.",
        "baseline",
        Steps("nlms", _plain),
    ),
    Method(
        "qrrls-ica",
        "QRRLS-ICA",
        "A recursive least-squares filter cancels the noise, then FastICA separates.",
        "paper",
        Steps("qrrls", _plain),
    ),
    Method(
        "joint",
        "Joint",
        "Cancels and separates together, measuring the noise where each source is quiet.",
        "ours",
        Steps("joint", lambda z, _: least_noise(z)),
    ),
    Method(
        "time-frequency",
        "Time-frequency",
        "Needs no reference: finds each source where it stands above the noise in the spectrogram.",
        "ours",
        Steps(None, lambda z, _: time_frequency(z)),
    ),
    Method(
        "auxiva",
        "AuxIVA",
        "Unmixes each frequency on its own, for rooms and arrays with delays and echoes.",
        "ours",
        Steps("joint", None, auxiva),
    ),
    Method(
        "delays",
        "Delay fit",
        "Tells steady sources, such as ships, apart by their delays across an array in open water.",
        "ours",
        Steps("joint", None, by_delays),
    ),
)
