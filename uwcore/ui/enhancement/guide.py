"""The Enhancement page's words: its purpose, lessons and "How it works"."""

from uwcore.enhancement import METHODS
from uwcore.ui.guide import Guide, Lesson

GUIDE = Guide(
    title="Enhancement",
    purpose="Find a sonar pulse in a noisy recording, time it, and strip away the noise and the echoes.",
    lessons=[
        Lesson(
            "A pulse in pure noise",
            "Nothing is sent. Will a network say so?",
            "The page finds no pulse, as it tests for one first. Below, under *Paper's test*, the bare "
            "networks get noise alone and draw a pulse all the same.",
            {"silent": True},
            "Paper's test",
        ),
        Lesson(
            "Echoes are not noise",
            "The noise is now weak. Why do the three filters still score so badly?",
            "An echo has the pulse's own frequencies, so no filter can remove it. Under *One pulse*, the "
            "band-pass filter leaves the matched filter with several peaks. Choose *Path fit* and one "
            "remains.",
            {"snr": 5.0, "method": "band-pass"},
            "One pulse",
        ),
        Lesson(
            "A moving source",
            "A tone comes from a source closing at 10 m/s. Can it be found without allowing for that?",
            "Every pulse is found, with its speed. Now set *Search speeds up to* to 0 under Expert "
            "settings, and all are lost. The ambiguity function under *Detection* shows why; a sweep is "
            "more forgiving.",
            {"shape": "tone", "from": 6_000.0, "duration": 100.0, "echoes": 0, "speed": 10.0, "search": 15.0},
            "Detection",
        ),
        Lesson(
            "Another pulse",
            "The sweep now runs downwards. Which methods still work?",
            "The paper's networks know one pulse only, and drop out of the comparison. The path fit needs no "
            "training. Under *Train*, an arrival net learns this pulse in half a minute.",
            {"from": 8_000.0, "to": 2_000.0, "method": "dae+cdae"},
            "Train",
        ),
    ],
    methods=METHODS,
    steps=[
        "Flatten the noise and clip clicks",
        "Keep matched-filter peaks that noise cannot explain",
        "Tell the direct path from its echoes",
        "Redraw or filter the direct pulse",
    ],
    equations=[
        (
            "The hydrophone hears the pulse $p$ once directly and again by each echo, in noise $n$:",
            r"y(t) = a_0\,p(t - \tau_0) + \sum_{k \ge 1} a_k\,p(t - \tau_k) + n(t)",
        ),
        (
            "The paper trains a dense network, and then a convolutional one on its output, to return the "
            "direct pulse:",
            r"\min\; \mathbb{E}\,\bigl\lVert \mathrm{CDAE}(\mathrm{DAE}(y)) - p(t - \tau_0) \bigr\rVert^2",
        ),
        (
            "The path fit instead solves for the delays and amplitudes, adding paths while each explains "
            "more than noise could:",
            r"\min_{a,\,\tau}\; \bigl\lVert y - \textstyle\sum_k a_k\,p(t - \tau_k) \bigr\rVert^2",
        ),
        (
            r"A pulse is reported where the matched filter's power, over that of the noise, passes $\eta$. "
            "For a bandwidth $B$, noise does so at the rate",
            r"\text{false alarms per second} = B\,\sqrt{\pi\eta/3}\;e^{-\eta}",
        ),
        (
            "The result is scored against the true direct pulse $s$:",
            r"\mathrm{SNR} = 10\log_{10}\frac{\sum s^2}{\sum(\hat s - s)^2}",
        ),
    ],
    paper=(
        "Yin Jingwei, Luo Wuxiong, Li Li, Han Xiao, Guo Longxiang and Wang Jianfeng: Research on underwater "
        "acoustic signal enhancement based on a denoising autoencoder (in Chinese)."
    ),
    departures=[
        "The paper cleans one window that is known to hold a pulse. Here a whole recording is searched "
        "first, and only the pulses that are found are cleaned.",
        "The paper gives no layer widths, kernel lengths or whitening. Here the DAE's layers are 700, 350 "
        "and 700 wide and start as a bank of matched filters; the CDAE's kernels are 31 long.",
        "Training draws fresh windows, fewer than the paper's 80 passes over 200,000, and starts at a "
        "learning rate of 0.003 or less, as the paper's 0.1 is too high for Adam.",
        "The paper ranks SVD above wavelets. Here the two are close, and wavelets are a little ahead.",
        "The matched filter as an enhancer, the path fit and the arrival net are additions. The paper's "
        "river recording is not available, so that trial is not repeated.",
    ],
)
