"""The three classical methods. They learn nothing, and share one random matrix and one solver.

Basis pursuit takes, of all the codes h that explain a column's measurements, the one of least |h|_1. It is
exact when h has few enough nonzeros, roughly a quarter of the measurements, and streaky otherwise.
IRL1 (Candes, Wakin and Boyd) solves again with small penalties on the coefficients that came out large.
Modified-CS (Vaswani and Lu) puts no penalty on the previous column's support.
"""

from dataclasses import dataclass

import numpy as np

from uwcore.models.store import ModelFile
from uwcore.sparse.bases import basis, gaussian_matrix
from uwcore.sparse.decoder import Decoder, from_sequences, to_sequences
from uwcore.sparse.geometry import LENGTH
from uwcore.sparse.simplex import least_l1


@dataclass(frozen=True)
class Pursuit:
    """`softness` is a share of the largest coefficient: IRL1's epsilon, and where Modified-CS's support ends.

    `kept` limits that support to a share of the number of measurements.
    """

    basis: str
    reweightings: int = 0
    softness: float = 0.0
    kept: float = 0.0

    def decoder(self, rate: float) -> Decoder:
        sensing, atoms = gaussian_matrix(round(rate * LENGTH)), basis(self.basis)
        w, kept = sensing @ atoms, round(self.kept * len(sensing))

        def decode(seen: np.ndarray) -> list[np.ndarray]:
            codes = [
                least_l1(w, strip @ atoms, reweightings=self.reweightings, softness=self.softness, kept=kept)
                for strip in to_sequences(seen).swapaxes(0, 1)
            ]
            return [from_sequences((np.array(codes) @ atoms.T).swapaxes(0, 1))]

        return Decoder(sensing, decode, context=(0, 16 if kept else 0))


def decoder(model: ModelFile, rate: float) -> Decoder:
    """A pursuit's model file holds no weights, only the settings that were tuned for each rate."""
    return Pursuit(**model.settings["tuned"][str(rate)]).decoder(rate)
