"""Benchmarks that train networks."""

from functools import cache
from typing import Any

import numpy as np

from benchmarks.enhancement.protocols import SEED
from benchmarks.harness import Table
from uwcore.enhancement import compare, hfm, median_snr_db, paper, simulate, train_network
from uwcore.models.recipe import Run
from uwcore.models.studies import save_study

_PAPERS_CHOICE = {"depth": 4, "waist": 350, "epochs": 80}
_VALUES = {"depth": [1, 2, 3, 4, 5], "waist": [200, 250, 300, 350, 400], "epochs": [20, 40, 60, 80, 100]}
_STEPS_PER_EPOCH = 10
_BUDGET = (
    "An epoch here is 2,560 fresh windows for the DAE and 320 for the CDAE, against the paper's 200,000. "
    "Each point is one training run, scored on 500 windows."
)


@cache
def _medians(depth: int, waist: int, epochs: int) -> tuple[float, float]:
    import torch

    from uwcore.enhancement.networks.autoencoders import train_autoencoder
    from uwcore.enhancement.networks.cdae import Cdae
    from uwcore.enhancement.networks.dae import Dae
    from uwcore.enhancement.networks.loading import infer

    torch.manual_seed(0)
    dae, cdae, steps = Dae(depth, waist).start_as_matched_filters(), Cdae(), epochs * _STEPS_PER_EPOCH
    train_autoencoder(dae, Run(), steps=steps, batch=256, learning_rate=3e-3)
    train_autoencoder(cdae, Run(), steps=steps, batch=32, learning_rate=3e-3, before=dae)
    noisy, targets, _ = paper.paper_windows(500, rng=np.random.default_rng(SEED), spacing=paper.WINDOW)
    first = infer(dae, noisy)
    return round(median_snr_db(first, targets), 1), round(median_snr_db(infer(cdae, first), targets), 1)


def design_study() -> Table:
    study: dict[str, Any] = {"budget": _BUDGET}
    rows = []
    for setting, values in _VALUES.items():
        dae, both = zip(
            *(_medians(*(_PAPERS_CHOICE | {setting: value}).values()) for value in values), strict=True
        )
        study[setting] = {"values": values, "dae": dae, "dae+cdae": both}
        rows += [[setting, *row] for row in zip(values, dae, both, strict=True)]
    save_study("enhancement-design", study)
    return Table(
        "Depth, waist and epochs",
        f"The paper's study, which chose a depth of 4, a waist of 350 and 80 epochs. {_BUDGET}",
        ["Setting", "Value", "DAE median SNR (dB)", "DAE+CDAE median SNR (dB)"],
        rows,
    )


def own_pulse() -> Table:
    pulse = hfm(12_000, 6_000, duration_s=0.02, rate_hz=44_100)
    recording = simulate(pulse, rate_hz=44_100, count=400, snr_db=-8, seed=SEED)
    rows = []
    for budget_s in (10, 30):
        model = train_network(pulse, Run(budget_s=budget_s), rate_hz=44_100)
        scores = compare(recording, pulse=pulse, method="arrival-net", model=model)
        steps = model.settings["steps"]
        rows.append((f"Arrival net, {budget_s} s ({steps:,} steps)", "arrival-net", scores))
    rows += [("Matched filter", "matched-filter", scores), ("Path fit", "path-fit", scores)]
    return Table(
        "Training for your own pulse",
        "`train_network` for a hyperbolic sweep from 12 to 6 kHz in 20 ms, tested on the field protocol at "
        "−8 dB.",
        ["Method", "Pooled SNR (dB)", "Hits"],
        [[label, f"{one.snr_db[name]:.1f}", f"{one.hits[name]:.1%}"] for label, name, one in rows],
    )
