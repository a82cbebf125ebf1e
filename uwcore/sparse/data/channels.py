"""A simulated underwater sound channel: its impulse response, once per time step."""

import numpy as np

from uwcore.checks import positive
from uwcore.errors import InputError
from uwcore.sparse.data.batches import TrainingSet, crops_of
from uwcore.sparse.geometry import LENGTH

_MOST_STEPS = 50_000
_REACH = 4  # taps either side of a path that its pulse touches
_FLOOR = 0.002  # diffuse scattering, against the strongest path


def simulate_channel(
    rng: np.random.Generator,
    *,
    steps: int = LENGTH,
    paths: int | None = None,
    signed: bool = False,
    spread_taps: float | None = None,
) -> np.ndarray:
    """The response of a few paths that drift and fade, of shape (128 delay taps, steps), with a peak of 1.

    Each path's delay drifts steadily, by up to 8 taps in all as the ends move, and swings with the swell. Its
    strength fades log-normally, and later paths are weaker. A path falls between taps, so the probe's pulse,
    about two taps wide, spreads it over three or four. Weak diffuse scattering lies under it all. There are 4
    to 8 paths unless `paths` is given. The result is the response's magnitude, unless `signed` gives each
    path a random sign, as bounces off the surface do. `spread_taps` sets the pulse's standard deviation.
    """
    if steps not in range(1, _MOST_STEPS + 1) or (paths is not None and paths not in range(1, 65)):
        raise InputError(f"A channel may have 1 to {_MOST_STEPS:,} steps and 1 to 64 paths.")
    steps, count = int(steps), int(paths or rng.integers(4, 9))
    time = np.arange(steps) - steps / 2

    def per_path(low: float, high: float) -> np.ndarray:
        return rng.uniform(low, high, (count, 1))

    def swing(shortest: float, longest: float) -> np.ndarray:
        return np.sin(2 * np.pi * (time / per_path(shortest, longest) + per_path(0, 1)))

    start = per_path(2, LENGTH - 2)
    delay = start + per_path(-0.06, 0.06) * time * min(LENGTH / steps, 1) + per_path(0, 1.5) * swing(50, 150)
    strength = per_path(0.3, 1) * np.exp(-start / LENGTH + 0.5 * swing(60, 200) + 0.25 * swing(20, 60))
    if signed:
        strength *= rng.choice([-1, 1], (count, 1))

    spread_taps = rng.uniform(0.6, 0.9) if spread_taps is None else positive(spread_taps, "pulse's spread")
    taps = np.rint(delay).astype(int) + np.arange(-_REACH, _REACH + 1)[:, None, None]
    pulses = strength * np.exp(-0.5 * ((taps - delay) / spread_taps) ** 2)
    inside = (taps >= 0) & (taps < LENGTH)
    response = np.bincount((taps * steps + np.arange(steps))[inside], pulses[inside], LENGTH * steps)
    response += _FLOOR * abs(strength).max() * rng.standard_normal(response.size, dtype=np.float32)
    response = (response if signed else abs(response)) / abs(response).max()
    return response.reshape(LENGTH, steps).astype(np.float32)


def channel_set(rng: np.random.Generator, count: int = 4_000) -> TrainingSet:
    """Simulated channels of 1 to 10 paths, narrow and wide, a third of them signed, as users' vary."""
    channels = [
        simulate_channel(
            rng, paths=int(rng.integers(1, 11)), signed=index % 3 == 0, spread_taps=rng.uniform(0.25, 1.1)
        )
        for index in range(count)
    ]
    return TrainingSet("channels", f"{count:,} simulated sound channels", crops_of(channels))
