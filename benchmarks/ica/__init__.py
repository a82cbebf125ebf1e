"""Noisy ICA: the paper's experiments, the cases beyond it, and speed."""

from functools import partial

from benchmarks.harness import Benchmark
from benchmarks.ica import array, beyond, paper, real, speed

BENCHMARKS: dict[str, Benchmark] = {
    "identifiability": paper.identifiability,
    "cancellers": paper.cancellers,
    "stability": paper.stability,
    "reference": beyond.with_reference,
    "no-reference": beyond.without_reference,
    "real-noise": real.real_noise,
    "room": real.room,
    "array": array.ships_on_a_line,
    "heartbeat": real.heartbeat,
    "speed-qrrls": speed.qrrls,
    "speed-auxiva": speed.auxiva,
    "speed-methods": speed.methods,
    "speed-long": partial(speed.long_recording, joint=False),
    "speed-long-joint": partial(speed.long_recording, joint=True),
}
