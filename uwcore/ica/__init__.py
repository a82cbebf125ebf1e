"""Noisy ICA: cancel a noise that a reference sensor hears, and separate the sources that remain."""

from uwcore.ica.adaptive import DivergedError
from uwcore.ica.analysis import Analysis, analyse
from uwcore.ica.cancellation import cancel_noise
from uwcore.ica.methods import CANCELLERS, METHODS
from uwcore.ica.metrics import FAILURE_PI, dependence, output_snr_db, performance_index
from uwcore.ica.separation import Separation, separate
from uwcore.ica.simulation import Scene, simulate

__all__ = [
    "CANCELLERS",
    "FAILURE_PI",
    "METHODS",
    "Analysis",
    "DivergedError",
    "Scene",
    "Separation",
    "analyse",
    "cancel_noise",
    "dependence",
    "output_snr_db",
    "performance_index",
    "separate",
    "simulate",
]
