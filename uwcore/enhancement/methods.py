"""The table of enhancement methods."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from uwcore.checks import real_array
from uwcore.enhancement import paper
from uwcore.enhancement.arrival_net import arrival_net_windows, likely_delay
from uwcore.enhancement.autoencoders import autoencode, autoencode_windows
from uwcore.enhancement.band_pass import band_pass
from uwcore.enhancement.direct_path import direct_path, path_fit_windows
from uwcore.enhancement.matched_filter import matched_filter_windows, strongest_peak
from uwcore.enhancement.replica import Replica
from uwcore.enhancement.svd import svd
from uwcore.enhancement.wavelet import wavelet
from uwcore.errors import InputError
from uwcore.methods import Method, MethodTable

Clean = Callable[[np.ndarray, Replica], np.ndarray]
Locate = Callable[..., tuple[np.ndarray, np.ndarray]]

DEFAULT = "path-fit"
_BATCH = 256


@dataclass(frozen=True)
class Enhancer:
    """How a method treats the paper's windows, and how it treats a pulse that was found in a recording.

    `locate` gives the direct path's delay and amplitude. The pulse is then redrawn from the replica or, if
    there is a `clean`, filtered out of a window around it. `network` methods know one pulse only, and one
    that is `trainable` also passes that pulse and its model to `locate`.
    """

    windows: Callable[[np.ndarray], np.ndarray]
    locate: Locate = direct_path
    clean: Clean | None = None
    network: bool = False
    trainable: bool = False


def _filter(clean: Clean) -> Enhancer:
    return Enhancer(lambda windows: clean(windows, paper.REPLICA), clean=clean)


def _autoencoder(name: str) -> Enhancer:
    return Enhancer(
        partial(autoencode_windows, method=name), clean=partial(autoencode, method=name), network=True
    )


METHODS = MethodTable(
    Method(
        "band-pass",
        "Band-pass",
        "Keeps the pulse's frequencies and drops the rest.",
        "baseline",
        _filter(band_pass),
    ),
    Method(
        "wavelet",
        "Wavelet",
        "Shrinks the wavelet coefficients that noise could explain.",
        "baseline",
        _filter(wavelet),
    ),
    Method(
        "svd",
        "SVD",
        "Keeps the few patterns that hold most of the window's energy.",
        "baseline",
        _filter(svd),
    ),
    Method(
        "matched-filter",
        "Matched filter",
        "Redraws the pulse where it best matches the input, which may be on an echo.",
        "baseline",
        Enhancer(matched_filter_windows, strongest_peak),
    ),
    Method(
        "dae",
        "DAE",
        "A dense network that squeezes the window through 350 numbers.",
        "paper",
        _autoencoder("dae"),
    ),
    Method(
        "cdae",
        "CDAE",
        "A convolutional network that cleans the waveform piece by piece.",
        "paper",
        _autoencoder("cdae"),
    ),
    Method(
        "dae+cdae",
        "DAE+CDAE",
        "The dense network finds the pulse and the convolutional one polishes it.",
        "paper",
        _autoencoder("dae+cdae"),
    ),
    Method(
        "path-fit",
        "Path fit",
        "Explains the input as a direct pulse and its echoes, and keeps the direct one. Works for any pulse.",
        "ours",
        Enhancer(path_fit_windows),
    ),
    Method(
        "arrival-net",
        "Arrival net",
        "A small network reads the matched filter and says where the direct pulse starts.",
        "ours",
        Enhancer(arrival_net_windows, likely_delay, network=True, trainable=True),
    ),
)


def denoise_windows(windows: ArrayLike, *, method: str = "arrival-net") -> np.ndarray:
    """Run a bare method on windows of the paper's protocol: 1,200 samples at 48 kHz, holding its pulse.

    There is no test of whether a pulse is there, so most methods draw one in pure noise. The networks draw it
    at an amplitude of 1; the other methods keep the input's units. For a recording, use `enhance`.
    """
    function = METHODS[method].function.windows
    array = real_array(windows, "windows")
    if array.shape[-1] != paper.WINDOW:
        raise InputError(
            f"Each window must be {paper.WINDOW:,} samples long, not {array.shape[-1]:,}. "
            "For a recording of any length, use `enhance`."
        )
    rows = np.atleast_2d(array)
    batches = (rows[start : start + _BATCH].astype(np.float64) for start in range(0, len(rows), _BATCH))
    return np.concatenate([function(batch) for batch in batches]).reshape(array.shape)
