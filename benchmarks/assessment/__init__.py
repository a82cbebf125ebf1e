"""Benchmarks of noise assessment."""

from benchmarks.assessment import real, simulated, speed
from benchmarks.harness import Benchmark

BENCHMARKS: dict[str, Benchmark] = {
    "paper": simulated.paper,
    "ship-pairs": real.ship_pairs,
    "fan": real.fan,
    "faults": simulated.faults,
    "unfamiliar": real.unfamiliar,
    "lines": real.planted_lines,
    "speed-hmm": speed.hmm,
    "speed-long": speed.long_recordings,
}
