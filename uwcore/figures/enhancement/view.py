"""A comparison as a page: what was found, how much cleaner it is, and how the methods rank."""

from functools import partial

from uwcore.enhancement import METHODS
from uwcore.enhancement.comparison import Comparison
from uwcore.figures import charts, style
from uwcore.figures.enhancement import arrivals, detection, one_pulse, papers_test, studies
from uwcore.figures.enhancement.code import script
from uwcore.figures.enhancement.request import Request
from uwcore.figures.view import Block, Chart, Compute, Note, Number, Row, Tab, View, directly


def view(comparison: Comparison, request: Request, compute: Compute = directly) -> View:
    tabs = [Tab("Arrivals", partial(arrivals.blocks, comparison, request))]
    if comparison.result.arrivals:
        tabs.append(Tab("One pulse", partial(one_pulse.blocks, comparison, request)))
    tabs += [
        Tab("Detection", partial(detection.blocks, request, compute)),
        Tab("Paper's test", partial(papers_test.blocks, request, compute)),
        Tab("Studies", studies.blocks),
    ]
    lead = [*_refusal(request), *_lead(comparison, request)]
    return View(_summary(comparison), _numbers(comparison, request), lead, tabs, script(comparison, request))


def _summary(comparison: Comparison) -> str:
    count, truth = len(comparison.result.arrivals), comparison.truth
    where = "this simulated recording" if truth else "the recording"
    if not count:
        sent = f", though {truth.times_s.size} were sent" if truth and truth.times_s.size else ""
        replica = comparison.replica
        low_khz, high_khz = (edge * replica.rate_hz / 1e3 for edge in replica.band)
        return (
            f"No pulse was found in {where}{sent}. The search was for one that lasts "
            f"{1e3 * replica.size / replica.rate_hz:,.4g} ms, at about {low_khz:.2g} to {high_khz:.2g} kHz."
        )
    found = f"{count:,} {'pulse was' if count == 1 else 'pulses were'} found in {where}"
    label = METHODS[comparison.result.method].label
    if truth and comparison.input_snr_db is not None and comparison.output_snr_db is not None:
        left = 10 ** ((comparison.input_snr_db - comparison.output_snr_db) / 10)
        if left >= 1:
            return f"{found}, of {truth.times_s.size} sent. {label} left them no cleaner than they were."
        removed = f"{100 * (1 - left):.1f}%" if left > 0.001 else "over 99.9%"
        return f"{found}, of {truth.times_s.size} sent. {label} removed {removed} of the noise and echoes."
    if truth:
        return f"{found}, though none was sent: the false-alarm rate is set high."
    return f"{found}, and cleaned with the {label} method."


def _numbers(comparison: Comparison, request: Request) -> list[Number]:
    found = comparison.result.arrivals
    numbers = [
        Number("Pulses found", f"{len(found):,}", "Each pulse counts once, however many echoes it has.")
    ]
    if found:
        time_s = found[0].time_s + request.start_s
        numbers.append(
            Number("First arrival", f"{time_s:.4f} s", "When the first pulse's direct path starts.")
        )
    if comparison.input_snr_db is None:
        return numbers
    if comparison.truth:
        labels = "SNR before", "SNR after"
        before = "Lower than the input SNR that you set, as the echoes count against the direct pulse here."
        after = (
            "The true pulse's energy over that of the error that is left. 10 dB more is ten times less error."
        )
    else:
        labels = "SNR before (estimate)", "SNR after (estimate)"
        before = "The power during the pulse over the power just outside it, as in the paper's river trial."
        after = f"The same measure after the method. {_REDRAWN}"
    return [
        *numbers,
        Number(labels[0], f"{comparison.input_snr_db:.1f} dB", before),
        Number(labels[1], f"{comparison.output_snr_db:.1f} dB", after),
    ]


_REDRAWN = (
    "A method that redraws the pulse leaves nothing outside it, so it is given the direct path's SNR after "
    "the matched filter."
)


def _refusal(request: Request) -> list[Block]:
    if request.wanted == request.method:
        return []
    text = (
        f"The {METHODS[request.wanted].label} was not trained for this pulse, so the path fit is "
        "shown instead. The Train tab makes an arrival net for any pulse."
    )
    return [Note(text, warning=True)]


def _lead(comparison: Comparison, request: Request) -> list[Block]:
    if not comparison.snr_db:
        advice = (
            "Check that the pulse's frequencies, direction and duration are those that were sent, or "
            "select it on the spectrogram. If the source moves, set a speed to search under Expert "
            "settings."
        )
        return [*[Note(advice)] * (comparison.truth is None), arrivals.whole_recording(comparison, request)]
    if comparison.truth:
        axis, reading = "Output SNR (dB)", "Longer is better. Filters keep the echoes, which count as error."
    else:
        axis, reading = "Estimated output SNR (dB)", f"Power in the pulse over power outside it. {_REDRAWN}"
    if len(request.usable) < len(METHODS.labels):
        reading += " Networks that do not know this pulse are left out."
    bars = Chart(
        "Every method on this recording", charts.method_bars(METHODS, comparison.snr_db, x=axis), reading
    )
    if not comparison.result.arrivals:
        return [Row([arrivals.whole_recording(comparison, request), bars])]
    return [Row([one_pulse.waveforms(comparison, request, style.look(METHODS, request.method).colour), bars])]
