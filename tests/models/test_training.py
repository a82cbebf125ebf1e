import numpy as np
import torch

from uwcore.models import training
from uwcore.models.recipe import Run


def fit_line(run, steps=200):
    torch.manual_seed(0)
    network = torch.nn.Linear(1, 1)

    def loss(rng):
        x = torch.tensor(rng.normal(size=(16, 1)), dtype=torch.float32)
        return ((network(x) - (2 * x - 1)) ** 2).mean()

    taken = training.train(network, loss, run, steps=steps, learning_rate=0.1)
    return taken, training.weights(network)


def test_training_finds_a_planted_line():
    _, found = fit_line(Run())
    np.testing.assert_allclose([found["weight"].item(), found["bias"].item()], [2, -1], atol=0.01)


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_CHECKPOINT_EVERY_S", -1)
    checkpoint = tmp_path / "run.safetensors"
    taken, _ = fit_line(Run(checkpoint=checkpoint, monitor=lambda share, loss: share < 0.5), steps=20)
    assert taken == 10
    _, resumed = fit_line(Run(checkpoint=checkpoint), steps=20)
    _, unbroken = fit_line(Run(), steps=20)
    np.testing.assert_array_equal(resumed["weight"], unbroken["weight"])


def test_a_time_budget_ends_the_run():
    taken, _ = fit_line(Run(budget_s=0.05), steps=10**9)
    assert 0 < taken < 10**6
