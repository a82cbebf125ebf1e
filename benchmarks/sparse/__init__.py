"""Sparse Reconstruction. Those in `ablations` and `moving_digits` train networks, and take minutes."""

from benchmarks.harness import Benchmark
from benchmarks.sparse import ablations, moving_digits, quality, speed

BENCHMARKS: dict[str, Benchmark] = {
    "rates": quality.rates,
    "targets": quality.targets,
    "noise": quality.noise,
    "gain": ablations.gain,
    "training-size": ablations.training_size,
    "longer-training": ablations.longer_training,
    "moving-digits": moving_digits.moving_digits,
    "budgets": quality.budgets,
    "speed": speed.one_image,
    "speed-large": speed.large_images,
}
