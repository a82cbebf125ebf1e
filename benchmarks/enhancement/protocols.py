"""Quality on simulated data. No seed here is used in training."""

import numpy as np

from benchmarks.harness import Table
from uwcore.enhancement import (
    METHODS,
    compare,
    enhance,
    hfm,
    lfm,
    metrics,
    paper,
    paper_test,
    simulate,
    tone_burst,
)
from uwcore.models.studies import save_study

SEED = 2_019
_PAPER_WINDOWS = 10_000
_FIELD_PULSES = 1_000
_SWEEP = 500
_TO_BEAT = {"dae": "Paper: 12.99", "dae+cdae": "Paper: 18.77", "arrival-net": "Target: pooled 24.8"}


def paper_protocol() -> Table:
    test = paper_test(_PAPER_WINDOWS, seed=SEED)
    outputs = {"": test.noisy, **test.outputs}
    rows = [
        [
            METHODS.labels.get(name, "None (the input)"),
            f"{metrics.median_snr_db(output, test.targets):.1f}",
            f"{metrics.pooled_snr_db(output, test.targets):.1f}",
            f"{metrics.sidelobe_db(output[:1_000], paper.REPLICA):.1f}",
            _TO_BEAT.get(name, ""),
        ]
        for name, output in outputs.items()
    ]
    return Table(
        "The paper's protocol at −7.06 dB",
        f"{_PAPER_WINDOWS:,} simulated windows through `denoise_windows`. The protocol has only 621 "
        "possible targets, so it rewards memorising; the field protocol is the fairer test. A window's SNR "
        "is capped at 100 dB. The paper ranks SVD above the wavelet method, which is not reproduced.",
        ["Method", "Median SNR (dB)", "Pooled SNR (dB)", "Highest sidelobe (dB)", "To beat (dB)"],
        rows,
    )


def field_protocol() -> Table:
    recording = simulate(count=_FIELD_PULSES, seed=SEED)
    scores = compare(recording, pulse=recording.pulse, method="path-fit")
    rows = [
        [
            method.label,
            f"{scores.snr_db[method.name]:.1f}",
            "" if method.function.clean else f"{scores.hits[method.name]:.1%}",
            "14 dB and 98%" * (method.name == "path-fit"),
        ]
        for method in METHODS
    ]
    short = [simulate(count=1, seed=SEED + index) for index in range(1, _SWEEP + 1)]
    results = [(one, enhance(one.samples, pulse=one.pulse, rate_hz=one.rate_hz)) for one in short]
    alone_db = metrics.pooled_snr_db(
        np.array([result.signal / one.clean.max() for one, result in results]),
        np.array([one.clean / one.clean.max() for one in short]),
    )
    hits = np.mean(
        [metrics.hit_share(result.times_s, one.times_s, 2 / one.rate_hz) for one, result in results]
    )
    return Table(
        "The field protocol at −7.06 dB",
        f"One simulated recording of {_FIELD_PULSES:,} pulses through `enhance`, with fractional delays, "
        "echoes of either sign and an unknown gain. A hit is an arrival within 2 samples; methods that "
        "filter take their arrivals from the path fit. The path fit learns from neighbouring pulses that "
        f"the direct path is steady, so the last row gives it {_SWEEP} recordings of one pulse each.",
        ["Method", "Pooled SNR (dB)", "Hits", "Target"],
        [*rows, ["Path fit, one pulse at a time", f"{alone_db:.1f}", f"{hits:.1%}", ""]],
    )


def snr_sweep() -> Table:
    levels = [-20.0, -17.5, -15.0, -12.5, -10.0, -7.5, -5.0, -2.5, 0.0, 2.5, 5.0]
    curves: dict[str, dict[str, list[float]]] = {"paper": {}, "field": {}}
    for snr_db in levels:
        test, recording = (
            paper_test(_SWEEP, snr_db=snr_db, seed=SEED),
            simulate(count=_SWEEP, snr_db=snr_db, seed=SEED),
        )
        field = compare(recording, pulse=recording.pulse, method="path-fit").snr_db
        for name, output in test.outputs.items():
            curves["paper"].setdefault(name, []).append(round(metrics.pooled_snr_db(output, test.targets), 1))
            curves["field"].setdefault(name, []).append(round(field[name], 1))
    save_study("enhancement-snr", {"input_snr_db": levels, **curves})
    return Table(
        "Output SNR against input SNR",
        f"Pooled output SNR (dB) of {_SWEEP} simulated pulses at each input SNR. On the field protocol a "
        "pulse that is not detected leaves silence, which scores 0 dB.",
        ["Protocol", "Method", *(f"{level:g} dB" for level in levels[::2])],
        [
            [protocol, METHODS[name].label, *curve[::2]]
            for protocol, found in curves.items()
            for name, curve in found.items()
        ],
    )


def doppler() -> Table:
    rate_hz, speed_m_s = paper.RATE_HZ, 11.0
    pulses = {
        "Tone, 6 kHz, 0.1 s": tone_burst(6_000, duration_s=0.1, rate_hz=rate_hz),
        "LFM, 2 to 8 kHz, 0.2 s": lfm(2_000, 8_000, duration_s=0.2, rate_hz=rate_hz),
        "HFM, 2 to 8 kHz, 0.2 s": hfm(2_000, 8_000, duration_s=0.2, rate_hz=rate_hz),
    }
    rows = []
    for name, pulse in pulses.items():
        recording = simulate(pulse, count=20, snr_db=-20, echoes=0, speed_m_s=speed_m_s, seed=SEED)
        still, moving = (
            enhance(recording.samples, pulse=pulse, rate_hz=rate_hz, max_speed_m_s=limit) for limit in (0, 15)
        )
        speed = np.median([arrival.speed_m_s for arrival in moving.arrivals])
        at_rest = enhance(
            simulate(pulse, count=20, snr_db=-20, echoes=0, seed=SEED).samples, pulse=pulse, rate_hz=rate_hz
        )
        rows.append([name, len(at_rest.arrivals), len(still.arrivals), len(moving.arrivals), f"{speed:.1f}"])
    return Table(
        "A moving source",
        f"20 simulated pulses at −20 dB from a source closing at {speed_m_s:g} m/s. A hyperbolic sweep is "
        "found without a search, and for the same reason says little about speed.",
        ["Pulse", "Found at rest", "Moving, no search", "Moving, search to 15 m/s", "Median speed (m/s)"],
        rows,
    )
