"""The page's lessons and explanation."""

from uwcore.figures.sparse.view import GAIN, RATE
from uwcore.sparse import METHODS
from uwcore.ui.guide import Guide, Lesson

GUIDE = Guide(
    title="Sparse Reconstruction",
    purpose="Rebuild an image, or a sound channel's echoes, from far fewer measurements than it has values.",
    lessons=[
        Lesson(
            "One number in eight",
            "Can a photograph be rebuilt from an eighth as many numbers as it has pixels?",
            "Compare the pictures. The classical methods give streaks, the paper's network a vertical blur, "
            "and the block net, which sees neighbours in both directions, a fair likeness. The curves "
            "below show what more measurements buy.",
            {"rate": 0.125},
            RATE,
        ),
        Lesson(
            "Is it really sparsity?",
            "On digits the paper's network is far ahead of basis pursuit. Is that because it exploits "
            "sparsity better?",
            "Look at *Best linear*, which knows nothing of sparsity and does about as well. An enlarged "
            "digit has only 28 independent values in a column, so 32 well-chosen measurements all but give "
            "it away.",
            {"example": "digits"},
            GAIN,
        ),
        Lesson(
            "A truly sparse signal",
            "Sound reaches a receiver by a few paths, which drift and fade. Who wins when the signal really "
            "is sparse?",
            "Each bright line is one simulated path. Now *Best linear* smears them, while the paper's "
            "network follows them from one time step to the next.",
            {"example": "channels"},
            GAIN,
        ),
        Lesson(
            "Noisy measurements",
            "The networks' lead was measured without noise. Does it survive a noisy sensor?",
            "At 20 dB every learned method is still ahead of basis pursuit. Lower the SNR in the sidebar and "
            "watch the pictures grow grainy, rather than break up.",
            {"noisy": True, "snr": 20},
            "Errors",
        ),
    ],
    methods=METHODS,
    steps=[
        "Take one column of 128 values per time step",
        "Measure 16 to 64 mixtures of it",
        "Predict its code from the last column",
        "Three times: fit the measurements, then threshold",
        "Turn the code into a column",
    ],
    equations=[
        (
            "A column *s* is made from a sparse code *h* by a dictionary *D*. Only *x*, which is shorter, "
            "is measured:",
            r"x_t = A\,s_t, \qquad s_t = D\,h_t",
        ),
        (
            "The code should explain the measurements, be sparse, and differ from its prediction in few "
            "places:",
            r"\min_h \tfrac12 \lVert x_t - ADh \rVert^2 + \lambda_1 \lVert h \rVert_1"
            r" + \lambda_2 \lVert h - F h_{t-1} \rVert_1",
        ),
        (
            "Three steps of proximal gradient descent become the network's layers, and everything in them "
            "is trained:",
            r"h \leftarrow \operatorname{prox}\!\left(h + \tfrac1\alpha D^\top A^\top (x_t - ADh)\right)",
        ),
        (
            "PSNR scores the result by its mean squared error, for values from 0 to 1:",
            r"\mathrm{PSNR} = -10 \log_{10} \operatorname{mean}\,(\hat s - s)^2",
        ),
    ],
    paper=(
        "Wang Luhua's paper on reconstructing sequential sparse signals by deep unfolding (in Chinese). Its "
        "method matches the l1-l1 RNN of Le, Van Luong and Deligiannis (2019). Digits: MNIST, by LeCun, "
        "Cortes and Burges."
    ),
    departures=[
        "MNIST's digits are too small to crop to the paper's 128 x 128, so they are enlarged. That makes "
        "them easy, which is why the page opens on a photograph.",
        "For digits, *A* starts from the principal components rather than at random. For digits and "
        "channels, *D* starts as the identity rather than as wavelets.",
        "A learned matrix is rescaled after training so that it suffers less from noise. Without noise this "
        "changes nothing.",
        "The networks are trained for under a minute each, the block net for photographs for ten. The LSTM "
        "gets as many steps as the RNN, and would gain more from longer training.",
        "The paper's MCS is read as Modified-CS. The photographs, the channels, the linear estimator and the "
        "block net are additions.",
    ],
)
