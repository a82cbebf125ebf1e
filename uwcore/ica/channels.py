"""The channels that a separation can use, and the white excerpt that it learns from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from uwcore.errors import InputError
from uwcore.ica.metrics import correlations
from uwcore.ica.signals import covariance, excerpt, whiten


@dataclass(frozen=True)
class Channels:
    """`count` sources are sought in the rows `kept` of `signal`, whose covariance is `moments`."""

    signal: np.ndarray
    moments: np.ndarray
    kept: list[int]
    count: int
    notes: list[str]

    def kept_signal(self) -> np.ndarray:
        return self.signal if len(self.kept) == len(self.signal) else self.signal[self.kept]

    @cached_property
    def white(self) -> tuple[np.ndarray, np.ndarray]:
        """A matrix that whitens the strongest `count` components, and an excerpt of what it gives.

        The excerpt is bounded, so the cost of learning does not grow with the recording.
        """
        q = np.zeros((self.count, len(self.signal)))
        q[:, self.kept] = whiten(self.moments[np.ix_(self.kept, self.kept)])[: self.count]
        z = q @ excerpt(self.signal, int(np.clip(2**22 // self.count**2, 2**14, 2**18)))
        if z.shape[1] == self.signal.shape[1]:
            return q, z
        again = whiten(covariance(z) + 1e-6 * np.eye(self.count))
        return again @ q, again @ z


def usable_channels(
    mixtures: np.ndarray, cleaned: np.ndarray | None, reference: ArrayLike | None, sources: int | None
) -> Channels:
    """Keep the channels that add something to those before them, and check that they are enough."""
    signal, copies = mixtures, np.zeros(len(mixtures), bool)
    if cleaned is not None:
        likeness = correlations(excerpt(mixtures), excerpt(np.atleast_2d(np.asarray(reference))))
        signal, copies = cleaned, np.abs(likeness).max(axis=1) > 1 - 1e-8
    moments = covariance(signal)
    kept: list[int] = []
    notes = []
    for index, swing in enumerate(np.ptp(mixtures, axis=1).astype(float)):
        trial = [*kept, index]
        if swing == 0:
            problem = "is silent"
        elif copies[index] or moments[index, index] < 1e-14 * swing**2:
            problem = "holds nothing but the reference"
        elif len(whiten(moments[np.ix_(trial, trial)])) < len(trial):
            problem = "only repeats what other channels hold"
        else:
            kept = trial
            continue
        notes.append(f"Mixture {index + 1} {problem}, and is left out.")
    if len(kept) < (2 if cleaned is None else 1):
        advice = "Separating needs two different channels, or one channel and a noise reference."
    elif sources and sources > len(kept):
        advice = f"Each source needs a channel of its own: ask for at most {len(kept)}, not {sources}."
    else:
        return Channels(signal, moments, kept, sources or len(kept), notes)
    raise InputError(" ".join([*notes, advice]))
