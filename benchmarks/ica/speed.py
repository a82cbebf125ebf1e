"""Speed and memory, with the peers timed in the same run."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.harness import Table, folder, peak_megabytes, seconds
from benchmarks.ica.real import peer_auxiva, room_recording
from uwcore import ica
from uwcore.ica import studies


def _peer_filters(x: np.ndarray, u: np.ndarray, taps: int) -> dict[str, Callable[[], object]]:
    import padasip
    import pydaptivefiltering
    import pyroomacoustics

    history = padasip.input_from_history(np.pad(u, (taps - 1, 0)), taps)

    def room_rls() -> None:
        for channel in x:
            rls = pyroomacoustics.adaptive.RLS(taps, lmbd=0.999, dtype=np.float64)
            for sample, wanted in zip(u, channel, strict=True):
                rls.update(sample, wanted)

    return {
        "padasip": lambda: [padasip.filters.FilterRLS(taps, mu=0.999, w="zeros").run(d, history) for d in x],
        "pyroomacoustics": room_rls,
        "pydaptivefiltering": lambda: [
            pydaptivefiltering.RLS(taps - 1, 0.1, 0.999).optimize(u, d) for d in x
        ],
    }


def qrrls() -> Table:
    scene = ica.simulate()
    assert scene.reference is not None
    rows = []
    for taps, target in (8, "100 times padasip"), (32, "40 times the fastest"):
        peers = _peer_filters(scene.mixtures, scene.reference, taps)
        call = partial(
            ica.cancel_noise, scene.mixtures, scene.reference, method="qrrls", taps=taps, forgetting=0.999
        )
        ours, *theirs = seconds(call, *peers.values(), repeats=3)
        rows.append(
            [
                taps,
                f"{ours * 1e3:.1f} ms",
                *(f"{each * 1e3:.0f} ms ({each / ours:.0f} times)" for each in theirs),
                target,
            ]
        )
    return Table(
        "Speed of QR-RLS",
        "Three channels of 20,000 samples, against each peer's RLS.",
        ["Taps", "QR-RLS", *peers, "Target"],
        rows,
    )


def auxiva() -> Table:
    mixtures, _ = room_recording(folder("UWCORE_RECORDINGS"))
    separate = partial(ica.separate, mixtures, rate_hz=16_000)
    peer, named, default = seconds(
        partial(peer_auxiva, mixtures), partial(separate, method="auxiva"), separate, repeats=9
    )
    times = {
        "pyroomacoustics, 20 iterations": peer,
        "AuxIVA": named,
        "Default, with the time to choose": default,
    }
    return Table(
        "Speed of AuxIVA",
        "The SiSEC mixture, from samples to samples. The target for AuxIVA is half of pyroomacoustics' time.",
        ["Method", "Time", "Ratio"],
        [[name, f"{each * 1e3:.0f} ms", f"{each / peer:.2f}"] for name, each in times.items()],
    )


def methods() -> Table:
    scenes = [ica.simulate("underwater", duration_s=each) for each in (2.5, 25, 250)]
    rows = []
    for method in ica.METHODS:
        calls = [
            partial(
                ica.separate,
                each.mixtures,
                rate_hz=each.rate_hz,
                reference=each.reference,
                method=method.name,
            )
            for each in scenes
        ]
        calls[0]()
        times = [*seconds(calls[0]), *seconds(*calls[1:], repeats=1)]
        rows.append(
            [method.label, *(f"{each:.3f} s" for each in times), f"{peak_megabytes(calls[-1]):.0f} MB"]
        )
    rows.append(
        [
            "The 100-trial PI study (target: 10 s)",
            f"{seconds(studies.identifiability, repeats=1)[0]:.1f} s",
            "",
            "",
            "",
        ]
    )
    return Table(
        "Speed of each method",
        "Three channels and a reference of the underwater example, at 8 kHz.",
        ["Method", "2.5 s", "25 s", "250 s", "Peak memory at 250 s"],
        rows,
    )


def long_recording(joint: bool) -> Table:
    """The joint canceller takes far longer than the rest, so it has a run of its own."""
    scene = ica.simulate("underwater", duration_s=60)
    assert scene.reference is not None
    recording = np.tile(np.vstack([scene.mixtures, scene.reference]).astype(np.float32), 60)
    cases: dict[str, dict] = {
        "Default, 3 channels and a reference": {"mixtures": recording[:3], "reference": recording[3]},
        "QRRLS-ICA, 3 channels and a reference": {
            "mixtures": recording[:3],
            "reference": recording[3],
            "method": "qrrls-ica",
        },
        "Default, 4 channels": {"mixtures": recording},
        "AuxIVA, 4 channels": {"mixtures": recording, "method": "auxiva"},
    }
    rows = []
    for name, arguments in [*cases.items()][slice(1) if joint else slice(1, None)]:
        reports: list[float] = []
        started = time.perf_counter()
        peak = peak_megabytes(partial(ica.separate, **arguments, rate_hz=48_000, progress=reports.append))
        rows.append(
            [
                name,
                f"{time.perf_counter() - started:.0f} s",
                f"{peak + recording.nbytes / 1e6:.0f} MB",
                len(reports),
            ]
        )
    return Table(
        "Ten minutes of four channels at 48 kHz: " + ("the joint method" if joint else "other methods"),
        "Simulated, in float32. Memory counts the input, and its target is 2,000 MB. Tracing it slows the "
        "run a little.",
        ["Method", "Time", "Peak memory", "Progress reports"],
        rows,
    )
