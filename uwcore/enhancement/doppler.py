"""What motion does to a pulse: a source closing at v shortens it by the factor 1 / (1 + v / c)."""

import math

import numpy as np

from uwcore.checks import positive
from uwcore.enhancement.replica import Replica, correlate
from uwcore.errors import InputError

FASTEST_SHARE = 0.1
_MOST_SPEEDS = 401
_MOST_CELLS = 10**7  # in all the replicas together, which bounds their memory
_LEAST_LIKENESS = 0.97


def speeds_to_search(replica: Replica, max_speed_m_s: float, sound_speed_m_s: float) -> np.ndarray:
    """Speeds, slowest first, so close together that a source between two loses about 0.3 dB at most."""
    if max_speed_m_s == 0:
        return np.zeros(1)
    if positive(max_speed_m_s, "greatest speed") > FASTEST_SHARE * sound_speed_m_s:
        raise InputError(
            f"Speeds up to a tenth of the sound speed can be searched: {FASTEST_SHARE * sound_speed_m_s:g} "
            "m/s."
        )
    count, most = 1, min(_MOST_SPEEDS, int(_MOST_CELLS * replica.cell / replica.size))
    while replica.likeness(moving(replica, max_speed_m_s / (2 * count), sound_speed_m_s)) < _LEAST_LIKENESS:
        count = math.ceil(1.4 * count)
        if 2 * count + 1 > most:
            raise InputError(
                f"This pulse is so sensitive to motion that over {most} speeds would have to be searched. "
                "Lower the greatest speed."
            )
    return np.array(sorted(np.arange(-count, count + 1) * (max_speed_m_s / count), key=abs))


def moving(replica: Replica, speed_m_s: float, sound_speed_m_s: float) -> Replica:
    """The pulse as received from a source that closes at this speed."""
    return replica.stretched(1 / (1 + speed_m_s / sound_speed_m_s))


def ambiguity(
    pulse: np.ndarray, *, rate_hz: float, max_speed_m_s: float, sound_speed_m_s: float = 1_500.0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Delays (s), speeds (m/s), and the matched filter's envelope in dB for a source at each speed.

    A slanted ridge means that motion is mistaken for delay; a ridge that fades, that motion hides the pulse.
    """
    replica = Replica.of(pulse, rate_hz)
    speeds = np.linspace(-max_speed_m_s, max_speed_m_s, 41)
    slant = replica.size * replica.cell * replica.centre * max_speed_m_s / sound_speed_m_s
    reach = int(min(8 * replica.cell + 1.5 * slant, replica.size))
    stride = max(reach // 300, 1)
    rows = []
    for speed in speeds:
        received = np.pad(
            moving(replica, speed, sound_speed_m_s).samples, (reach, replica.size // 8 + stride)
        )
        envelope = np.abs(correlate(received, replica.samples)[: 2 * reach + 1])
        rows.append(np.maximum.reduceat(envelope, np.arange(0, envelope.size, stride)))
    return np.arange(-reach, reach + 1, stride) / rate_hz, speeds, 20 * np.log10(np.array(rows) + 1e-6)
