import pytest
from streamlit.testing.v1 import AppTest

from uwcore import paths


@pytest.fixture
def open_page():
    """Runs a page by its file's stem, with the link's parameters, and checks that it did not crash."""

    def run(stem, **query):
        app = AppTest.from_file(str(paths.APP / "pages" / f"{stem}.py"), default_timeout=120)
        app.query_params.update(query)
        app.run()
        assert not app.exception
        return app

    return run
