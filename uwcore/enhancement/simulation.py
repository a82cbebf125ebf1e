"""The field protocol: a continuous simulated recording, with fractional delays and an unknown gain."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from uwcore.checks import positive
from uwcore.enhancement import paper
from uwcore.enhancement.doppler import moving
from uwcore.enhancement.replica import Replica, add_at
from uwcore.errors import InputError

NOISES = {"white": "White", "rumble": "Ship rumble", "shrimp": "Snapping shrimp"}


@dataclass(frozen=True, eq=False)
class Simulation:
    """A recording, the direct pulses alone, and the times at which they start."""

    samples: np.ndarray
    clean: np.ndarray
    times_s: np.ndarray
    pulse: np.ndarray
    rate_hz: float
    period_s: float


def simulate(
    pulse: ArrayLike = paper.PULSE,
    *,
    rate_hz: float = paper.RATE_HZ,
    count: int = 10,
    snr_db: float = paper.TEST_SNR_DB,
    period_s: float = 0.1,
    echoes: int = 3,
    longest_delay_s: float = paper.LONGEST_DELAY / paper.RATE_HZ,
    noise: str = "white",
    speed_m_s: float = 0.0,
    sound_speed_m_s: float = 1_500.0,
    silent: bool = False,
    seed: int = 0,
) -> Simulation:
    """Send a pulse once in each period, a little irregularly, through a channel that changes every time.

    The echoes have the paper's strengths and a random sign. As in the paper, `snr_db` compares pulse and
    echoes with the white noise in a window of 2.5 pulse lengths. "rumble" and "shrimp" add to that white
    noise. With `silent`, nothing is sent and the noise stays as it would have been.
    """
    if noise not in NOISES:
        raise InputError(f"There is no noise {noise!r}. Choose one of: {', '.join(NOISES)}.")
    rng = np.random.default_rng(seed)
    sent = Replica.of(pulse, rate_hz)
    replica = moving(sent, speed_m_s, sound_speed_m_s)
    longest_delay = max(longest_delay_s * rate_hz, 1)
    period = max(round(positive(period_s, "period") * rate_hz), int(4 * replica.size + longest_delay))
    slots = np.arange(int(positive(count, "number of pulses"))) * period + replica.size
    starts = slots + rng.uniform(0, 2 * paper.LEAD_PULSES * replica.size, count)
    received, clean = np.zeros((2, count * period))
    low, high = np.array([paper.ECHO_AMPLITUDES[min(echo, 2)] for echo in range(echoes)]).reshape(-1, 2).T
    for start in starts:
        delays = start + np.append(0, rng.uniform(1, longest_delay, echoes))
        amplitudes = np.append(1, rng.uniform(low, high) * rng.choice([-1, 1], echoes))
        add_at(received, *replica.delayed(delays, amplitudes))
        add_at(clean, *replica.delayed(delays[:1], amplitudes[:1]))
    power = np.sum(received**2) / (count * paper.WINDOW_PULSES * replica.size)
    background = np.sqrt(power / 10 ** (snr_db / 10)) * _noise(noise, received.size, rate_hz, rng)
    gain = 10 ** rng.uniform(-2.5, -1.5)
    if silent:
        return Simulation(gain * background, 0 * clean, starts[:0], sent.samples, rate_hz, period / rate_hz)
    return Simulation(
        gain * (received + background),
        gain * clean,
        starts / rate_hz,
        sent.samples,
        rate_hz,
        period / rate_hz,
    )


def _noise(kind: str, size: int, rate_hz: float, rng: np.random.Generator) -> np.ndarray:
    noise = rng.standard_normal(size)
    if kind == "rumble":
        frequencies_hz = np.fft.rfftfreq(size, 1 / rate_hz)
        noise = np.fft.irfft(np.fft.rfft(noise) * np.hypot(1, 30 / (1 + (frequencies_hz / 400) ** 2)), size)
    if kind == "shrimp":
        for place in rng.integers(size, size=int(40 * size / rate_hz)):
            add_at(
                noise, place, rng.lognormal(2.5, 0.7) * rng.standard_normal(24) * np.exp(-np.arange(24) / 5)
            )
    return noise
