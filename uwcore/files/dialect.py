"""How a text table separates its cells and writes its numbers."""

import csv
import re
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from uwcore.errors import InputError

_SAMPLE_CHARACTERS = 2000  # of each line
_MISSING = re.compile(r"|[-+]?(nan|inf(inity)?|∞)|n/?a|null|none|#.+[!?]|#n/?[av]|-+|\?", re.IGNORECASE)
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

    def kinds(self, line: str) -> str:
        """A letter for each cell: n for a number, t for text and - for a missing value."""
        return "".join(
            "n" if self.number.fullmatch(cell) else "-" if _MISSING.fullmatch(cell) else "t"
            for cell in self.cells(line)
        )


def find_dialect(head: list[str], body: list[str], separators: str) -> Dialect:
    """The dialect under which most cells of `body`, a sample of the rows, are numbers."""
    lines = [line[:_SAMPLE_CHARACTERS] for line in body]
    scores = {
        dialect: fmean(_score(dialect, line) for line in lines)
        for dialect in (Dialect(separator, decimal) for separator in separators for decimal in ".,")
    }
    best = max(scores, key=scores.__getitem__)
    if "," in separators and fmean(bool(_COMMA_NUMBER.fullmatch(line.strip())) for line in lines) > 0.9:
        return _one_column_or_two(
            head, [line.strip() for line in lines if _COMMA_NUMBER.fullmatch(line.strip())]
        )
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
    if any("," not in line or re.search(r"^-0,|,0\d|[eE]", line) for line in lines):
        _check_thousands(one, lines)
        return one
    titles = [line for line in head if re.search(r"[^\W\d_]", line)]
    if titles and len(two.cells(titles[-1])) == 2:
        return two
    firsts = [int(line.partition(",")[0]) for line in lines]
    if len(firsts) > 2 and firsts == sorted(set(firsts)):
        return two
    if titles or not any(firsts):
        return one
    raise InputError(
        f"“{lines[0]}” could be one number with a decimal comma, or two columns. "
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
