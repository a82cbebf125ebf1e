"""Where the app's files lie: beside the package in a checkout, inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

APP = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
EXAMPLES = APP / "data" / "examples"
MODELS = APP / "data" / "models"
STUDIES = APP / "data" / "studies"
