"""The test sets, which no training or tuning sees, and scoring on them."""

from itertools import product

import numpy as np

from benchmarks.harness import folder
from uwcore import sparse
from uwcore.sparse.data import digits, photos
from uwcore.sparse.geometry import LENGTH

SUBSET = 200
TEST_SETS = (
    f"Digits: the first {SUBSET} test digits. Photographs: {', '.join(photos.TEST)} from scikit-image, each "
    f"whole and in 128 x 128 tiles at full and half size. Channels: {SUBSET} simulated ones of 4 to 8 paths."
)


def mnist() -> np.ndarray:
    return digits.read_mnist(folder("UWCORE_MNIST"))


def held_out(dataset: str) -> np.ndarray:
    if dataset == "digits":
        return digits.enlarge(mnist()[digits.TEST][:SUBSET])
    if dataset == "channels":
        return np.array([sparse.simulate_channel(np.random.default_rng([1, n])) for n in range(SUBSET)])
    tiles = [sparse.example_photo(name) for name in photos.TEST]
    for name, scale in product(photos.TEST, (1, 0.5)):
        image = photos.resized(photos.photograph(name), scale)
        for top, left in product(*(range(0, size - LENGTH + 1, LENGTH) for size in image.shape)):
            tiles.append(image[top : top + LENGTH, left : left + LENGTH])
    return np.array(tiles)


def scores(solver: sparse.Solver, images: np.ndarray, snr_db: float = np.inf) -> np.ndarray:
    """Each image's PSNR, after clipping to 0..1."""
    rng, found = np.random.default_rng(0), []
    for image in images:
        estimate = solver.recover(sparse.add_noise(solver.measure(image), snr_db=snr_db, rng=rng))
        found.append(sparse.psnr_db(estimate.clip(0, 1), image))
    return np.array(found)


def mean_psnr(solver: sparse.Solver, images: np.ndarray) -> float:
    return round(float(scores(solver, images).mean()), 2)
