"""Simulated ship noise: machinery lines, propeller-modulated cavitation and sea noise, with faults.

No two passes are alike. Speed, range, sea state, the strength of each line and the interference of
the direct path with its reflection from the surface (Lloyd's mirror) are drawn afresh for each.
"""

import numpy as np
from scipy import fft

from uwcore.checks import positive
from uwcore.errors import InputError
from uwcore.recording import Recording

FAULTS = {
    "line": "New machinery line",
    "imbalance": "Imbalance",
    "knocks": "Bearing knocks",
    "blade": "Damaged blade",
    "cavitation": "More cavitation",
}
CRUISING_RPM = 180.0
SLOW_RPM = 120.0
RATE_HZ = 16_000
MAX_DURATION_S = 600
_TABLE = 8192  # points per cycle of a periodic sound


def ship_blades(ship: int) -> int:
    """The number of blades on the propeller of simulated ship number `ship`."""
    return 4 + ship % 2


def fault_line_hz(ship: int) -> float:
    """Where the fault "line" appears on simulated ship number `ship`."""
    return round(np.random.default_rng([ship, 1]).uniform(520, 1400), 1)


def simulate_pass(
    *,
    duration_s: float = 10.0,
    shaft_rpm: float = CRUISING_RPM,
    fault: str | None = None,
    severity: float = 0.5,
    variation: float = 1.0,
    gain_db: float = 0.0,
    ship: int = 0,
    seed: int = 0,
) -> Recording:
    """One pass of a simulated ship, at 16 kHz. `ship` picks the vessel and `seed` the pass.

    `variation` scales every difference between passes: at 1, speed varies by 1% and range by 2 dB.
    `severity` runs from 0 (no fault) to 1; at the moderate 0.5 the faults are:

    - "line": a tone 12 dB above the 1 Hz spectrum level around it;
    - "imbalance": the engine's strongest line is 10 dB louder;
    - "knocks": a 3 kHz ring, 2.3 times per turn, whose peaks are 4 times the RMS of the noise above 1 kHz;
    - "blade": one blade's cavitation is 75% stronger in amplitude, which is heard once per turn;
    - "cavitation": 6 dB more of it.
    """
    if fault is not None and fault not in FAULTS:
        raise InputError(f"There is no fault {fault!r}. Choose one of: {', '.join(FAULTS)}.")
    if not (0 <= severity <= 1 and 0 <= variation <= 3 and 60 <= shaft_rpm <= 600):
        raise InputError("Severity runs from 0 to 1, variation from 0 to 3 and speed from 60 to 600 rpm.")
    if not 1 <= positive(duration_s, "duration") <= MAX_DURATION_S:
        raise InputError(f"A simulated pass lasts from 1 to {MAX_DURATION_S} s.")
    if min(ship, seed) < 0:
        raise InputError("The ship's number and the seed must not be negative.")
    amount = {name: severity if name == fault else 0.0 for name in FAULTS}
    hull, rng = np.random.default_rng([ship, 0]), np.random.default_rng([ship, 2, seed])
    count = round(duration_s * RATE_HZ)
    size = fft.next_fast_len(count, real=True)
    time_s, hz = np.arange(size) / RATE_HZ, fft.rfftfreq(size, 1 / RATE_HZ).astype(np.float32)

    def vary(decibels: float, size: int = 1) -> np.ndarray:
        return (10 ** (variation * rng.normal(0, decibels, size) / 20)).astype(np.float32)

    def noise(density: np.ndarray) -> np.ndarray:
        white = rng.standard_normal(2 * len(hz), np.float32).view(np.complex64)
        return white * density * (size * RATE_HZ / 4) ** 0.5

    def periodic(cycles: np.ndarray, amplitudes: np.ndarray) -> np.ndarray:
        harmonics = amplitudes * vary(2, len(amplitudes)) * np.exp(2j * np.pi * rng.random(len(amplitudes)))
        return _repeat(fft.irfft(np.r_[0, harmonics], _TABLE) * _TABLE / 2**0.5, cycles)

    speed = shaft_rpm / CRUISING_RPM
    shaft_hz = shaft_rpm / 60 * (1 + 0.01 * variation * rng.normal())
    turns = shaft_hz * time_s + rng.random() + 0.002 * np.sin(time_s * rng.uniform(0.3, 0.9))
    blades = ship_blades(ship)

    # Amplitudes are relative to the cavitation's 1 Hz spectrum level at its peak, at cruising speed.
    flow = 0.9 / np.sqrt(1 + (hz / 250) ** 4) * vary(1)
    for centre_hz in hull.uniform(150, 1500, 3).tolist():
        flow += 0.25 / (1 + ((hz - centre_hz) / (0.08 * centre_hz)) ** 2)
    lines = periodic(turns * blades, 12 * speed**2 / np.arange(1, 6))
    gearing, engine = hull.uniform(3.5, 5.5), _harmonics(hull, 24, 9.0 * speed)
    engine[engine.argmax()] *= 10 ** amount["imbalance"]
    lines += periodic(turns * gearing, engine)
    lines += periodic(time_s * hull.choice([25.0, 30.0]), _harmonics(hull, 12, 6.0))

    bubbles = speed**3 * 10 ** (12 * amount["cavitation"] / 20) * vary(1) * (hz / 120) / (1 + (hz / 120) ** 2)
    phase = np.arange(_TABLE) / _TABLE
    weights = 1 + 0.25 * np.cos(2 * np.pi * np.arange(blades) / blades)
    weights[0] *= 1 + 1.5 * amount["blade"]
    bursts = weights[(phase * blades).astype(int)] * np.sin(np.pi * blades * phase) ** 2
    envelope = _repeat(0.75 + 0.5 * vary(1) * bursts, turns)
    cavitation = 2 * fft.irfft(noise(bubbles), size) * envelope
    density = np.hypot(flow, 2 * bubbles)

    if amount["line"]:
        line_hz = fault_line_hz(ship)
        level = np.interp(line_hz, hz, density) * 10 ** (24 * amount["line"] / 20)
        lines += 2**0.5 * level * np.sin(2 * np.pi * line_hz * time_s)
    if amount["knocks"]:
        slip = 0.02 * np.sin(3.1 * time_s + 2 * np.sin(time_s))  # a rolling element never keeps exact time
        since_s = ((2.3 * turns + slip) % 1) / (2.3 * shaft_hz)
        peak = 8 * amount["knocks"] * np.sqrt(np.sum(density[hz > 1000] ** 2) * hz[1])
        lines += peak * np.exp(-since_s / 0.004) * np.sin(2 * np.pi * 3000 * since_s)

    mirror = 1 - 0.2 * min(variation, 2) * np.cos(hz * rng.uniform(0.004, 0.012)) * np.exp(-hz / 2000)
    path = vary(2) * mirror * vary(1.5) ** (hz / 8000)
    sea = 0.04 * vary(2) / (1 + (hz / 500) ** 2) ** 0.42
    heard = fft.irfft((fft.rfft(lines + cavitation) + noise(flow)) * path + noise(sea), size)
    return Recording(heard[:count] * 5e-4 * 10 ** (gain_db / 20), RATE_HZ, name=f"simulated pass {seed}")


def _harmonics(hull: np.random.Generator, count: int, first: float) -> np.ndarray:
    return first * hull.lognormal(0, 0.5, count) / np.sqrt(np.arange(1, count + 1))


def _repeat(cycle: np.ndarray, cycles: np.ndarray) -> np.ndarray:
    """One tabulated cycle, played back at the phase `cycles`."""
    return cycle.astype(np.float32)[(cycles * _TABLE).astype(np.int64) % _TABLE]
