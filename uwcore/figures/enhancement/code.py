"""The script that prints the page's headline numbers."""

from uwcore.enhancement.comparison import Comparison
from uwcore.figures.code import keywords
from uwcore.figures.enhancement.request import Request


def script(comparison: Comparison, request: Request) -> str:
    pulse, source = f"pulse = {request.pulse_code}", f"source = {request.source_code}"
    uses_model = request.model is not None and request.method == "arrival-net"
    readers = ", read_recording" * ("read_recording" in pulse + source)
    lines = [
        f"from uwcore import enhancement{readers}",
        *["from uwcore.models.store import load_model"] * uses_model,
        "",
        pulse,
        source,
        *['model = load_model("enh-net.safetensors")  # downloaded from the Train tab'] * uses_model,
        "comparison = enhancement.compare(",
        f"    source, pulse=pulse, method={request.method!r},{' model=model,' * uses_model}",
        f"    {keywords(request.search)},",
        ")",
        "arrivals = comparison.result.arrivals  # the enhanced audio is comparison.result.signal",
        'print(f"Pulses found: {len(arrivals):,}")',
    ]
    if comparison.result.arrivals:
        offset = f" + {request.start_s!r}" if request.start_s else ""
        lines.append(f'print(f"First arrival: {{arrivals[0].time_s{offset}:.4f}} s")')
    if comparison.input_snr_db is not None:
        lines.append('print(f"SNR before: {comparison.input_snr_db:.1f} dB")')
        lines.append('print(f"SNR after: {comparison.output_snr_db:.1f} dB")')
    return "\n".join(lines) + "\n"
