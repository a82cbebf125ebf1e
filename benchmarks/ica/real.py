"""Real recordings: fan and ship noise, a room, and a pregnant woman's ECG."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import soxr
from scipy import fft, linalg, signal

from benchmarks.harness import Table, folder
from benchmarks.ica.beyond import COLUMNS, against_qrrls
from uwcore import ica, read_recording
from uwcore.ica.simulation import add_noise, through_path
from uwcore.ica.sources import RATE_HZ, standardise


def real_noise() -> Table:
    root = folder("UWCORE_RECORDINGS")
    # Odd-numbered files are kept for this report; the even-numbered ones were used in development.
    fans, ships = (sorted(root.glob(pattern))[1::2] for pattern in ("fan/normal*", "ships/*.wav"))
    rows = []
    for name, real_sources in (
        ("Voices in real fan noise", False),
        ("Three real ships in a fourth's noise", True),
    ):
        for case, taps, drift_s, hiss in (
            ("ideal", 1, None, 0.0),
            ("noisy reference, drift in 2 s", 8, 2.0, 10**-1.5),
        ):
            scenes = []
            for seed in range(10):
                rng, scene = np.random.default_rng(seed), ica.simulate(seed=seed)
                assert scene.mixing is not None
                hum, *others = (
                    _excerpt(path, rng)
                    for path in rng.permutation(np.array(ships if real_sources else fans))[:4]
                )
                sources = np.array(others) if real_sources else scene.sources
                clean = scene.mixing @ sources
                mixtures = add_noise(clean, through_path(hum, taps, drift_s, rng), -10)
                reference = hum + hiss * rng.standard_normal(len(hum))
                scenes.append(
                    replace(
                        scene,
                        sources=sources,
                        images=sources,
                        clean=clean,
                        mixtures=mixtures,
                        reference=reference,
                    )
                )
            rows.append([f"{name}, {case}", *against_qrrls(scenes)])
    return Table(
        "Real noise and real ships",
        "Mean output SNR in dB over 10 trials at -10 dB. The signals are real; their mixing is simulated.",
        COLUMNS[:-1],
        rows,
    )


def _excerpt(path: Path, rng: np.random.Generator) -> np.ndarray:
    recording = read_recording(path, channels=[0])
    start = rng.integers(recording.samples.shape[1] - round(2.6 * recording.rate_hz))
    piece = recording.samples[0, start : start + round(2.6 * recording.rate_hz)].astype(float)
    return standardise(soxr.resample(piece - piece.mean(), recording.rate_hz, RATE_HZ)[:20_000])


def room_recording(root: Path) -> tuple[np.ndarray, np.ndarray]:
    """The two microphones and the two dry sources of the SiSEC mixture, at 16 kHz."""
    first, second = (
        np.vstack(
            [read_recording(root / "mixtures" / f"2mix2src130ms_{kind}{k}.wav").samples for k in (1, 2)]
        ).astype(float)
        for kind in ("mix_ch", "src")
    )
    return first, second


def peer_auxiva(
    mixtures: np.ndarray, frame: int = 2_048, iterations: int = 20, model: str = "laplace"
) -> np.ndarray:
    import pyroomacoustics as pra

    stft, window = pra.transform.stft, pra.hann(frame)
    spectra = pra.bss.auxiva(
        stft.analysis(mixtures.T, frame, frame // 2, win=window), n_iter=iterations, model=model
    )
    return stft.synthesis(spectra, frame, frame // 2, win=stft.compute_synthesis_window(window, frame // 2))[
        frame // 2 :
    ].T


def sir_db(outputs: np.ndarray, sources: np.ndarray, taps: int = 512) -> np.ndarray:
    """Each source's signal-to-interference ratio in its best output, as BSS Eval defines it."""
    size = fft.next_fast_len(sources.shape[1] + taps)
    dry = fft.rfft(sources, size)
    lags = fft.irfft(dry[:, None] * dry.conj(), size)[:, :, :taps]
    every = range(len(sources))
    grams = [[linalg.toeplitz(lags[j, i], lags[i, j]) for j in every] for i in every]
    cross = fft.irfft(dry.conj()[:, None] * fft.rfft(outputs, size), size)[:, :, :taps].mT

    def explained(gram: np.ndarray, target: np.ndarray) -> np.ndarray:
        return np.sum(target * np.linalg.solve(gram, target), axis=0)

    total = explained(np.block(grams), np.vstack(list(cross)))
    own = np.array([explained(grams[k][k], cross[k]) for k in every])
    return 10 * np.log10(own / (total - own)).max(axis=1)


def room() -> Table:
    mixtures, sources = room_recording(folder("UWCORE_RECORDINGS"))
    default = ica.separate(mixtures, rate_hz=16_000)
    peers = [
        peer_auxiva(mixtures, frame, 50, model)
        for frame in (1_024, 2_048, 4_096)
        for model in ("laplace", "gauss")
    ]
    outputs = {
        "The microphones": mixtures,
        "FastICA": ica.separate(mixtures, rate_hz=16_000, method="fastica").sources,
        "pyroomacoustics AuxIVA, 2,048-sample frames, its default 20 iterations": peer_auxiva(mixtures),
        "pyroomacoustics AuxIVA, best of 3 frames and 2 models, 50 iterations": max(
            peers, key=lambda y: sir_db(y, sources).mean()
        ),
        f"Default, which chose {ica.METHODS[default.method].label}": default.sources,
    }
    ratios = {name: sir_db(each, sources) for name, each in outputs.items()}
    return Table(
        "A real room",
        "Signal-to-interference ratio in dB on SiSEC 2011's two talkers and two microphones. The target is "
        "to be within 0.5 dB of pyroomacoustics. This recording was among those used to choose "
        "AuxIVA's settings.",
        ["Output", "Talker 1", "Talker 2", "Mean"],
        [[name, *(f"{value:.1f}" for value in (*each, each.mean()))] for name, each in ratios.items()],
    )


def beats(trace: np.ndarray) -> tuple[int, float]:
    """The number of sharp peaks, and the scatter of their spacing over its mean."""
    upright = trace - np.median(trace)
    upright *= np.sign(np.sum(upright**3))
    peaks = signal.find_peaks(upright, height=0.55 * np.quantile(upright, 0.998), distance=30)[0]
    return len(peaks), float(np.diff(peaks).std() / np.diff(peaks).mean()) if len(peaks) > 2 else np.inf


def heartbeat() -> Table:
    recording = read_recording(folder("UWCORE_RECORDINGS") / "mixtures" / "foetal_ecg.dat")
    outputs = {"The electrodes": recording.samples}
    for method in ("fastica", "time-frequency", None):
        result = ica.separate(recording.samples, rate_hz=recording.rate_hz, method=method)
        outputs[("" if method else "Default, which chose ") + ica.METHODS[result.method].label] = (
            result.sources
        )
    return Table(
        "A foetal heartbeat",
        "Eight electrodes on a pregnant woman. Listed are the numbers of beats in those signals whose "
        "peaks are evenly spaced to within 10%. The slower rhythm is the mother's, and the faster one the "
        "foetus's. This recording was among those used to choose the settings.",
        ["Signals", "Beats in each regular one"],
        [
            [name, ", ".join(str(n) for n, scatter in map(beats, each) if scatter < 0.1)]
            for name, each in outputs.items()
        ],
    )
