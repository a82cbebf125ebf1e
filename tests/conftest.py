import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def recordings():
    """The folder of real recordings, which is not part of the project."""
    if not os.environ.get("UWCORE_RECORDINGS"):
        pytest.skip("UWCORE_RECORDINGS is not set")
    return Path(os.environ["UWCORE_RECORDINGS"])


@pytest.fixture(scope="session")
def uploads(tmp_path_factory):
    """By page: simulated files, under a part of their uploader's label."""
    from benchmarks.visitors_files import MAKERS

    folder = tmp_path_factory.mktemp("uploads")
    return {url: make(folder) for url, make in MAKERS.items()}
