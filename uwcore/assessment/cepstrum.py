"""Mel-frequency cepstral coefficients (MFCCs), the paper's features."""

from functools import lru_cache

import numpy as np
from scipy import fft

from uwcore.assessment.clips import Clips
from uwcore.assessment.learner import Learner
from uwcore.assessment.spectra import decibels, density, frames

FRAME_S = 0.06
COEFFICIENTS = 24


@lru_cache(maxsize=32)
def mel_points_hz(top_hz: float) -> np.ndarray:
    """Points half a mel apart on Slaney's scale, which is linear below 1 kHz and logarithmic above.

    They do not move with `top_hz`, so recordings of any rate have the same bands, up to the last they hold.
    """
    mel = np.arange(0, 64, 0.5)
    hz = np.where(mel < 15, mel * 200 / 3, 1000 * 6.4 ** ((mel - 15) / 27))
    return hz[hz <= top_hz]


@lru_cache(maxsize=16)
def _filters(length: int, rate_hz: float, top_hz: float) -> np.ndarray:
    """Triangles of unit area over the bins of an FFT: (bins, bands)."""
    points = mel_points_hz(top_hz)
    hz = np.arange(int(top_hz * length / rate_hz) + 1)[:, None] * rate_hz / length
    low, centre, high = points[:-2], points[1:-1], points[2:]
    triangles = np.minimum((hz - low) / (centre - low), (high - hz) / (high - centre)).clip(0)
    return (triangles * 2 / (high - low) * rate_hz / length).astype(np.float32)


def mel_density(samples: np.ndarray, rate_hz: float, top_hz: float) -> np.ndarray:
    """Power per hertz in each mel band, for frames of 60 ms every 30 ms: (..., frames, bands)."""
    length = round(FRAME_S * rate_hz)
    filters = _filters(length, rate_hz, top_hz)
    return density(frames(samples, length, length // 2), rate_hz, bins=len(filters)) @ filters


def mfcc(mel: np.ndarray) -> np.ndarray:
    """Coefficients 1 to 24 of the cosine transform of the band levels.

    They trace the spectrum's outline and smooth its lines away. Coefficient 0 is the overall level:
    leaving it out is the paper's normalisation.
    """
    return fft.dct(decibels(mel), norm="ortho")[..., 1 : COEFFICIENTS + 1]


class CepstralLearner(Learner):
    """What the methods that work on MFCCs share."""

    @staticmethod
    def describe(clips: np.ndarray, rate_hz: float, top_hz: float) -> dict[str, np.ndarray]:
        return {"mel": mel_density(clips, rate_hz, top_hz)}

    def mel(self, clips: Clips) -> np.ndarray:
        return clips.features["mel"][..., : len(mel_points_hz(self.top_hz)) - 2]

    def power(self, clips: Clips) -> np.ndarray:
        points = mel_points_hz(self.top_hz)
        return self.mel(clips).mean(axis=1) @ (points[2:] - points[:-2]) / 2
