"""Real recordings, from the folder that UWCORE_RECORDINGS names."""

import numpy as np

from benchmarks.enhancement.protocols import SEED
from benchmarks.harness import Table, folder
from uwcore import read_recording
from uwcore.enhancement import enhance, lfm, tone_burst
from uwcore.enhancement.metrics import hit_share
from uwcore.enhancement.replica import Replica, add_at


def planted(
    noise: np.ndarray, rate_hz: float, snr_db: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Add the paper's pulse four times a second, at this power over the noise's between 2 and 8 kHz."""
    replica = Replica(lfm(2_000, 8_000, duration_s=0.01, rate_hz=rate_hz), rate_hz)
    frequencies_hz = np.fft.rfftfreq(noise.size, 1 / rate_hz)
    in_band = np.fft.irfft(np.fft.rfft(noise) * ((frequencies_hz >= 2_000) & (frequencies_hz <= 8_000)))
    amplitude = np.sqrt(2 * in_band.var() * 10 ** (snr_db / 10))
    times_s = np.arange(0.1, noise.size / rate_hz - 0.2, 0.25)
    times_s += rng.uniform(0, 0.05, times_s.size)
    samples = noise.astype(np.float64)
    for time_s in times_s:
        add_at(samples, *replica.delayed(np.array([time_s * rate_hz]), np.array([amplitude])))
    return samples, times_s


def real_noise() -> Table:
    root, rng = folder("UWCORE_RECORDINGS"), np.random.default_rng(SEED)
    recordings = [
        read_recording(path) for kind in ("ambient", "ships") for path in sorted((root / kind).iterdir())
    ]
    false_alarms, found, sent = dict.fromkeys((1, 60), 0), dict.fromkeys((-3, 0, 3), 0.0), 0
    other_alarms = 0
    for recording in recordings:
        noise, rate_hz = recording.samples[0], recording.rate_hz
        pulse = lfm(2_000, 8_000, duration_s=0.01, rate_hz=rate_hz)
        for per_hour in false_alarms:
            false_alarms[per_hour] += len(
                enhance(noise, pulse=pulse, rate_hz=rate_hz, false_alarms_per_hour=per_hour).arrivals
            )
        for snr_db in found:
            samples, times_s = planted(noise, rate_hz, snr_db, rng)
            found[snr_db] += times_s.size * hit_share(
                enhance(samples, pulse=pulse, rate_hz=rate_hz).times_s, times_s, 5e-4
            )
        sent += times_s.size
        others = (
            lfm(0, 6_000, duration_s=0.5, rate_hz=rate_hz),
            lfm(6_000, 2_000, duration_s=0.01, rate_hz=rate_hz),
            lfm(3_000, 5_000, duration_s=0.1, rate_hz=rate_hz),
            tone_burst(3_000, duration_s=0.05, rate_hz=rate_hz),
        )
        other_alarms += sum(len(enhance(noise, pulse=other, rate_hz=rate_hz).arrivals) for other in others)
    minutes = sum(recording.duration_s for recording in recordings) / 60
    return Table(
        "Detection in real noise",
        f"{len(recordings)} recordings of ships and the sea, {minutes:.1f} minutes in all, searched for the "
        f"paper's pulse; then again with {sent:,} pulses planted, each counted if found within 0.5 ms. The "
        "form of the test that rejects snaps was chosen on these same files, so expect other noise to do "
        "somewhat worse.",
        ["Measure", "Result", "Target"],
        [
            ["False alarms, by default (1 an hour)", false_alarms[1], "1 in 10 minutes at most"],
            [f"False alarms with four other pulses ({4 * minutes:.0f} minutes)", other_alarms, ""],
            ["False alarms, set to 60 an hour", false_alarms[60], f"about {minutes:.0f}"],
            *(
                [f"Found at {snr_db} dB in band", f"{count / sent:.1%}", "95%" * (snr_db == 0)]
                for snr_db, count in found.items()
            ),
        ],
    )


def known_answers() -> Table:
    root = folder("UWCORE_RECORDINGS") / "pulses"
    modem = lfm(0, 6_000, duration_s=0.5, rate_hz=48_000)
    cases = {
        "modem_received_*.wav": (modem, "1, at 0.213 s within 4 ms"),
        "modem_noise_*.wav": (modem, "none"),
        "air_52_pulses.wav": (read_recording(root / "air_transmitted.wav").samples, "52, from 0.057 s"),
        "*LFAsonar*.wav": (lfm(900, 1_000, duration_s=3.5, rate_hz=12_000), "3"),
    }
    rows = []
    for pattern, (pulse, answer) in cases.items():
        for path in sorted(root.glob(pattern)):
            recording = read_recording(path)
            times_s = enhance(recording.samples, pulse=pulse, rate_hz=recording.rate_hz).times_s
            rows.append([f"`{path.name}`", times_s.size, f"{times_s[0]:.4f}" if times_s.size else "", answer])
    return Table(
        "Real pulses",
        "A phone modem under water, a phone in a room and a low-frequency sonar at sea, with default "
        "settings.",
        ["File", "Pulses found", "First arrival (s)", "Known answer"],
        rows,
    )
