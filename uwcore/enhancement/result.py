"""What `enhance` returns."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Echo:
    """A later path: how long after the direct one it arrives, and its amplitude as a share of that one's."""

    delay_s: float
    strength: float


@dataclass(frozen=True)
class Arrival:
    """One pulse, timed at the start of its direct path.

    `amplitude` scales a replica with a peak of 1, and its angle is the pulse's turn of phase. `level_db` is
    the pulse's RMS relative to a sample value of 1. `snr_db` is taken after the matched filter. `speed_m_s`
    is the searched speed that fits best: positive for a closing source, and 0 without a Doppler search.
    """

    time_s: float
    amplitude: complex
    level_db: float
    snr_db: float
    speed_m_s: float
    echoes: tuple[Echo, ...]


@dataclass(frozen=True, eq=False)
class Enhancement:
    """`signal` holds the direct pulses only, with the input's shape, alignment and units.

    `arrivals` are those of `channel`, the one in which the pulse is clearest. `response_db` has a row for
    each arrival: the matched filter's envelope at `response_delays_s` after the direct path, relative to its
    peak.
    """

    signal: np.ndarray
    arrivals: tuple[Arrival, ...]
    method: str
    channel: int
    response_db: np.ndarray
    response_delays_s: np.ndarray

    @property
    def times_s(self) -> np.ndarray:
        return np.array([arrival.time_s for arrival in self.arrivals])

    def ranges_m(
        self,
        *,
        sound_speed_m_s: float = 1_500.0,
        sent_s: float = 0.0,
        period_s: float = 0.0,
        round_trip: bool = False,
    ) -> np.ndarray:
        """The distance for each arrival, given when the first pulse was sent and, if they repeat, how often.

        With `round_trip` the sound went to a target and back, so the distance is half the path.
        """
        travel_s = self.times_s - sent_s
        return (travel_s % period_s if period_s else travel_s) * sound_speed_m_s / (2 if round_trip else 1)
