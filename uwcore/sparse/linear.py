"""The best linear estimator: s = mean + C A' inv(A C A') (x - A mean), for columns of covariance C.

With A from the principal components, as here, no pair of linear maps has a smaller squared error. It is hard
to beat on smooth data, and of little use where a few values in unknown places hold all the energy.
"""

import numpy as np

from uwcore.models.store import ModelFile
from uwcore.sparse.decoder import Decoder, from_sequences, to_sequences
from uwcore.sparse.geometry import LENGTH


def decoder(model: ModelFile, rate: float, sensing: np.ndarray | None = None) -> Decoder:
    """The estimator for the model's own matrix, or for any other given as `sensing`."""
    if sensing is None:
        sensing = model.arrays[f"sensing-{round(rate * LENGTH)}"]
    mean, covariance = model.arrays["mean"], model.arrays["covariance"] + 1e-10 * np.eye(LENGTH)
    gain = sensing.T @ np.linalg.solve(sensing @ covariance @ sensing.T, sensing @ covariance)
    return Decoder(sensing, lambda seen: [from_sequences(mean + (to_sequences(seen) - mean) @ gain)])
