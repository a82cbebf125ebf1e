"""The shipped models on the test sets."""

from itertools import product

import numpy as np

from benchmarks.harness import Table
from benchmarks.sparse.data import SUBSET, TEST_SETS, held_out, mean_psnr, mnist, scores
from uwcore.models.store import shipped
from uwcore.models.studies import load_study, save_study
from uwcore.sparse import DATASETS, METHODS, RATES, load_solver, psnr_db
from uwcore.sparse.data import digits
from uwcore.sparse.methods import PURSUITS, model_name
from uwcore.sparse.training import blocks, pursuit, recurrent

PERCENT = [f"{rate:.1%}" for rate in RATES]


def _on_all_test_digits(method: str, rate: float) -> float:
    """Digits stacked one above another are separate strips to a column method, and go faster together."""
    solver, found = load_solver(method, rate=rate, dataset="digits"), []
    for batch in np.split(mnist()[digits.TEST], 500):
        images = digits.enlarge(batch)
        estimates = solver.recover(solver.measure(np.vstack(list(images)))).reshape(images.shape)
        found += [psnr_db(*pair) for pair in zip(estimates, images, strict=True)]
    return float(np.mean(found))


def rates() -> Table:
    study, rows = {}, []
    for dataset in DATASETS:
        images = held_out(dataset)
        study[dataset] = {
            name: [mean_psnr(load_solver(name, rate=rate, dataset=dataset), images) for rate in RATES]
            for name in METHODS.labels
        }
        for name, label in METHODS.labels.items():
            rows.append([dataset, len(images), label, *(f"{value:.2f}" for value in study[dataset][name])])
    save_study("sparse-rates", study)
    for name in "linear", "lstm", "l1-l1-rnn":
        values = [f"{_on_all_test_digits(name, rate):.2f}" for rate in RATES]
        rows.append(["digits", "8,000", METHODS[name].label, *values])
    method = (
        f"Mean PSNR in dB, without noise. {TEST_SETS} The last rows use all 8,000 test digits; the pursuits "
        f"and the block net are slower, and have only the {SUBSET}. The text of the paper that was available "
        "lacks its table, so only its ranking can be checked."
    )
    return Table("PSNR against rate", method, ["Data", "Images", "Method", *PERCENT], rows)


def targets() -> Table:
    study = load_study("sparse-rates")

    def lead(dataset: str, winner: str, *others: str) -> list[str]:
        best = np.max([study[dataset][other] for other in others], axis=0)
        return [f"{margin:+.2f}" for margin in study[dataset][winner] - best]

    rnn, baselines = "l1-l1-rnn", (*PURSUITS, "lstm")
    claim = "RNN over the best of BP, IRL1, Modified-CS and LSTM"
    rows = [
        [
            claim,
            data,
            "none" if data == "channels" else "above 0 (the paper's claim)",
            *lead(data, rnn, *baselines),
        ]
        for data in DATASETS
    ]
    rows += [
        [
            "RNN over the best of BP, Modified-CS and linear",
            "channels",
            "3 at 25%",
            *lead("channels", rnn, "bp", "modified-cs", "linear"),
        ],
        ["Block net over RNN", "digits", "3 where the RNN is below 60 dB", *lead("digits", "block-net", rnn)],
        ["Block net over RNN", "photos", "3 at 25%", *lead("photos", "block-net", rnn)],
    ]
    method = "Differences in dB between the rows above, on the same images."
    return Table("Margins", method, ["Margin", "Data", "Target", *PERCENT], rows)


def noise() -> Table:
    levels, rows = (40, 30, 20, 10, 0), []
    for dataset in DATASETS:
        images = held_out(dataset)[:40]
        at_20 = {
            (name, rate): scores(load_solver(name, rate=rate, dataset=dataset), images, 20).mean()
            for name, rate in product(METHODS.labels, RATES)
            if name not in PURSUITS[1:]
        }
        for name in dict.fromkeys(name for name, _ in at_20):
            solver = load_solver(name, dataset=dataset)
            curve = [f"{scores(solver, images, level).mean():.1f}" for level in levels]
            leads = [f"{at_20[name, rate] - at_20['bp', rate]:+.1f}" for rate in RATES]
            rows.append([dataset, METHODS[name].label, *curve, ", ".join(leads) * (name != "bp")])
    method = (
        "Mean PSNR in dB at a rate of 25%, on up to 40 test images, by measurement SNR. No method is told "
        "the noise level. The target is a lead over basis pursuit, at 20 dB, of 0 or more. The linear "
        "estimator misses it on channels, at rates where it trails basis pursuit without noise too."
    )
    columns = ["Data", "Method", *(f"{level} dB" for level in levels), "Lead over BP at 20 dB, at each rate"]
    return Table("Measurement noise", method, columns, rows)


def budgets() -> Table:
    def describe(name: str, dataset: str) -> str:
        settings = shipped(model_name(name, 0.25, dataset)).settings
        if name not in PURSUITS:
            return f"{settings['steps']:,} steps"
        chosen = settings["tuned"]["0.25"]
        return ", ".join(f"{key} {value}" for key, value in chosen.items() if value)

    names = [name for name in METHODS.labels if name != "linear"]
    rows = [[METHODS[name].label, *(describe(name, dataset) for dataset in DATASETS)] for name in names]
    method = (
        f"As recorded in the model files, at 25%. Each pursuit is tuned at each rate on {pursuit.IMAGES} "
        f"training images, over {len(pursuit.BASES)} bases and a grid of its own settings. The RNN and the "
        f"LSTM get the same first matrix and the same batches, each of {recurrent.BATCH} sequences of "
        f"{recurrent.COLUMNS} columns. The LSTM's learning rate was the best of 0.003, "
        "0.01 and 0.03 in a short trial on training digits; the RNN's start and learning rate had about two "
        "dozen such trials over the three data sets, none on test data. A step of the block net is "
        f"{blocks.BATCH} patches of {blocks.SIDE} x {blocks.SIDE}, shared among the four rates."
    )
    return Table("Tuning and training budgets", method, ["Method", *DATASETS], rows)
