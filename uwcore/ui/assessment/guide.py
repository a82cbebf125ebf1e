"""The page's own words: its lessons and "How it works"."""

from uwcore.assessment import METHODS
from uwcore.ui.guide import Guide, Lesson

GUIDE = Guide(
    title="Noise Assessment",
    purpose="Does a ship sound different, and what changed? Normal recordings are enough to learn from.",
    lessons=[
        Lesson(
            "A fault never heard before",
            "Can a damaged blade be found without one faulty recording to learn from?",
            "Compare the verdicts. The spectral method hears a new beat in step with the shaft. The HMM "
            "sees only each frame's outline, which has hardly changed. Try the other faults too.",
            {"fault": "blade", "second": ""},
            "What changed",
        ),
        Lesson(
            "A leaky split",
            "Both conditions here are the same ship in the same state. How well can they be told apart?",
            "See the Accuracy tab. Split by recording, the methods can only guess. With clips of each "
            "recording on both sides of the split they seem to succeed, by remembering the passes.",
            {"fault": "", "second": "twin", "passes": 4},
            "Accuracy",
        ),
        Lesson(
            "Louder, or only nearer?",
            "This healthy pass is about 10 dB louder than usual. Is that a fault?",
            "The level is reported, but the verdict rests on the spectrum's shape. Switch on **Same set-up** "
            "to say that range and gain did not change, and the level counts.",
            {"fault": "", "gain": 10},
        ),
        Lesson(
            "Speed mimics a fault",
            "Nothing is wrong with this ship, but it runs 10% faster. What is the verdict?",
            "It is unfamiliar, and the first finding says why: the blade rate has moved. Compare passes at "
            "the same speed, or teach each speed as a condition.",
            {"fault": "", "rpm": 198},
            "What changed",
        ),
    ],
    methods=METHODS,
    steps=[
        "Trim silence and normalise",
        "Frames of 60 ms",
        "24 MFCCs for each frame",
        "A symbol from the codebook",
        "One HMM for each condition",
        "The likeliest wins",
    ],
    equations=[
        (
            "**The paper.** Each condition has a model λ = (π, A, B) of six hidden states. It scores the "
            "symbols of a clip over every path through those states, and the highest score per frame wins.",
            r"P(o_1 \dots o_T \mid \lambda) = \sum_{q_1 \dots q_T} \pi_{q_1} b_{q_1}(o_1)"
            r"\prod_{t=2}^{T} a_{q_{t-1} q_t}\, b_{q_t}(o_t)",
        ),
        (
            "**The spectral method** takes band levels less their mean, *x*, and finds the condition whose "
            "mean is nearest, counting least the directions in which recordings vary anyway.",
            r"d_c^2 = (x - \mu_c)^\top \Sigma^{-1} (x - \mu_c)",
        ),
        (
            "**The alarm.** Eight checks *v* (shape, a band that rose, new lines, louder lines, speed, noise "
            "between the lines, rhythm and knocks) are run on held-back recordings, giving each a mean *m* "
            "and a spread *s*. Student's *t* shares the false-alarm rate α among the *K* checks and the *N* "
            "stretches of 10 s.",
            r"\text{novelty} = \max_k \frac{v_k - m_k}{s_k \, t_{1 - \alpha / KN}}",
        ),
    ],
    paper="Wu Yibin, Zhai Chunping, Zhang Yu and Tian Zuoxi, “A method of assessing ships' underwater "
    "noise based on hidden Markov models” (in Chinese; the title is translated here).",
    departures=[
        "The paper's recordings are not public. The example is a simulated ship, and its second condition is "
        "another operating state, as in the paper.",
        "The paper gives no codebook size, filter bank or filter. Here there are 32 codewords, and mel bands "
        "that stay put whatever the sample rate.",
        "The paper's HMM always picks a condition. Here it may also answer “unfamiliar”, from its likelihood "
        "and from how far the frames lie from the codebook.",
        "Frames do not cross the boundary between clips, so 10 s of training gives 325 frames, not 332.",
        "Accuracy is measured on recordings that the model has not heard, wherever there is more than one.",
    ],
)
