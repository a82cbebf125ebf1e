"""The table of reconstruction methods."""

from collections.abc import Callable
from importlib import import_module

from uwcore.methods import Method, MethodTable
from uwcore.models.store import ModelFile
from uwcore.sparse.decoder import Decoder

Build = Callable[[ModelFile, float], Decoder]
"""Makes a method's decoder from its model file, for one rate."""


def _in(module: str) -> Build:
    """The `decoder` of a module that is imported on first use, as it may load torch or numba."""
    return lambda model, rate: import_module(f"uwcore.sparse.{module}").decoder(model, rate)


METHODS: MethodTable[Build] = MethodTable(
    Method(
        "bp",
        "Basis pursuit",
        "Finds, column by column, the sparsest explanation of random measurements.",
        "baseline",
        _in("pursuit"),
    ),
    Method(
        "irl1",
        "IRL1",
        "Repeats basis pursuit, going easier each time on the coefficients that came out large.",
        "baseline",
        _in("pursuit"),
    ),
    Method(
        "modified-cs",
        "Modified-CS",
        "Basis pursuit that expects the previous column's large coefficients to be there again.",
        "baseline",
        _in("pursuit"),
    ),
    Method(
        "linear",
        "Best linear",
        "Measures each column's principal components and multiplies by one matrix, with no notion of "
        "sparsity.",
        "baseline",
        _in("linear"),
    ),
    Method(
        "lstm",
        "LSTM",
        "A general-purpose recurrent network, which learns what to measure and how to recover it.",
        "baseline",
        _in("lstm"),
    ),
    Method(
        "l1-l1-rnn",
        "l1-l1 RNN",
        "Three steps of a sparse solver per column, with every matrix learned, the measurement matrix "
        "included.",
        "paper",
        _in("rnn"),
    ),
    Method(
        "block-net",
        "Block net",
        "Learns to measure 16 x 16 blocks, then alternates a small network with a return to the "
        "measurements.",
        "ours",
        _in("block_net"),
    ),
)
BEST = "block-net"
PURSUITS = ("bp", "irl1", "modified-cs")
"""These use a fixed random matrix; the other methods learn theirs."""
ONE_RATE = ("l1-l1-rnn", "lstm")
"""These need a model for each rate; the other methods have one for all four."""


def model_name(method: str, rate: float, dataset: str) -> str:
    """A shipped model's name, such as sparse-digits-lstm-250: the number is the rate in thousandths."""
    return f"sparse-{dataset}-{method}" + (f"-{round(rate * 1000)}" if method in ONE_RATE else "")
