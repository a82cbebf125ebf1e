"""The settings with which the networks are trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    """For a recurrent network at one rate. The last two fields make the ablations."""

    rate: float
    steps: int
    principal_start: bool  # A starts from the principal components, rather than Gaussian
    basis: str  # where the RNN's dictionary starts
    threshold: float  # where the RNN's first threshold starts
    learning_rate: float  # the RNN's
    lstm_learning_rate: float = 1e-2
    learn_matrix: bool = True
    temporal: bool = True


@dataclass(frozen=True)
class BlockPlan:
    steps: int
    stages: int
    width: int
    detail: float  # the size of the errors that the network puts right
    floor: float  # a squared error too small to matter, so that blank patches do not take over
    learning_rate: float
    matrix_learning_rate: float


BLOCK_PLANS = {
    "digits": BlockPlan(1_500, 6, 24, 0.02, 1e-7, 2e-3, 1e-4),
    "photos": BlockPlan(12_000, 6, 48, 0.1, 2e-5, 1.5e-3, 5e-4),
    "channels": BlockPlan(2_000, 6, 24, 0.1, 1e-6, 2e-3, 1e-3),
}

_DIGIT_LEARNING_RATES = {0.125: 1.5e-2, 0.25: 2e-4, 0.375: 5e-5, 0.5: 2e-5}


def recurrent_plan(dataset: str, rate: float) -> Plan:
    """Digits come back so nearly exactly that they need a close start, and steps as small as the errors."""
    if dataset == "digits":
        small = _DIGIT_LEARNING_RATES[rate]
        return Plan(rate, 1_200, True, "identity", min(5 * small, 0.02), small)
    if dataset == "photos":
        return Plan(rate, 1_200, False, "haar", 0.02, 6e-3)
    return Plan(rate, 16_000 if rate == 0.5 else 10_000, False, "identity", 0.02, 4e-3)
