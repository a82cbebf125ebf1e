"""How long computations report their progress."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share done, from 0 to 1. It may raise to abandon the work."""


def no_progress(share: float) -> None:
    """The default `progress` argument."""


def part(progress: Progress, index: int, count: int) -> Progress:
    """The progress of step `index` out of `count` equal steps."""
    return lambda share: progress((index + share) / count)
