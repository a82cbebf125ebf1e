import pytest

from uwcore import assessment


@pytest.fixture(scope="session")
def normal_passes():
    return [assessment.simulate_pass(seed=seed) for seed in range(6)]


@pytest.fixture(scope="session")
def normal_model(normal_passes):
    return assessment.fit({"normal": normal_passes})


@pytest.fixture(scope="session")
def two_state_models():
    return assessment.fit_all(assessment.Example().conditions(passes=3))
