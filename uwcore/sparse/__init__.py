"""Sparse reconstruction: recovering an image, or a channel's response over time, from few measurements.

solver = load_solver("l1-l1-rnn", rate=0.25, dataset="digits")
estimate = solver.recover(solver.measure(image))
"""

from uwcore.sparse.comparison import Comparison, Estimate, compare, suited_dataset
from uwcore.sparse.data.channels import simulate_channel
from uwcore.sparse.data.photos import shrink
from uwcore.sparse.examples import example_channel, example_digit, example_photo
from uwcore.sparse.geometry import DATASETS, RATES
from uwcore.sparse.methods import METHODS
from uwcore.sparse.metrics import add_noise, psnr_db, ssim
from uwcore.sparse.recipes import train_model
from uwcore.sparse.rnn import prox
from uwcore.sparse.solver import Solver, load_solver, solver_from

__all__ = [
    "DATASETS",
    "METHODS",
    "RATES",
    "Comparison",
    "Estimate",
    "Solver",
    "add_noise",
    "compare",
    "example_channel",
    "example_digit",
    "example_photo",
    "load_solver",
    "prox",
    "psnr_db",
    "shrink",
    "simulate_channel",
    "solver_from",
    "ssim",
    "suited_dataset",
    "train_model",
]
