"""The page's lessons and its "How it works"."""

from uwcore.ica import METHODS
from uwcore.ui.guide import Guide, Lesson

GUIDE = Guide(
    title="Noisy ICA",
    purpose="Pull apart sounds that several sensors heard at once, in spite of loud noise.",
    lessons=(
        Lesson(
            "A very loud fan",
            "The fan is a thousand times stronger than the voices. Which canceller minds?",
            "In the learning curves, LMS spends its first moments coming down, and the noise that it lets "
            "through meanwhile spoils its score. QR-RLS is down at once, and scores about the same at any "
            "input SNR.",
            {"snr": -30, "method": "qrrls-ica"},
            "Learning",
        ),
        Lesson(
            "No reference",
            "Each sensor has its own hiss, and nothing can be cancelled. Can the voices still be told apart?",
            "Compare the matrices. Noise smears FastICA's off the diagonal. The time-frequency method "
            "looks only where a voice stands above the hiss, and stays close to it. Its outputs are "
            "unmixed, but still noisy.",
            {"noise": "independent", "snr": -5},
            "Matrices",
        ),
        Lesson(
            "A path that drifts",
            "The ship's own noise now takes a changing path, and the reference hisses. What is left of the "
            "ideal score?",
            "Every bar shrinks. QR-RLS remembers too long to keep up: under Expert settings, try "
            "forgetting factors from 0.99 to 1 and find its best. The joint method measures the drift, and "
            "needs no such search.",
            {"example": "underwater", "path": 8, "drift": 2.0, "hiss": 30},
            "Learning",
        ),
        Lesson(
            "Echoes",
            "There is no noise at all, but the voices arrive with delays and echoes. Does ICA still work?",
            "No single matrix can undo a delay, so FastICA fails. The page notices the delays and chooses "
            "AuxIVA, which unmixes each frequency on its own. Listen to the mixture, then to the separated "
            "voices.",
            {"noise": "none", "echoes": 50, "duration": 10.0},
            "Listen",
        ),
    ),
    methods=METHODS,
    steps=(
        "Sensors hear **mixed sources** and noise",
        "A **reference** hears the noise alone",
        "A filter on it **cancels** the noise",
        "ICA **unmixes** what is left",
    ),
    equations=(
        ("Each sensor hears a different blend of the sources, plus noise:", r"x = A s + n"),
        (
            "QR-RLS subtracts the filtered reference $u$ that leaves the least power, forgetting the past "
            "at the rate $\\lambda$. It solves this at every sample by Givens rotations:",
            r"\min_h \sum_{k \le t} \lambda^{t-k} \, (x_k - h^\top u_k)^2",
        ),
        (
            "FastICA whitens the cleaned channels, then turns each row of $W$ until its output is least "
            "Gaussian:",
            r"w \leftarrow E\{z \tanh(w^\top z)\} - w \, E\{1 - \tanh^2(w^\top z)\}",
        ),
        (
            "The joint method weights each moment by how quiet the separated source is there, with "
            "variance $v$, and lets the filter wander as far as the data demand:",
            r"\min_h \sum_t \frac{(w^\top x_t - h_t^\top u_t)^2}{v_t}"
            r" + \mu \sum_t \lVert h_t - h_{t-1} \rVert^2",
        ),
        (
            "The performance index is 0 when $P = WA$ has one entry in each row and column:",
            r"\mathrm{PI} = \sum_i \Big(\sum_j \frac{|p_{ij}|}{\max_k |p_{ik}|} - 1\Big)"
            r" + \sum_j \Big(\sum_i \frac{|p_{ij}|}{\max_k |p_{kj}|} - 1\Big)",
        ),
    ),
    paper=(
        "Zhang Mingliang, Wang Shuzhao, Lu Hu et al., Study of bias removal techniques for noisy ICA. "
        "Computer Engineering and Applications, 2013, 49(5): 205-209. The example voices are those of "
        "Allison Smith and June Wallack (CC BY-SA 3.0) and Carlo Flora (CC BY 3.0), from Asterisk's core "
        "sounds."
    ),
    departures=(
        "The voices are not the paper's, and the fan is simulated. The paper gives no taps, step or "
        "forgetting factor.",
        "Under identical noise the paper's mean PI passes 3.7 near −20 dB. Here it levels off below that "
        "line.",
        "The paper finds that LMS fails under correlated noise. With a well-chosen step it only trails "
        "QR-RLS.",
        "The paper's cleaned mixtures stay near 0 dB SNR. Here they are about as clean as the separated "
        "voices.",
        "The joint, time-frequency, AuxIVA and delay-fit methods, the drifting path and the underwater "
        "examples are additions. The joint method's very high scores need a perfect reference: the lesson on "
        "drift is closer to life.",
    ),
)
