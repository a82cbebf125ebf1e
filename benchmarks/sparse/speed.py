"""Speed against the usual solvers, and on large photographs."""

import subprocess
import sys
from functools import partial

import numpy as np
import psutil
from scipy.optimize import linprog

from benchmarks.harness import Table, seconds
from uwcore import sparse
from uwcore.models.store import shipped
from uwcore.sparse.bases import basis
from uwcore.sparse.methods import model_name


def _by_linprog(w: np.ndarray, measured: np.ndarray) -> np.ndarray:
    both = np.hstack([w, -w])
    parts = np.array([linprog(np.ones(both.shape[1]), A_eq=both, b_eq=x).x for x in measured.T]).T
    return np.subtract(*np.split(parts, 2))


def _by_spgl1(w: np.ndarray, measured: np.ndarray) -> np.ndarray:
    from spgl1 import spg_bp

    return np.array([spg_bp(w, x)[0] for x in measured.T]).T


def _at_rate(image: np.ndarray, rate: float) -> list[str]:
    bp, rnn = (sparse.load_solver(name, rate=rate) for name in ("bp", "l1-l1-rnn"))
    atoms = basis(shipped(model_name("bp", rate, "photos")).settings["tuned"][str(rate)]["basis"])
    measured, w = bp.measure(image), bp.matrix @ atoms
    exact = (atoms @ _by_linprog(w, np.asarray(measured))).clip(0, 1)
    lp_s, spgl1_s = seconds(
        *(partial(f, w, np.asarray(measured)) for f in (_by_linprog, _by_spgl1)), repeats=1
    )
    bp_s, rnn_s, all_s = seconds(
        partial(bp.recover, measured),
        partial(rnn.recover, rnn.measure(image)),
        partial(sparse.compare, image, rate=rate, dataset="photos"),
    )
    gap_db = abs(sparse.psnr_db(bp.recover(measured), image) - sparse.psnr_db(exact, image))
    times = [f"{1000 * time:.1f}" for time in (lp_s, spgl1_s, bp_s, rnn_s, all_s)]
    return [
        *times,
        *(f"{ratio:.0f}" for ratio in (lp_s / rnn_s, lp_s / bp_s, spgl1_s / bp_s)),
        f"{gap_db:.4f}",
    ]


def one_image() -> Table:
    labels = {
        "scipy.optimize.linprog, column by column (ms)": "",
        "spgl1, column by column (ms)": "",
        "Basis pursuit (ms)": "",
        "l1-l1 RNN (ms)": "",
        "All seven methods, with their scores (ms)": "under 1,000",
        "RNN, times as fast as linprog": "50",
        "Basis pursuit, times as fast as linprog": "10",
        "Basis pursuit, times as fast as spgl1": "10",
        "Basis pursuit's PSNR against linprog's (dB)": "within 0.1",
    }
    columns = [_at_rate(sparse.example_photo(), rate) for rate in sparse.RATES]
    rows = [[*pair, *values] for pair, *values in zip(labels.items(), *columns, strict=True)]
    heads = ["", "Target", *(f"{rate:.1%}" for rate in sparse.RATES)]
    return Table(
        "Speed on one image", "A 128 x 128 photograph; the peers use their default settings.", heads, rows
    )


_LARGE = """
import sys, time
from uwcore import sparse
from uwcore.sparse.data.photos import photograph, resized
image = resized(photograph("camera"), int(sys.argv[1]) / 512)
sparse.compare(image[:128, :128])
started = time.perf_counter()
result = sparse.compare(image)
print(time.perf_counter() - started)
print(*(result.estimates[name].seconds for name in ("bp", "l1-l1-rnn", "block-net")))
"""


def large_images() -> Table:
    rows = []
    for side in 128, 400, 1280, 2048:
        peak = 0
        with psutil.Popen([sys.executable, "-c", _LARGE, str(side)], stdout=subprocess.PIPE) as child:
            while child.poll() is None:
                try:
                    peak = max(peak, child.memory_info().rss)
                    child.wait(0.02)
                except (psutil.TimeoutExpired, psutil.NoSuchProcess):
                    continue
            times = [f"{float(word):.2f}" for word in child.stdout.read().split()]
        rows.append([f"{side} x {side}", *times, f"{peak / 1e6:.0f}"])
    method = (
        "`compare` at 25%, in a process of its own whose whole memory, torch included, is sampled every 20 "
        "ms. The target for 4 megapixels is under 1,000 MB."
    )
    heads = ["Pixels", "All methods (s)", "Basis pursuit (s)", "RNN (s)", "Block net (s)", "Peak memory (MB)"]
    return Table("Large photographs", method, heads, rows)
