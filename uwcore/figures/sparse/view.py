"""A comparison as a whole view."""

from functools import partial

from uwcore.figures.sparse.case import DATA_LABELS, LABELS, PAPER, Case, percent
from uwcore.figures.sparse.gallery import MAX_SIDE, gallery
from uwcore.figures.sparse.inside import inside_tab
from uwcore.figures.sparse.scores import errors_tab, scores_tab
from uwcore.figures.sparse.studies import gain_tab, rate_tab
from uwcore.figures.view import Block, Chart, Compute, Number, Tab, Text, View, directly
from uwcore.sparse.methods import BEST

INSIDE = "Inside the networks"
RATE = "PSNR and rate"
GAIN = "Where the gain comes from"
_PSNR = "Peak signal-to-noise ratio. Higher is better: 30 dB looks good, and at 40 dB errors are hard to see."


def _share(case: Case) -> float:
    """The true rate, which padding can raise above the chosen one."""
    return round(case.comparison.measurement_count / case.comparison.image.size, 3)


def _summary(case: Case) -> str:
    result = case.comparison

    def error(name: str) -> str:
        return percent(float(f"{10 ** (-result.estimates[name].psnr_db / 20):.2g}"))

    rivals = {PAPER: "the paper's network", "bp": "basis pursuit"}
    others = " and ".join(f"{error(name)} for {text}" for name, text in rivals.items() if name != result.best)
    noisy = "noisy " * (result.snr_db is not None)
    return (
        f"From {percent(_share(case))} as many {noisy}measurements as {case.subject} has values, "
        f"{LABELS[result.best]} rebuilds it best, with a typical error of {error(result.best)}, against "
        f"{others}."
    )


def _numbers(case: Case) -> list[Number]:
    result = case.comparison
    first = BEST if result.best in (PAPER, "bp") else result.best
    count = (
        f"Each method gets this many numbers to rebuild {result.image.size:,}. An input is first padded to a "
        "multiple of 128 rows and 16 columns, and the rate applies to that size."
    )
    return [
        *(
            Number(LABELS[name], f"{result.estimates[name].psnr_db:.1f} dB", _PSNR)
            for name in (first, PAPER, "bp")
        ),
        Number("Measurements", f"{result.measurement_count:,}", count),
    ]


def _pictures(case: Case) -> list[Block]:
    result = case.comparison
    panels = {"Original": result.image[case.window]} | {
        f"{LABELS[name]}<br>{estimate.psnr_db:.1f} dB": estimate.image[case.window]
        for name, estimate in result.estimates.items()
    }
    reading = "Drag across any picture to zoom them all, and double-click to zoom out."
    if max(panels["Original"].shape) > MAX_SIDE:
        reading += " They are scaled down, which hides errors: turn on the close-up to see every pixel."
    models = f"The models in use were trained on {DATA_LABELS[result.dataset]}{case.why}."
    if _share(case) > result.rate:
        models += f" Padding to a multiple of 128 x 16 raises the rate from {percent(result.rate)}."
    return [Chart("The reconstructions", gallery(case, panels), reading), Text(models)]


def comparison_view(
    case: Case, *, thresholds: tuple[float, float] = (0.3, 0.2), code: str = "", compute: Compute = directly
) -> View:
    tabs = [
        Tab("Scores", partial(scores_tab, case)),
        Tab("Errors", partial(errors_tab, case)),
        Tab(RATE, partial(rate_tab, case, compute)),
        Tab(GAIN, partial(gain_tab, case)),
        Tab(INSIDE, partial(inside_tab, case, thresholds, compute)),
    ]
    return View(_summary(case), _numbers(case), _pictures(case), tabs, code)
