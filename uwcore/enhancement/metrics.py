"""How enhancement is scored. Windows are rows."""

from functools import partial

import numpy as np

from uwcore.decibels import ratio_db
from uwcore.enhancement import paper
from uwcore.enhancement.pipeline import windows_at
from uwcore.enhancement.replica import Replica, correlate
from uwcore.enhancement.simulation import Simulation

HIT_SAMPLES = 2

_decibels = partial(ratio_db, limit_db=100)


def pooled_snr_db(outputs: np.ndarray, targets: np.ndarray) -> float:
    """Target energy over error energy, each summed over all windows. A few bad windows pull it down."""
    return float(_decibels(np.sum(targets**2), np.sum((outputs - targets) ** 2)))


def median_snr_db(outputs: np.ndarray, targets: np.ndarray) -> float:
    """The typical window's SNR. A mean of decibels would mislead, as an exact window scores infinity."""
    return float(np.median(_decibels(np.sum(targets**2, axis=-1), np.sum((outputs - targets) ** 2, axis=-1))))


def field_snr_db(signal: np.ndarray, simulation: Simulation) -> float:
    """The pooled SNR in a window of 2.5 pulse lengths around each simulated pulse."""
    replica, starts = Replica(simulation.pulse, simulation.rate_hz), simulation.times_s * simulation.rate_hz
    return pooled_snr_db(
        windows_at(signal, replica, starts)[0], windows_at(simulation.clean, replica, starts)[0]
    )


def hit_share(times_s: np.ndarray, true_times_s: np.ndarray, tolerance_s: float) -> float:
    """The share of the true pulses that have an arrival within the tolerance."""
    padded = np.concatenate([[-np.inf], np.sort(times_s), [np.inf]])
    after = np.searchsorted(padded, true_times_s)
    return float(
        np.mean(np.minimum(padded[after] - true_times_s, true_times_s - padded[after - 1]) <= tolerance_s)
    )


def estimated_snr_db(windows: np.ndarray, replica: Replica) -> float:
    """The paper's river-trial measure, which needs no target: power in the pulse over power outside."""
    lead = round(paper.LEAD_PULSES * replica.size)
    inside = np.zeros(windows.shape[1], bool)
    inside[lead : lead + replica.size] = True
    return float(_decibels(np.mean(windows[:, inside] ** 2), np.mean(windows[:, ~inside] ** 2)))


def sidelobe_db(windows: np.ndarray, replica: Replica) -> float:
    """The median, over windows, of the matched filter's highest point outside its main peak, relative to it.

    A clean linear sweep gives about −13 dB; an echo of 0.75 raises that to −2.5 dB.
    """
    envelopes = np.abs(correlate(windows, replica.samples))
    distance = np.abs(np.arange(windows.shape[1]) - np.argmax(envelopes, axis=1)[:, None])
    sidelobes = np.max(envelopes * (distance > replica.cell), axis=1)
    return float(np.median(_decibels(sidelobes**2, envelopes.max(axis=1) ** 2)))
