"""The paper's method: MFCCs, one codebook for all conditions, and one hidden Markov model for each."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import vq

from uwcore.assessment.cepstrum import CepstralLearner, mfcc
from uwcore.assessment.clips import Clips
from uwcore.assessment.learner import Check, Comparison, Hearing, Training
from uwcore.assessment.markov import log_likelihoods, train_chain

SYMBOLS = 32
_CODEBOOK_FRAMES = 1_500  # per condition


@dataclass(frozen=True, eq=False)
class Codebook:
    """Vector quantisation: each frame becomes the number of its nearest codeword."""

    words: np.ndarray

    def quantise(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each vector's symbol, and its distance from that codeword."""
        symbols, distances = vq.vq(vectors.reshape(-1, vectors.shape[-1]), self.words, check_finite=False)
        return symbols.reshape(vectors.shape[:-1]), distances.reshape(vectors.shape[:-1])


def train_codebook(vectors: np.ndarray) -> Codebook:
    """k-means, started from frames spread evenly through the data. Unused codewords are dropped."""
    start = vectors[np.linspace(0, len(vectors) - 1, SYMBOLS).astype(int)]
    return Codebook(vq.kmeans(vectors, start, thresh=0.01, check_finite=False)[0])


class HiddenMarkov(CepstralLearner):
    """A clip scores ln P(symbols | condition's model) per frame.

    Quantisation gives even an alien sound a familiar symbol, so the likelihood alone cannot call a
    recording unfamiliar. The frames' distance from their codewords is checked as well.
    """

    checks = {  # noqa: RUF012
        "likelihood": Check("Unlikely symbols", 3.2, 0.5),
        "distortion": Check("Distance from the codebook", 3.0, 0.08),
    }
    score_label = "Log-likelihood per frame"

    def __init__(self, training: Training, top_hz: float) -> None:
        super().__init__(training, top_hz)
        vectors = [[np.concatenate(mfcc(self.mel(clips))) for clips in condition] for condition in training]
        pooled = [np.vstack(condition) for condition in vectors]
        self.codebook = train_codebook(np.vstack([v[:: 1 + len(v) // _CODEBOOK_FRAMES] for v in pooled]))
        self.chains = [
            train_chain([self.codebook.quantise(each)[0] for each in condition], len(self.codebook.words))
            for condition in vectors
        ]

    def hear(self, stretch: Clips) -> Hearing:
        symbols, distances = self.codebook.quantise(mfcc(self.mel(stretch)))
        scores = log_likelihoods(self.chains, symbols) / symbols.shape[1]
        distortion = float(np.log1p(distances.mean()))
        return Hearing(
            scores,
            lambda c: Comparison({"likelihood": -float(scores[:, c].mean()), "distortion": distortion}),
        )
