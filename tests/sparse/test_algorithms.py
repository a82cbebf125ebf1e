import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.optimize import linprog
from skimage.metrics import structural_similarity

from uwcore import sparse
from uwcore.models.store import shipped
from uwcore.sparse.bases import basis, emphasised, gaussian_matrix
from uwcore.sparse.data.digits import enlarge
from uwcore.sparse.rnn import unfold
from uwcore.sparse.simplex import least_l1
from uwcore.sparse.training.pursuit import BASES
from uwcore.sparse.training.rnn import _Unfold


def by_linprog(w, x, weights):
    parts = linprog(np.tile(weights, 2), A_eq=np.hstack([w, -w]), b_eq=x).x
    return np.subtract(*np.split(parts, 2))


@given(st.floats(-3, 3), st.floats(-2, 2), st.floats(0, 1), st.floats(0, 1))
def test_prox_matches_brute_force(u, c, a, b):
    h = np.linspace(-6, 6, 120_001)
    best = h[np.argmin((h - u) ** 2 / 2 + a * abs(h) + b * abs(h - c))]
    assert sparse.prox(np.array([u]), c, a, b)[0] == pytest.approx(best, abs=2e-4)


@pytest.mark.parametrize("rows", [16, 64])
def test_basis_pursuit_matches_a_linear_program(rows):
    w, targets = gaussian_matrix(rows) @ basis("db4"), sparse.example_photo().T @ basis("db4")
    codes = least_l1(w, targets)
    for t in 0, 1, 63, 64, 127:
        np.testing.assert_allclose(codes[t], by_linprog(w, w @ targets[t], np.ones(128)), atol=1e-5)


def test_reweighting_matches_a_weighted_linear_program(rng):
    w, target = gaussian_matrix(32), rng.laplace(size=128) ** 3
    first = by_linprog(w, w @ target, np.ones(128))
    second = by_linprog(w, w @ target, 1 / (abs(first) + 0.1 * abs(first).max()))
    np.testing.assert_allclose(least_l1(w, target[None], reweightings=1, softness=0.1)[0], second, atol=1e-4)


@given(st.integers(0, 4), st.integers(0, 1000))
def test_planted_sparse_codes_come_back_exactly(nonzeros, seed):
    rng, codes = np.random.default_rng(seed), np.zeros((8, 128))
    for code in codes:
        code[rng.choice(128, nonzeros, replace=False)] = rng.choice([-1, 1], nonzeros)
    np.testing.assert_allclose(least_l1(gaussian_matrix(48), codes), codes, atol=1e-6)


def test_modified_cs_follows_a_support_too_large_for_basis_pursuit(rng):
    codes = np.tril(np.ones((20, 128))) * rng.choice([-1, 1], 128)  # one more nonzero at each step
    w = gaussian_matrix(32)
    np.testing.assert_allclose(least_l1(w, codes, softness=0.1, kept=24), codes, atol=1e-5)
    assert abs(least_l1(w, codes) - codes)[-1].max() > 0.3


def test_the_unfolded_iteration_converges_to_the_stated_minimum(rng):
    w, x, c, a, b = gaussian_matrix(32), rng.normal(size=32), rng.normal(size=128), 0.05, 0.02
    codes = unfold(x[None, None], w, np.eye(128), c, 1.0, a, b)[:, 0, 0]

    def cost(h):
        return np.sum((x - w @ h) ** 2) / 2 + a * abs(h).sum() + b * abs(h - c).sum()

    assert (np.diff([cost(h) for h in codes]) < 0).all()
    h = codes[-1]
    for _ in range(5_000):
        h = sparse.prox(h + w.T @ (x - w @ h), c, a, b)
    assert all(cost(h + step) > cost(h) - 1e-9 for step in 1e-3 * np.vstack([np.eye(128), -np.eye(128)]))


def test_the_written_gradient_matches_finite_differences(rng):
    arrays = [rng.normal(size=shape) / 2 for shape in ((4, 2, 3), (3, 6), (6, 6), (6,))]
    inputs = [
        torch.tensor(value, dtype=torch.float64, requires_grad=True) for value in (*arrays, 0.4, 0.1, 0.05)
    ]
    assert torch.autograd.gradcheck(_Unfold.apply, inputs)


def test_the_linear_estimator_is_the_projection_on_principal_components():
    arrays, image = shipped("sparse-photos-linear").arrays, sparse.example_photo()
    axes, mean = np.linalg.eigh(arrays["covariance"])[1][:, -32:], arrays["mean"][:, None]
    solver = sparse.load_solver("linear")
    expected = (mean + axes @ axes.T @ (image - mean)).clip(0, 1)
    np.testing.assert_allclose(solver.recover(solver.measure(image)), expected, atol=1e-4)


@pytest.mark.parametrize("name", BASES)
def test_bases_are_orthonormal(name):
    np.testing.assert_allclose(basis(name).T @ basis(name), np.eye(128), atol=1e-9)


def test_emphasis_keeps_the_information_and_lessens_the_noise():
    columns, plain = sparse.example_photo().T, basis("dct").T[:32]
    shaped = emphasised(plain, columns)
    np.testing.assert_allclose(np.linalg.pinv(shaped) @ shaped, plain.T @ plain, atol=1e-5)

    def error_at_unit_snr(matrix):
        return np.mean((columns @ matrix.T) ** 2) * np.sum(np.linalg.pinv(matrix) ** 2)

    assert error_at_unit_snr(shaped) < error_at_unit_snr(plain) / 4


def test_digits_are_enlarged_as_pillow_does(rng):
    digit = rng.integers(256, size=(28, 28)).astype(np.uint8)
    by_pillow = Image.fromarray(digit / np.float32(255)).resize((128, 128), Image.Resampling.BICUBIC)
    np.testing.assert_allclose(enlarge(digit), np.clip(by_pillow, 0, 1), atol=1e-6)


def test_a_simulated_channel_is_sparse_and_changes_slowly(rng):
    channel = sparse.simulate_channel(rng, steps=200, paths=5)
    assert channel.shape == (128, 200) and channel.max() == 1 and channel.min() >= 0
    assert 5 <= np.median((channel > 0.05).sum(axis=0)) <= 20
    assert 0 < np.linalg.norm(np.diff(channel)) < 0.2 * np.linalg.norm(channel)


def test_ssim_in_bands_is_ssim_of_the_whole(rng):
    truth = rng.random((40, 300)) * np.linspace(0, 1, 300)
    estimate = truth + 0.1 * rng.random(truth.shape)
    assert sparse.ssim(estimate, truth) == pytest.approx(structural_similarity(estimate, truth, data_range=1))


def test_metrics_on_worked_examples(rng):
    grey = np.full((16, 16), 0.5)
    assert sparse.psnr_db(grey + 0.1, grey) == pytest.approx(20)
    assert sparse.psnr_db(grey, grey) == 100
    assert sparse.ssim(grey / 2, grey) == pytest.approx((0.25 + 1e-4) / (0.3125 + 1e-4))
    noise = sparse.add_noise(np.full((300, 300), 2.0), snr_db=20, rng=rng) - 2
    assert noise.std() == pytest.approx(0.2, rel=0.02)
