"""How fast assessment runs, and the HMM against the obvious loop over librosa, scikit-learn and hmmlearn."""

import librosa
import numpy as np
import soxr
from sklearn.cluster import KMeans

from benchmarks.harness import Table, peak_megabytes, seconds
from uwcore import Recording
from uwcore.assessment import METHODS, Example, Model, fit, simulate_pass
from uwcore.assessment.cepstrum import COEFFICIENTS, FRAME_S, mel_points_hz
from uwcore.assessment.hmm import HiddenMarkov


def obvious_loop(model: Model, clips: list[Recording]) -> list[str]:
    """Label clips with the model's own codebook and chains, by one library call for each stage."""
    learner, points = model.learner(), mel_points_hz(model.top_hz)
    assert isinstance(learner, HiddenMarkov)
    words = learner.codebook.words
    codebook = KMeans(len(words), init=words, n_init=1, max_iter=1).fit(words)
    chains = [chain.to_hmmlearn() for chain in learner.chains]
    labels = []
    for clip in clips:
        length, samples = round(FRAME_S * clip.rate_hz), clip.samples[0]
        mel = librosa.feature.melspectrogram(
            y=samples - samples.mean(),
            sr=clip.rate_hz,
            n_fft=length,
            hop_length=length // 2,
            center=False,
            n_mels=len(points) - 2,
            fmax=points[-1],
        )
        vectors = librosa.feature.mfcc(S=librosa.power_to_db(mel, top_db=None), n_mfcc=COEFFICIENTS + 1)[1:].T
        symbols = codebook.predict(np.ascontiguousarray(vectors, words.dtype))[:, None]
        labels.append(model.conditions[np.argmax([chain.score(symbols) for chain in chains])])
    return labels


def hmm() -> Table:
    model = fit(Example().conditions(passes=1), method="hmm")
    speeds = np.linspace(120, 180, 200)  # across both states, so that some decisions are close
    clips = [simulate_pass(duration_s=2, shaft_rpm=rpm, seed=1000 + i) for i, rpm in enumerate(speeds)]

    def ours() -> list[str]:
        return [model.assess(clip).closest for clip in clips]

    same = sum(a == b for a, b in zip(ours(), obvious_loop(model, clips), strict=True))
    mine, theirs = seconds(ours, lambda: obvious_loop(model, clips))
    rows: list[list[object]] = [
        ["`model.assess`, clip by clip", "", f"{mine:.3f} s"],
        ["The obvious loop", "", f"{theirs:.3f} s"],
        ["Times as fast", "2", f"{theirs / mine:.1f}"],
        ["The same decision", "200", same],
    ]
    method = (
        "200 simulated clips of 2 s at 16 kHz, with one codebook and one pair of HMMs for both. The loop is "
        "timed after librosa has compiled. `assess` also trims silence, finds the usable band and computes "
        "novelty."
    )
    return Table("Speed: 200 clips with the HMM", method, ["Figure", "Target", "Measured"], rows)


def _long(minutes: int, rate_hz: int) -> Recording:
    """Simulated passes end to end, with noise that fills the band above theirs."""
    passes = np.concatenate([simulate_pass(duration_s=60, seed=seed).samples[0] for seed in range(2)])
    samples = soxr.resample(passes, 16_000, rate_hz)
    samples += 1e-3 * np.random.default_rng(0).standard_normal(len(samples), np.float32)
    return Recording(np.resize(samples, 60 * minutes * rate_hz), rate_hz)


def _long_row(name: str, hour: Recording) -> list[object]:
    rate_hz = int(hour.rate_hz)
    training, minute, short = (Recording(hour.samples[:, : s * rate_hz], rate_hz) for s in (600, 60, 10))
    model = fit({"normal": training}, method=name)
    model.assess(short)
    fitting, assessing = seconds(
        lambda: fit({"normal": training}, method=name).assess(short), lambda: model.assess(hour), repeats=1
    )
    (brief,) = seconds(lambda: model.assess(minute), repeats=3)
    memory = peak_megabytes(lambda: model.assess(training))
    return [
        METHODS[name].label,
        f"{fitting:.1f} s",
        f"{60 / brief:.0f}×",
        f"{3600 / assessing:.0f}×",
        f"{memory:.0f} MB",
    ]


def long_recordings() -> Table:
    hour = _long(60, 48_000)
    rows: list[list[object]] = [
        ["Target", "seconds", "", "200×", ""],
        *(_long_row(name, hour) for name in METHODS.labels),
    ]
    columns = [
        "Method",
        "Fitting on 10 minutes",
        "Assessing a minute",
        "Assessing an hour",
        "Memory for 10 minutes",
    ]
    method = (
        "Simulated audio at 48 kHz, already in memory. Fitting includes setting the alarm limits. Assessing "
        "is in multiples of real time, and memory is the peak beyond the samples themselves."
    )
    return Table("Speed: long recordings", method, columns, rows)
