"""Every stage of the paper's chain on one recording, for teaching."""

from dataclasses import dataclass

import numpy as np

from uwcore.assessment.cepstrum import FRAME_S, mel_density, mfcc
from uwcore.assessment.clips import find_sound, usable_top_hz
from uwcore.assessment.hmm import HiddenMarkov
from uwcore.assessment.markov import Chain
from uwcore.assessment.model import Model
from uwcore.errors import InputError
from uwcore.recording import Recording

_SHOWN_S = 10


@dataclass(frozen=True, eq=False)
class Stages:
    """The first 10 s of sound: its first frame, each frame's MFCCs and symbol, and each condition's view."""

    frame: np.ndarray
    rate_hz: float
    times_s: np.ndarray
    mfcc: np.ndarray
    codebook: np.ndarray
    symbols: np.ndarray
    chains: dict[str, Chain]
    states: dict[str, np.ndarray]


def stages(model: Model, recording: Recording, *, start_s: float = 0.0) -> Stages:
    """Follow a recording through a model that was fitted with `method="hmm"`."""
    sound = find_sound(recording, start_s)
    learner = model.learner(usable_top_hz(sound))
    if not isinstance(learner, HiddenMarkov):
        raise InputError('Only a model fitted with method="hmm" has these stages.')
    samples = sound.normalised(sound.samples[: round(_SHOWN_S * sound.rate_hz)])
    vectors = mfcc(mel_density(samples, sound.rate_hz, learner.top_hz))
    symbols, _ = learner.codebook.quantise(vectors)
    chains = dict(zip(model.conditions, learner.chains, strict=True))
    return Stages(
        samples[: round(FRAME_S * sound.rate_hz)],
        sound.rate_hz,
        sound.offset_s + (1 + np.arange(len(vectors))) * FRAME_S / 2,
        vectors,
        learner.codebook.words,
        symbols,
        chains,
        {name: chain.decode(symbols) for name, chain in chains.items()},
    )
