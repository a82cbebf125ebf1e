"""Measurement matrices and the bases in which signals are sparse."""

from functools import cache

import numpy as np

from uwcore.sparse.geometry import LENGTH


def gaussian_matrix(rows: int, length: int = LENGTH) -> np.ndarray:
    """The random matrix that every method without a learned one shares, with its rows made orthonormal."""
    return np.linalg.qr(np.random.default_rng(0).standard_normal((rows, length)).T)[0].T


def principal_axes(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The vectors' principal directions, as rows, and the RMS along each, largest first."""
    vectors = vectors.astype(np.float64)
    energies, axes = np.linalg.eigh(vectors.T @ vectors / len(vectors))
    return axes.T[::-1].copy(), np.sqrt(np.maximum(energies[::-1], 0))


@cache
def basis(name: str) -> np.ndarray:
    """An orthonormal basis, one atom per column: "identity", "dct" or a wavelet as PyWavelets names it."""
    atoms = np.eye(LENGTH)
    if name == "dct":
        atoms = np.cos(np.pi * np.outer(np.arange(LENGTH) + 0.5, np.arange(LENGTH)) / LENGTH)
        return atoms / np.linalg.norm(atoms, axis=0)
    if name != "identity":
        import pywt

        for size in LENGTH >> np.arange(LENGTH.bit_length() - 1):
            atoms[:, :size] = np.hstack(pywt.dwt(atoms[:, :size], name, mode="periodization"))
    return atoms


def emphasised(matrix: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """A matrix that tells what `matrix` does, with its power shared out so as to suffer least from noise.

    A learned matrix puts nearly all of its output into a few strong rows, such as the mean brightness, and
    noise in proportion to that output drowns the rest. At a given SNR the error is least when each principal
    direction is scaled by its RMS to the power -1/2, as in a tape recorder's pre-emphasis.
    """
    rows = np.linalg.qr(matrix.T.astype(np.float64))[0].T
    axes, rms = principal_axes(vectors @ rows.T)
    return (axes @ rows / np.sqrt(rms / (rms[0] or 1) + 1e-3)[:, None]).astype(np.float32)
