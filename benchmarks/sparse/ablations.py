"""Studies that train networks of their own: what the RNN owes its lead to, and how much data it needs."""

from dataclasses import replace

from benchmarks.harness import Table, folder
from benchmarks.sparse.data import SUBSET, TEST_SETS, held_out, mean_psnr, mnist
from uwcore.models.recipe import Run
from uwcore.models.store import shipped
from uwcore.models.studies import save_study
from uwcore.sparse import DATASETS, METHODS, Solver, linear, load_solver, solver_from
from uwcore.sparse.bases import gaussian_matrix
from uwcore.sparse.data import digits
from uwcore.sparse.geometry import LENGTH
from uwcore.sparse.methods import model_name
from uwcore.sparse.recipes import training_set
from uwcore.sparse.training.plans import recurrent_plan
from uwcore.sparse.training.recurrent import fit_lstm, fit_rnn

RATE = 0.25


def _variants(dataset: str) -> dict[str, Solver]:
    run = Run(data=folder("UWCORE_MNIST"))
    data, plan = training_set(dataset, run), recurrent_plan(dataset, RATE)
    # The digits' own plan takes steps too small to get anywhere from a random matrix.
    gaussian = recurrent_plan("photos", RATE) if plan.principal_start else plan
    statistics = shipped(model_name("linear", RATE, dataset))
    random_linear = linear.decoder(statistics, RATE, gaussian_matrix(round(RATE * LENGTH)))
    rnn = load_solver("l1-l1-rnn", rate=RATE, dataset=dataset)
    return {
        "Basis pursuit, random matrix": load_solver("bp", rate=RATE, dataset=dataset),
        "Best linear, random matrix": Solver("linear", RATE, dataset, random_linear),
        "RNN, fixed random matrix": solver_from(fit_rnn(data, replace(gaussian, learn_matrix=False), run)),
        "Best linear, learned matrix": load_solver("linear", rate=RATE, dataset=dataset),
        "RNN, no temporal term": solver_from(fit_rnn(data, replace(plan, temporal=False), run)),
        "RNN, from the paper's start": rnn if gaussian is plan else solver_from(fit_rnn(data, gaussian, run)),
        "RNN, as shipped": rnn,
    }


def gain() -> Table:
    study = {}
    for dataset in DATASETS:
        images = held_out(dataset)
        study[dataset] = {name: mean_psnr(solver, images) for name, solver in _variants(dataset).items()}
    save_study("sparse-gain", study)
    rows = [[name, *(f"{study[dataset][name]:.2f}" for dataset in DATASETS)] for name in study["digits"]]
    method = (
        f"Mean PSNR in dB at 25%. {TEST_SETS} Each RNN is trained for as many steps as the shipped one. "
        "Without the temporal term, F is held at 0. The paper starts A Gaussian, as the shipped models do "
        "for photographs and channels; for digits they start it from the principal components."
    )
    return Table("Where the gain comes from", method, ["Variant", *DATASETS], rows)


def longer_training() -> Table:
    images, plan = held_out("digits"), recurrent_plan("digits", 0.125)
    data, longer = digits.digit_set(mnist()[digits.TRAINING]), replace(plan, steps=3 * plan.steps)
    rows = []
    for name, fit in ("lstm", fit_lstm), ("l1-l1-rnn", fit_rnn):
        solvers = load_solver(name, rate=plan.rate, dataset="digits"), solver_from(fit(data, longer, Run()))
        rows.append([METHODS[name].label, *(f"{mean_psnr(solver, images):.2f}" for solver in solvers)])
    method = (
        f"Mean PSNR in dB on {SUBSET} test digits at 12.5%, the rate at which the two networks are closest. "
        "It shows how far their order depends on the training budget."
    )
    heads = ["Method", f"{plan.steps:,} steps (shipped)", f"{longer.steps:,} steps"]
    return Table("Longer training", method, heads, rows)


def training_size() -> Table:
    sizes, images, plan = [4, 32, 320], held_out("digits"), recurrent_plan("digits", RATE)
    curves = {}
    for name, fit in ("lstm", fit_lstm), ("l1-l1-rnn", fit_rnn):
        solvers = [solver_from(fit(digits.digit_set(mnist()[:size]), plan, Run())) for size in sizes]
        solvers.append(load_solver(name, rate=RATE, dataset="digits"))
        curves[name] = [mean_psnr(solver, images) for solver in solvers]
    sizes.append(digits.TRAINING.stop)
    save_study("sparse-training-size", {"sizes": sizes, "psnr_db": curves})
    rows = [[METHODS[name].label, *(f"{value:.2f}" for value in curve)] for name, curve in curves.items()]
    method = (
        f"Mean PSNR in dB on {SUBSET} test digits at 25%, by the number of training digits. Every run takes "
        f"{plan.steps:,} steps, and both networks start A from the principal components of those digits "
        "alone. The paper claims that an unfolded network needs far less data."
    )
    return Table("Training-set size", method, ["Method", *(f"{size:,}" for size in sizes)], rows)
