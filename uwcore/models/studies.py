"""Results of studies too long to run on a page. The benchmarks write them and the pages label them so."""

import json
from functools import cache
from typing import Any

from uwcore import paths


def save_study(name: str, results: dict[str, Any]) -> None:
    (paths.STUDIES / f"{name}.json").write_text(json.dumps(results) + "\n", encoding="utf-8")


@cache
def load_study(name: str) -> dict[str, Any]:
    return json.loads((paths.STUDIES / f"{name}.json").read_text(encoding="utf-8"))
