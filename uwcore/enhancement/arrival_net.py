"""The arrival net: a network reads the matched filter's output and gives the direct path's likely delay.

The pulse is then drawn from the replica, so the network has to learn only where it is, and not its shape.
Reading the matched filter eight times in each resolution cell makes the task, and the time that training
takes, the same for a pulse of any length and rate.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft
from scipy.special import softmax

from uwcore.enhancement import paper
from uwcore.enhancement.correlation import POINTS_PER_CELL, Correlations
from uwcore.enhancement.path_fit import Paths
from uwcore.enhancement.replica import Replica, turns
from uwcore.errors import InputError
from uwcore.models.recipe import Run
from uwcore.models.store import ModelFile

KIND = "enhancement-arrival-net"
_LAGS = 320
_BATCH = 32
_STEPS = 16_000


def arrival_net_windows(windows: np.ndarray) -> np.ndarray:
    """The posterior-mean pulse, from the net that was trained on the paper's protocol."""
    from uwcore.enhancement.networks.loading import infer, shipped_network

    correlations = paper.correlate(windows / (np.abs(windows).max(axis=1, keepdims=True) + 1e-300))
    logits = infer(shipped_network("enhancement-window-arrival-net"), correlations)
    return (softmax(logits, axis=1) @ np.ascontiguousarray(paper.SHIFTED)).astype(np.float64)


def likely_delay(
    correlations: Correlations, paths: Paths, *, replica: Replica, model: ModelFile
) -> tuple[np.ndarray, np.ndarray]:
    """The mean delay in the posterior's highest peak, and the amplitude there without the resolved echoes."""
    from uwcore.enhancement.networks.loading import infer, network_of

    lags = (np.arange(_LAGS) - _LAGS // 2) * replica.cell / POINTS_PER_CELL
    at = np.take_along_axis(paths.delays, paths.direct[:, None], axis=1) + lags
    logits = infer(network_of(model), correlations.at(at) * turns(-replica.centre * lags))
    delays = correlations.peak_centre(at, softmax(logits, axis=1))[:, None]
    resolved = paths.amplitudes * (np.abs(paths.delays - delays) > replica.cell / 2)
    return delays[:, 0], correlations.unexplained(delays, paths.delays, resolved)[:, 0]


def train_network(pulse: ArrayLike, run: Run | None = None, *, rate_hz: float) -> ModelFile:
    """Train an arrival net for any pulse, on simulated echoes and noise. Pass it to `enhance` as `model`.

    `run` sets the seed, a time budget and a monitor; half a minute gives most of what there is to gain.
    """
    from uwcore.enhancement.networks.arrival import trained_arrival_net
    from uwcore.models.training import weights

    replica, run = Replica.of(pulse, rate_hz), run or Run()
    frequencies, shares = replica.spectrum
    edges = (np.arange(_LAGS + 1) - (_LAGS + 1) / 2) * POINTS_PER_CELL / (_LAGS * replica.cell)
    power = fft.ifftshift(np.diff(np.interp(replica.centre + edges, frequencies, np.cumsum(shares))))
    network, steps = trained_arrival_net(partial(_examples, power), run, steps=_STEPS)
    low_hz, high_hz = (edge * rate_hz for edge in replica.band)
    return ModelFile(
        KIND,
        weights(network, np.float16) | {"pulse": replica.samples.astype(np.float16)},
        {"rate_hz": replica.rate_hz, "seed": run.seed, "steps": steps, "batch": _BATCH},
        f"Simulated: a pulse of {1e3 * replica.size / rate_hz:.4g} ms at about {low_hz:,.0f} to "
        f"{high_hz:,.0f} Hz, with up to three echoes of any phase, in white noise.",
    )


def trained_pulse(model: ModelFile) -> Replica:
    """The pulse that a model was trained for. A file that is not a sound arrival net is refused."""
    from uwcore.enhancement.networks.loading import network_of

    if not isinstance(model, ModelFile) or model.kind != KIND:
        raise InputError("This is not an arrival net. Use a model from `train_network` or from this page.")
    if not all(np.isfinite(array).all() for array in model.arrays.values()):
        raise InputError("The model file is damaged: some of its weights are not numbers.")
    network_of(model)
    try:
        return Replica.of(model.arrays["pulse"], model.settings["rate_hz"])
    except (KeyError, TypeError, InputError) as error:
        raise InputError("The model file is damaged: it does not say which pulse it knows.") from error


def _examples(power: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Matched-filter outputs, made from the pulse's `power` spectrum, and the lags of their direct paths."""
    starts = rng.uniform(0.2 * _LAGS, 0.5 * _LAGS, (_BATCH, 1))
    reach = POINTS_PER_CELL * rng.uniform(6, 20, (_BATCH, 1))
    delays = starts + np.hstack([np.zeros((_BATCH, 1)), reach * rng.random((_BATCH, 3))])
    low, high = np.array([(1, 1), *paper.ECHO_AMPLITUDES]).T
    present = rng.random((_BATCH, 4)) < [1, 0.85, 0.85, 0.85]
    amplitudes = present * rng.uniform(low, high, (_BATCH, 4)) * turns(rng.random((_BATCH, 4)))
    channel = np.einsum("bk,bkf->bf", amplitudes, turns(-delays[:, :, None] * fft.fftfreq(_LAGS)))
    deviation = 10 ** (-rng.triangular(10, 16, 40, (_BATCH, 1)) / 20)
    noise = deviation * rng.standard_normal((_BATCH, 2 * _LAGS)).view(complex) * np.sqrt(power / 2)
    return fft.ifft(power * channel + noise).astype(np.complex64), np.rint(starts[:, 0]).astype(np.int64)
