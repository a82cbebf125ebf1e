"""Every method on the same input, scored: what the page shows."""

from dataclasses import dataclass

import numpy as np

from uwcore.enhancement import metrics, paper
from uwcore.enhancement.methods import DEFAULT, METHODS, denoise_windows
from uwcore.enhancement.pipeline import Search, cleaned_windows, enhance_each, usable_methods, windows_at
from uwcore.enhancement.replica import Replica
from uwcore.enhancement.result import Enhancement
from uwcore.enhancement.simulation import Simulation
from uwcore.models.store import ModelFile
from uwcore.progress import Progress, no_progress
from uwcore.recording import Recording

_MOST_PULSES = 20
_MOST_SAMPLES = 2**18


@dataclass(frozen=True, eq=False)
class Comparison:
    """One method's `result` on `samples`, and each method's scores.

    With a `truth`, the SNRs are measured against it and `hits` counts arrivals within 2 samples of it.
    Without, they are estimates from the first few pulses: the paper's measure for methods that filter, and
    for those that redraw the pulse, and so leave nothing outside it, the SNR after the matched filter.
    """

    samples: np.ndarray
    replica: Replica
    result: Enhancement
    truth: Simulation | None
    input_snr_db: float | None
    snr_db: dict[str, float]
    hits: dict[str, float]

    @property
    def output_snr_db(self) -> float | None:
        return self.snr_db.get(self.result.method)


def compare(
    source: Simulation | Recording,
    *,
    pulse: np.ndarray,
    method: str = DEFAULT,
    model: ModelFile | None = None,
    progress: Progress = no_progress,
    **search: float,
) -> Comparison:
    """Enhance a simulation, or a recording's first channel, and score the methods that suit the pulse.

    `search` holds the other options of `enhance`.
    """
    rate_hz, replica = source.rate_hz, Replica.of(pulse, source.rate_hz)
    names = usable_methods(pulse, rate_hz=rate_hz, model=model)
    options = replica, Search(**search), model, progress
    if isinstance(source, Simulation):
        results = enhance_each(source.samples, [*dict.fromkeys([*names, method])], *options)
        if not source.times_s.size:
            return Comparison(source.samples, replica, results[method], source, None, {}, {})
        tolerance_s = metrics.HIT_SAMPLES / rate_hz
        snr_db = {name: metrics.field_snr_db(one.signal, source) for name, one in results.items()}
        hits = {
            name: metrics.hit_share(one.times_s, source.times_s, tolerance_s) for name, one in results.items()
        }
        before_db = metrics.field_snr_db(source.samples, source)
        return Comparison(source.samples, replica, results[method], source, before_db, snr_db, hits)

    samples = source.samples[0]
    redrawing = [name for name in names if not METHODS[name].function.clean]
    results = enhance_each(samples, [*dict.fromkeys([*redrawing, method])], *options)
    result = results[method]
    if not result.arrivals:
        return Comparison(samples, replica, result, None, None, {}, {})
    count = min(_MOST_PULSES, _MOST_SAMPLES // replica.size + 1)
    windows, _ = windows_at(samples, replica, result.times_s[:count] * rate_hz)
    amplitudes = np.array([arrival.amplitude for arrival in result.arrivals[:count]])
    snr_db = {}
    for name in names:
        if clean := METHODS[name].function.clean:
            snr_db[name] = metrics.estimated_snr_db(
                cleaned_windows(windows, replica, amplitudes, clean), replica
            )
        else:
            snr_db[name] = float(np.median([arrival.snr_db for arrival in results[name].arrivals[:count]]))
    return Comparison(samples, replica, result, None, metrics.estimated_snr_db(windows, replica), snr_db, {})


@dataclass(frozen=True, eq=False)
class PaperTest:
    """Windows of the paper's protocol, their targets, and what each bare method makes of them."""

    noisy: np.ndarray
    targets: np.ndarray
    outputs: dict[str, np.ndarray]


def paper_test(
    count: int,
    *,
    snr_db: float = paper.TEST_SNR_DB,
    silent: bool = False,
    seed: int = 0,
    progress: Progress = no_progress,
) -> PaperTest:
    """The paper's own test. With `silent`, the windows hold nothing but noise."""
    rng = np.random.default_rng([seed, count, 1])  # a stream that no training step uses
    noisy, targets, _ = paper.paper_windows(count, snr_db=snr_db, rng=rng, spacing=paper.WINDOW)
    if silent:
        noisy, targets = rng.standard_normal(targets.shape), 0 * targets
    outputs = {}
    for index, name in enumerate(METHODS.labels):
        progress(index / len(METHODS.labels))
        outputs[name] = denoise_windows(noisy, method=name)
    return PaperTest(noisy, targets, outputs)
