"""The discrete hidden Markov model. This is the only module that uses hmmlearn."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

STATES = 6
EMISSION_FLOOR = 1e-4
_ITERATIONS = 15

# hmmlearn warns of short training sets and of a likelihood that falls. The priors and the floor deal with
# the first, and cause the second.
logging.getLogger("hmmlearn.base").setLevel(logging.ERROR)


@dataclass(frozen=True, eq=False)
class Chain:
    """The paper's λ = (π, A, B): P(first state), P(next state | state) and P(symbol | state)."""

    start: np.ndarray
    transitions: np.ndarray
    emissions: np.ndarray

    def to_hmmlearn(self, **options: Any) -> Any:
        from hmmlearn.hmm import CategoricalHMM  # slow to import, and only training and decoding need it

        states, symbols = self.emissions.shape
        model = CategoricalHMM(
            states, n_features=symbols, init_params="", implementation="scaling", **options
        )
        model.startprob_, model.transmat_, model.emissionprob_ = self.start, self.transitions, self.emissions
        return model

    def decode(self, symbols: np.ndarray) -> np.ndarray:
        """The likeliest sequence of states (Viterbi)."""
        return self.to_hmmlearn().predict(symbols[:, None])


def train_chain(sequences: Sequence[np.ndarray], symbols: int) -> Chain:
    """Fit by Baum-Welch from a fixed start, then floor the emissions as the paper does.

    Without the floor, one symbol that training never produced would make a whole clip impossible. π stays
    uniform, since a clip may begin anywhere in a recording.
    """
    joined = np.concatenate(sequences)
    counts = np.bincount(joined, minlength=symbols) + 0.01
    emissions = _rows(counts * np.random.default_rng(0).uniform(0.1, 1, (STATES, symbols)))
    first = Chain(np.full(STATES, 1 / STATES), _rows(np.eye(STATES) + 0.1), emissions)
    model = first.to_hmmlearn(params="te", n_iter=_ITERATIONS, transmat_prior=1.01, emissionprob_prior=1.001)
    model.fit(joined[:, None], [len(sequence) for sequence in sequences])
    return Chain(first.start, model.transmat_, _rows(np.maximum(model.emissionprob_, EMISSION_FLOOR)))


def log_likelihoods(chains: Sequence[Chain], sequences: np.ndarray) -> np.ndarray:
    """ln P(sequence | chain) for sequences of one length: (sequences, chains).

    The forward algorithm is the product π B₁ · A B₂ · A B₃ ⋯ · 1, where B is diagonal. Multiplying
    neighbours in pairs does it in log₂(length) steps over all sequences and chains at once.
    """
    emissions = np.array([chain.emissions.T for chain in chains])[:, sequences, None, :]
    factors = np.array([chain.transitions for chain in chains])[:, None, None] * emissions
    factors[:, :, 0] = np.array([chain.start for chain in chains])[:, None, None] * emissions[:, :, 0]
    total = np.zeros(factors.shape[:2])
    while (count := factors.shape[2]) > 1:
        paired = factors[:, :, : count - 1 : 2] @ factors[:, :, 1::2]
        if count % 2:
            paired[:, :, -1] = paired[:, :, -1] @ factors[:, :, -1]
        scale = paired[..., 0, :].sum(axis=-1)
        factors, total = paired / scale[..., None, None], total + np.log(scale).sum(axis=-1)
    return (total + np.log(factors[:, :, 0, 0].sum(axis=-1))).T


def _rows(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=1, keepdims=True)
