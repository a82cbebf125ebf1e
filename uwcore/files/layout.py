"""Where the numbers are in a text table: below any preamble and header, above any footer."""

import re
from collections import defaultdict
from dataclasses import dataclass

from uwcore.errors import InputError
from uwcore.files.dialect import Dialect, find_dialect
from uwcore.files.timebase import unit_s

_HEAD_LINES = 2000
_SAMPLE_LINES = 200
_LONG_LINE = 10_000
_FOOTER_LINES = 20
_NEXT_LINE = re.compile(r"\n([^\n\d]*\d.*)\n")
_UNIT = re.compile(r"[(\[].*[)\]]|[^\W\d]{0,3}|seconds?|volts?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """`head` is the table's first lines, and `pattern` the `Dialect.kinds` of a typical row."""

    head: list[str]
    dialect: Dialect
    pattern: str

    def is_row(self, line: str) -> bool:
        """Whether a line reaches the last column of numbers, and has no text where numbers belong."""
        kinds = [self.dialect.kind(cell) for cell in self._numeric_cells(line)]
        return "t" not in kinds and ("n" in kinds or (kinds == ["-"] and bool(line.strip("- \t"))))

    def first_row(self) -> int:
        filled = [index for index, line in enumerate(self.head) if re.search(r"\w|∞", line)]
        for position, index in enumerate(filled):
            line, following = self.head[index], [self.head[at] for at in filled[position + 1 : position + 5]]
            if len(self.pattern) > 1 and following and "n" not in self.dialect.kinds(following[0]):
                continue  # numbers above a header are an instrument's settings
            if (self.is_row(line) or self._is_spoilt_row(line)) and not self._numbers_columns(
                line, following
            ):
                return index
        raise InputError(
            "There are no complete rows of numbers in the file. Give every row the same columns."
        )

    def names(self, first_row: int) -> list[str]:
        """The columns' names, from the line above the numbers. A line of units joins the line above it."""
        above = [line for line in self.head[:first_row] if re.search(r"\w", line)]
        upper, names = (self._header_cells(line) for line in ["", "", *above][-2:])
        if len(names) > 1 and all(upper[:2]) and all(map(_UNIT.fullmatch, names)):
            return [f"{name} {unit}".strip() for name, unit in zip(upper, names, strict=True)]
        return names

    def without_footer(self, body: str) -> tuple[str, str]:
        """Split off closing text, such as "End of data" or a total, or a last row that was cut short."""
        lines = body.rsplit("\n", _FOOTER_LINES)
        footer = ""
        while len(lines) > 1 and not self.is_row(lines[-1]):
            line = lines.pop()
            footer = line.strip() if re.search(r"\w", line) else footer
        return "\n".join(lines), footer

    def _numeric_cells(self, line: str) -> list[str]:
        """The cells where numbers belong; none if the line is too short."""
        cells = [
            cell for cell, usual in zip(self.dialect.cells(line), self.pattern, strict=False) if usual == "n"
        ]
        return cells if len(cells) == self.pattern.count("n") else []

    def _is_spoilt_row(self, line: str) -> bool:
        """Whether a line is a row with a typing error, which must not pass for a header."""
        cells = self._numeric_cells(line)
        return "n" in map(self.dialect.kind, cells) and all(
            re.search(r"(^|\s)[-+]?\d", cell) for cell in cells
        )

    def _numbers_columns(self, line: str, following: list[str]) -> bool:
        """Whether a line is a header of the form "0,1,2", as pandas writes for unnamed columns."""
        cells = self.dialect.cells(line)
        labels = cells if cells[0] else cells[1:]
        if labels not in ([str(first + number) for number in range(len(labels))] for first in (0, 1)):
            return False
        if not cells[0]:
            return True
        below = [cell for later in following for cell in self.dialect.cells(later)]
        fractions = sum(self.dialect.decimal in cell for cell in below) > 0.8 * len(below)
        # "0,1" may also be a time of 0 and a sample of 1, and then the next time is not 0 again.
        firsts = below[:: len(cells)]
        timed = len(cells) == 2 and firsts == sorted(firsts) and re.search("[1-9]", "".join(firsts[:1]))
        return len(cells) > 1 and fractions and not timed

    def _header_cells(self, line: str) -> list[str]:
        width = len(self.pattern)
        if not line.startswith(f"#{self.dialect.separator}") or self.dialect.separator == " ":
            line = line.lstrip("#% ")
        cells = self.dialect.cells(line)
        if self.dialect.separator == " " and len(cells) != width:
            cells = re.split(r"\s+(?![\s(\[])", line.strip())  # a unit in brackets stays with its name
            if len(cells) != width and unit_s(cells[0]):
                return [cells[0]] + [""] * (width - 1)
        surplus = any(cells[width:]) and (self.dialect.separator == " " or "n" in self.dialect.kinds(line))
        if surplus or ": " in line or len(cells) <= self.pattern.rindex("n"):
            return [""] * width
        return (cells + [""] * width)[:width]


def find_layout(text: str, separators: str) -> Layout:
    """`text` has newlines for line ends. It is judged by a sample of lines that avoids the preamble."""
    head = text.split("\n", _HEAD_LINES)[:_HEAD_LINES]
    numbered = [line for line in head if re.search(r"\d", line)]
    rows = [line for line in numbered if len(line) > _LONG_LINE][-8:]
    if not rows:
        rows = numbered[-_SAMPLE_LINES:] + (_spread(text) if len(head) == _HEAD_LINES else [])
    if rows:
        dialect = find_dialect(head, rows, separators)
        pattern = _pattern([dialect.kinds(row) for row in rows])
        prose = pattern.count("t") > (2 if dialect.separator == " " else 20) * pattern.count("n")
        if "n" in pattern and not prose:
            return Layout(head, dialect, pattern)
    raise InputError(
        "There are no rows of plain numbers in the file. Choose a recording, or a table of samples "
        "with no units in its cells."
    )


def _spread(text: str) -> list[str]:
    """Lines from all through a long table, whose start may be silence that shows no decimal mark."""
    offsets = range(len(text) // 10, len(text), len(text) // _SAMPLE_LINES)
    found = (_NEXT_LINE.search(text, offset, offset + _LONG_LINE) for offset in offsets)
    return [line[1] for line in found if line]


def _pattern(rows: list[str]) -> str:
    """The kinds in a typical row. A column often holding numbers is one of numbers, with faults to report."""
    widths = defaultdict[int, float](float)
    for row in rows:
        widths[len(row)] += row.count("n") / len(row) if row else 0
    width = max(widths, key=lambda count: (widths[count], count))
    typical = [row for row in rows if len(row) == width and "n" in row]
    plainest = min((row.count("t") for row in typical), default=0)
    columns = zip(*(row for row in typical if row.count("t") <= plainest + 1), strict=True)
    return "".join(
        "n" if column.count("n") >= len(column) / 4 else max("t-", key=column.count) for column in columns
    )
