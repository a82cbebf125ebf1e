"""Enhancement: find a known sonar pulse in a recording, and return it without its echoes and the noise."""

from uwcore.enhancement.arrival_net import train_network
from uwcore.enhancement.comparison import compare, paper_test
from uwcore.enhancement.estimate import PulseEstimate, estimate_pulse
from uwcore.enhancement.methods import METHODS, denoise_windows
from uwcore.enhancement.metrics import median_snr_db, pooled_snr_db
from uwcore.enhancement.pipeline import enhance, usable_methods
from uwcore.enhancement.pulses import hfm, lfm, tone_burst
from uwcore.enhancement.replica import pulse_from
from uwcore.enhancement.result import Arrival, Echo, Enhancement
from uwcore.enhancement.simulation import Simulation, simulate

__all__ = [
    "METHODS",
    "Arrival",
    "Echo",
    "Enhancement",
    "PulseEstimate",
    "Simulation",
    "compare",
    "denoise_windows",
    "enhance",
    "estimate_pulse",
    "hfm",
    "lfm",
    "median_snr_db",
    "paper_test",
    "pooled_snr_db",
    "pulse_from",
    "simulate",
    "tone_burst",
    "train_network",
    "usable_methods",
]
