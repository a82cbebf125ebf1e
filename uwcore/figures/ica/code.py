"""Scripts that print a view's numbers again."""

from collections.abc import Mapping, Sequence
from typing import Any

from uwcore.figures.code import call
from uwcore.ica.comparison import Comparison, options_for
from uwcore.ica.settings import Settings


def scene_script(
    scene: Mapping[str, Any], method: str | None, settings: Settings, comparison: Comparison, rival: str
) -> str:
    def separate(name: str | None) -> str:
        data = "scene.mixtures, rate_hz=scene.rate_hz, reference=scene.reference"
        if name == "gaussian-moments":
            data += ", noise_covariance=np.cov(scene.mixtures - scene.clean)"
        return call("ica.separate", data, {"method": name, **options_for(name, settings)})

    lines = [
        *["import numpy as np"] * (method == "gaussian-moments"),
        "from uwcore import ica",
        "",
        "scene = " + call("ica.simulate", "", scene),
        f"result = {separate(method)}",
        f"rival = {separate(rival)}",
        "for each in result, rival:",
        '    print(each.method, f"{ica.output_snr_db(each.sources, scene.images).mean():.1f} dB")',
    ]
    if comparison.scene.mixing is not None and comparison.result.unmixing is not None:
        lines.append('    print(f"PI {ica.performance_index(each.unmixing @ scene.mixing):.2f}")')
    return "\n".join(lines)


def recording_script(readers: Sequence[str], options: Mapping[str, Any]) -> str:
    return "\n".join(
        [
            "from uwcore import ica, read_recording",
            "",
            f"recordings = [{', '.join(readers)}]",
            "result = " + call("ica.analyse", "recordings", options),
            'print(len(result.sources), "sources, by", result.method)',
            'print(f"dependence {result.dependence_before:.2f} before, {result.dependence_after:.2f} after")',
            "if result.noise_removed_db is not None:",
            '    print(f"noise removed {result.noise_removed_db:.1f} dB")',
        ]
    )
