"""Enhancement: the paper's figures, the field protocol, real recordings and speed."""

from benchmarks.enhancement import design, protocols, real, speed
from benchmarks.harness import Benchmark

BENCHMARKS: dict[str, Benchmark] = {
    "paper": protocols.paper_protocol,
    "field": protocols.field_protocol,
    "snr": protocols.snr_sweep,
    "design": design.design_study,
    "doppler": protocols.doppler,
    "training": design.own_pulse,
    "noise": real.real_noise,
    "recordings": real.known_answers,
    "speed": speed.against_convolution,
    "speed-growth": speed.growth,
}
