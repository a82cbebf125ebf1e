"""Run benchmarks and rewrite their sections under docs/benchmarks.

python -m benchmarks                    everything
python -m benchmarks ica files/speed    one group, and one benchmark of another
"""

import os
import platform
import re
import sys
import time
from importlib import import_module
from pathlib import Path

from benchmarks.harness import MissingDataError, Table

GROUPS = {
    "enhancement": "Enhancement",
    "assessment": "Noise Assessment",
    "sparse": "Sparse Reconstruction",
    "ica": "Noisy ICA",
    "files": "Reading files",
    "app": "The app",
}
DOCS = Path(__file__).resolve().parent.parent / "docs" / "benchmarks"


def section(name: str, table: Table, took_s: float) -> str:
    rows = [table.columns, ["---"] * len(table.columns), *table.rows]
    lines = "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows)
    computer = f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}"
    command = f"`python -m benchmarks {name}` ({took_s:.0f} s on {computer})"
    return f"<!-- {name} -->\n## {table.title}\n\n{table.method}\n\n{lines}\n\n{command}\n\n"


def record(group: str, order: list[str], name: str, text: str) -> None:
    """Replace one section of the group's page, and drop those whose benchmark is gone."""
    page = DOCS / f"{group}.md"
    old = page.read_text(encoding="utf-8") + "\n" if page.exists() else ""
    sections = {m[1]: m[0] for m in re.finditer(r"<!-- (\S+) -->\n.*?(?=<!-- |\Z)", old, re.DOTALL)}
    sections[name] = text
    body = "".join(sections.get(key, "") for key in order)
    page.write_text(f"# Benchmarks: {GROUPS[group]}\n\n{body.rstrip()}\n", encoding="utf-8")


def main(wanted: list[str]) -> None:
    for request in wanted or GROUPS:
        group, _, only = request.partition("/")
        if group not in GROUPS:
            sys.exit(f"The groups are: {', '.join(GROUPS)}")
        benchmarks = import_module(f"benchmarks.{group}").BENCHMARKS
        if only and only not in benchmarks:
            sys.exit(f"The benchmarks of {group} are: {', '.join(benchmarks)}")
        for key in [only] if only else benchmarks:
            name, started = f"{group}/{key}", time.perf_counter()
            try:
                table = benchmarks[key]()
            except MissingDataError as reason:
                print(f"{name} skipped: {reason}")
                continue
            text = section(name, table, time.perf_counter() - started)
            print(text, flush=True)
            record(group, [f"{group}/{other}" for other in benchmarks], name, text)


if __name__ == "__main__":
    main(sys.argv[1:])
