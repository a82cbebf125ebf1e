"""How long `enhance` takes, and how much memory."""

from functools import partial

import numpy as np

from benchmarks.harness import Table, peak_megabytes, seconds
from uwcore.enhancement import METHODS, enhance, lfm, paper, simulate

_RATE_HZ = paper.RATE_HZ


def _minute(pulse: np.ndarray) -> np.ndarray:
    return simulate(pulse, count=60, period_s=1, snr_db=0).samples


def against_convolution() -> Table:
    from scipy.signal import oaconvolve

    cases = [(method.label, method.name, paper.PULSE) for method in METHODS]
    cases.append(("Path fit, 0.2 s pulse", "path-fit", lfm(2_000, 8_000, duration_s=0.2, rate_hz=_RATE_HZ)))
    rows = []
    for label, name, pulse in cases:
        samples = _minute(pulse)
        ours, bare = seconds(
            partial(enhance, samples, pulse=pulse, rate_hz=_RATE_HZ, method=name),
            partial(oaconvolve, samples, pulse[::-1]),
            repeats=3,
        )
        rows.append(
            [
                label,
                f"{1e3 * ours:.0f}",
                f"{1e3 * bare:.0f}",
                f"{ours / bare:.1f}",
                "15" * (name == "path-fit"),
            ]
        )
    return Table(
        "Speed against a bare convolution",
        "A simulated minute at 48 kHz with a pulse a second, against `scipy.signal.oaconvolve` with the "
        "same pulse.",
        ["Method", "`enhance` (ms)", "`oaconvolve` (ms)", "Ratio", "Target"],
        rows,
    )


def growth() -> Table:
    minute = _minute(paper.PULSE).astype(np.float32)
    rows = []
    for minutes in (1, 10, 100):
        samples = np.tile(minute, minutes)
        call = partial(enhance, samples, pulse=paper.PULSE, rate_hz=_RATE_HZ)
        (took_s,) = seconds(call, repeats=3 if minutes == 1 else 1)
        rows.append(
            [
                minutes,
                f"{took_s:.2f}",
                f"{took_s / minutes:.3f}",
                f"{peak_megabytes(call) - samples.nbytes / 1e6:.0f}",
            ]
        )
    return Table(
        "Time and memory against length",
        "The same minute repeated. Working memory is what is held beyond the input and output; the target "
        "is 500 MB.",
        ["Minutes", "Time (s)", "Time per minute (s)", "Working memory (MB)"],
        rows,
    )
