"""Real ships as a line of hydrophones would hear them."""

import numpy as np
import soxr
from scipy import fft, ndimage

from benchmarks.harness import Table, folder
from uwcore import ica, read_recording
from uwcore.ica.simulation import add_noise, delayed
from uwcore.ica.sources import RATE_HZ, standardise
from uwcore.ica.stft import istft, stft

SAMPLES, TRIALS = 10 * RATE_HZ, 10
CASES = [  # ships, hydrophones, spacing (m), SNR (dB), the surface's echo
    (2, 2, 0.1, 30, 0.0),
    (2, 2, 1, 30, 0.0),
    (2, 2, 10, 30, 0.0),
    (2, 2, 1, 10, 0.0),
    (2, 2, 1, 30, 0.7),
    (3, 3, 1, 30, 0.0),
    (2, 4, 1, 30, 0.0),
    (2, 4, 1, 30, 0.7),
    (2, 4, 30, 30, 0.0),
]


def _scene(
    ships: np.ndarray, seed: int, count: int, sensors: int, spacing_m: float, snr_db: float, echo: float
) -> tuple[np.ndarray, np.ndarray]:
    """The mixtures, and each ship as the first hydrophone hears it."""
    rng = np.random.default_rng(seed)
    sources = rng.permutation(ships)[:count]
    bearings = np.radians(rng.permutation(np.linspace(-45, 45, count)) + rng.uniform(-15, 15, count))
    delays = np.outer(np.arange(sensors), np.sin(bearings)) * spacing_m / 1_500 * RATE_HZ
    bounced = delays * np.cos(np.radians(15)) + rng.uniform(20, 200, count)
    heard = delayed(sources, delays) - echo * delayed(sources, bounced)
    colour = np.sqrt(ndimage.uniform_filter1d(np.sum(np.abs(fft.rfft(sources)) ** 2, axis=0), 2_000))
    noise = standardise(fft.irfft(fft.rfft(rng.standard_normal((sensors, SAMPLES))) * colour))
    return add_noise(heard.sum(axis=1), noise, snr_db), heard[0]


def _ideal(mixtures: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The least-squares estimate of the truth from the mixtures, at each frequency."""
    x, s = (stft(each, 2_048).transpose(2, 0, 1).astype(complex) for each in (mixtures, truth))
    return istft((s @ np.linalg.pinv(x) @ x).transpose(1, 2, 0), SAMPLES)


def ships_on_a_line() -> Table:
    recordings = [
        read_recording(path, channels=0) for path in sorted(folder("UWCORE_RECORDINGS").glob("ships/*"))
    ]
    long = [each for each in recordings if each.duration_s > 10][1::2]
    ships = standardise(np.array([soxr.resample(s.samples[0], s.rate_hz, RATE_HZ)[-SAMPLES:] for s in long]))
    rows = []
    for case in CASES:
        scores, chosen = [], 0
        for seed in range(TRIALS):
            mixtures, truth = _scene(ships, seed, *case)
            results = [ica.separate(mixtures, rate_hz=RATE_HZ, method=m) for m in ("fastica", "auxiva", None)]
            outputs = [
                mixtures[[0] * len(truth)],
                *(result.sources for result in results),
                _ideal(mixtures, truth),
            ]
            scores.append([ica.output_snr_db(each, truth).mean() for each in outputs])
            chosen += results[-1].method == "delays"
        count, sensors, spacing_m, snr_db, echo = case
        name = f"{count} ships, {sensors} hydrophones {spacing_m:g} m apart" + ", surface echo" * bool(echo)
        rows.append(
            [name, f"{snr_db} dB", *(f"{s:z.1f}" for s in np.mean(scores, axis=0)), f"{chosen} of {TRIALS}"]
        )
    return Table(
        "Ships on an array",
        f"Mean output SNR in dB over {TRIALS} trials of 10 s at 8 kHz. The ships are real, and were not used "
        "to choose the delay fit's settings; their arrival is simulated, from bearings at least 15° apart. "
        "The noise is independent between hydrophones, and has the ships' spectrum. The surface's echo is "
        "0.7 as strong, and arrives from 15° above. The ideal filter is fitted to the true ships.",
        [
            "Case",
            "Input SNR",
            "One hydrophone",
            "FastICA",
            "AuxIVA",
            "Default",
            "Ideal filter",
            "Delay fit chosen",
        ],
        rows,
    )
