"""The paper's experiments. The first two also save the studies that the page shows."""

import numpy as np

from benchmarks.harness import Table
from uwcore import ica
from uwcore.ica import studies
from uwcore.models.studies import save_study


def identifiability() -> Table:
    study = studies.identifiability()
    save_study("ica-identifiability", study)
    curves = study["curves"]
    rows: list[list[object]] = [
        [f"{snr} dB", *(f"{each['mean'][k]:.2f} ({each['variance'][k]:.2f})" for each in curves.values())]
        for k, snr in enumerate(study["snr_db"])
    ]
    rows.append(
        ["Mean passes 3.7 at", *(_crossing(study["snr_db"], each["mean"]) for each in curves.values())]
    )
    rows.append(["The paper's passes it at", "-20 dB (not reproduced)", "-5 dB", "never"])
    return Table(
        "The paper: FastICA's performance index in noise",
        f"Mean (variance) of PI over {study['trials']} trials: three voices, a random matrix and Gaussian "
        "noise.",
        ["Input SNR", "Identical noise", "Independent noise", "No noise"],
        rows,
    )


def _crossing(snrs_db: list[float], means: list[float]) -> str:
    if max(means) < ica.FAILURE_PI:
        return "never"
    return f"{np.interp(ica.FAILURE_PI, np.maximum.accumulate(means), snrs_db):.0f} dB"


def cancellers() -> Table:
    study = studies.cancellers()
    save_study("ica-cancellers", study)
    cells: dict[tuple[str, int], list[str]] = {}
    for row in study["rows"]:
        cleaned = "" if row["cleaned_snr_db"] is None else f" ({row['cleaned_snr_db']:.1f})"
        cells.setdefault((row["noise"], row["input_db"]), []).append(f"{np.mean(row['snr_db']):.1f}{cleaned}")
    rows = [[noise, f"{snr} dB", *values] for (noise, snr), values in cells.items()]
    rows.append(
        ["The paper: identical", "-10 dB", "", "", "(-2.3 to -4.2)", "", "11.9, 7.3, 13.0 (-0.3)", ""]
    )
    rows.append(["Target: identical", "-10 dB", "", "", "", "", "at least 20", "at least 40"])
    rows.append(["Target: correlated", "", "", "", "", "", "", "at least QRRLS-ICA"])
    return Table(
        "The paper: QRRLS-ICA against LMS-ICA",
        f"Mean output SNR in dB over {study['trials']} trials of three voices in simulated fan noise, with "
        "the SNR of the cleaned mixtures in brackets. Settings are the defaults, except that LMS and NLMS "
        "get the best step for each row on the tuning voices, and Gaussian moments is given the true noise "
        "covariance. The paper's failure of LMS under correlated noise, and its low SNR after cleaning, "
        "are not reproduced.",
        ["Noise", "Input SNR", *(ica.METHODS[name].label for name in studies.TABLE_METHODS)],
        rows,
    )


def stability() -> Table:
    samples, forgetting = 10_000_000, 0.999
    rng = np.random.default_rng(0)
    noise = rng.standard_normal(samples)
    references = {
        "White noise": noise,
        "Silence for the first half": noise * (np.arange(samples) > samples // 2),
        "A pure tone": np.sin(0.2 * np.arange(samples)),
    }
    rows = []
    for name, u in references.items():
        d = np.convolve(u, [3.0, -2.0, 1.0])[:samples] + rng.standard_normal(samples)
        cleaned = ica.cancel_noise(d, u, method="qrrls", taps=8, forgetting=forgetting)
        recent = np.lib.stride_tricks.sliding_window_view(u, 8)[-50_000:]
        weights = forgetting ** (np.arange(50_000)[::-1] / 2)
        taps = np.linalg.lstsq(recent * weights[:, None], d[-50_000:] * weights, rcond=1e-7)[0]
        error = abs(cleaned[-1] - (d[-1] - recent[-1] @ taps))
        rows.append([name, "yes" if np.isfinite(cleaned).all() else "no", f"{error:.0e}"])
    return Table(
        "QR-RLS over ten million samples",
        "Eight taps, forgetting 0.999, a signal of unit variance. The last output is compared with a direct "
        "weighted least-squares solution.",
        ["Reference", "Always finite", "Error in the last sample"],
        rows,
    )
