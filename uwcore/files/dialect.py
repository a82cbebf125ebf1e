"""How a text table separates its cells and writes its numbers."""

import csv
import itertools
import re
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from uwcore.errors import InputError

_SAMPLE_CHARACTERS = 2000  # of each line
_NO_NUMBER = re.compile(
    r"|[-+]?(nan|inf(inity)?|∞)|n/?a|null|none|#\S+[!?]|#n/?[av]|-+|\?|\(?[-+]?\d+([.,]\d+)?[)-]?|[０-９．－]+",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[^\W\deE]")
_COMMA_NUMBER = re.compile(r"[-+]?\d+(,\d+)?([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Dialect:
    """A separator of " " stands for any run of spaces and tabs."""

    separator: str
    decimal: str

    @cached_property
    def grouping(self) -> str:
        """A pattern for the marks between thousands."""
        return rf"[{',' if self.decimal == '.' else '.'} '’\u00a0\u202f]"

    @cached_property
    def number(self) -> re.Pattern[str]:
        whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{self.grouping}[0-9]{{3}})+)"
        mark = re.escape(self.decimal)
        return re.compile(rf"[-+]?(?:{whole}(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eEdD][-+]?[0-9]+)?")

    def cells(self, line: str) -> list[str]:
        if '"' not in line:
            cells = line.split(None if self.separator == " " else self.separator)
        else:
            line = " ".join(line.split()) if self.separator == " " else line
            cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        return [cell.strip() for cell in cells]

    def kind(self, cell: str) -> str:
        """The letter n for a number, - for a missing or misspelt one, and t for text."""
        return "n" if self.number.fullmatch(cell) else "-" if _NO_NUMBER.fullmatch(cell) else "t"

    def kinds(self, line: str) -> str:
        return "".join(map(self.kind, self.cells(line)))


def find_dialect(head: list[str], rows: list[str], separators: str) -> Dialect:
    """The dialect under which most cells in a sample of `rows` are numbers. `head` may hold a header."""
    lines = [row[:_SAMPLE_CHARACTERS] for row in rows]
    pairs = [line.strip() for line in lines if _COMMA_NUMBER.fullmatch(line.strip())]
    others = [
        line for line in lines if not _LETTER.search(line) and not _COMMA_NUMBER.fullmatch(line.strip())
    ]
    if "," in separators and len(pairs) > 2 * len(others):
        return _one_column_or_two(head, pairs)
    dialects = [Dialect(separator, decimal) for separator in separators for decimal in ".,"]
    best = max(dialects, key=lambda dialect: fmean(_score(dialect, line) for line in lines))
    _check_thousands(best, lines)
    return best


def _score(dialect: Dialect, line: str) -> float:
    cells = [cell for cell in dialect.cells(line) if cell]
    if not cells or (
        dialect.separator in ", " and '"' not in line and any(";" in c or "\t" in c for c in cells)
    ):
        return 0
    # Plain numbers count for more, so that "100 200" is two cells and "1,234" has a decimal comma.
    return fmean(
        0 if not dialect.number.fullmatch(cell) else 0.9 if re.search(dialect.grouping, cell) else 1
        for cell in cells
    )


def _one_column_or_two(head: list[str], lines: list[str]) -> Dialect:
    """Whether "12,5" is one number with a decimal comma, or two whole numbers."""
    one, two = Dialect(";", ","), Dialect(",", ".")
    above = itertools.takewhile(lambda line: not _COMMA_NUMBER.fullmatch(line.strip()), head)
    titles = [line for line in above if line.strip()]
    pairs = [line for line in lines if "," in line]
    if not pairs:
        return Dialect(";", ".")
    padded = any(re.search(r"^-0,|,0\d|[eE]", line) for line in pairs)
    if not padded and titles and len(two.cells(titles[-1])) == 2 and len(pairs) >= len(lines) - 1:
        return two
    firsts = [int(line.partition(",")[0]) for line in pairs]
    if not padded and len(firsts) > 2 and firsts == sorted(set(firsts)):
        return two
    if padded or titles or not any(firsts) or len(pairs) < len(lines) - 1:
        _check_thousands(one, lines)
        return one
    raise InputError(
        f"“{pairs[0]}” could be one number with a decimal comma, or two columns. "
        "Add a header line that names the column or columns."
    )


def _check_thousands(dialect: Dialect, lines: list[str]) -> None:
    """Refuse "1,234" among values like "987", where the mark more likely groups thousands."""
    cells = [cell for line in lines for cell in dialect.cells(line) if dialect.number.fullmatch(cell)]
    marked = [cell for cell in cells if dialect.decimal in cell]
    whole = [cell for cell in cells if re.fullmatch(r"[-+]?\d{3}", cell)]
    if whole and marked and all(re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell) for cell in marked):
        raise InputError(
            f"“{marked[0]}” could have a decimal mark or a thousands separator. "
            "Save the table without thousands separators."
        )
