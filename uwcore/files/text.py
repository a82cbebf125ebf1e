"""Finding the block of numbers in a text table: below any preamble and header, above any footer."""

import io
import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from uwcore.errors import InputError
from uwcore.files.dialect import Dialect, find_dialect

if TYPE_CHECKING:
    import pandas as pd

SEPARATORS = "\t;,| "
_HEAD_LINES = 2000
_SAMPLE_LINES = 200
_FOOTER_LINES = 20
_CLOCK = re.compile(r"(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T])?\d\d?:\d\d(:\d\d)?([.,]\d+)?(Z|[-+]\d\d:?\d\d)?")


@dataclass(frozen=True)
class Table:
    """`values` is (rows, columns), and `lines` holds each row's line number in the file."""

    names: list[str]
    values: np.ndarray
    lines: np.ndarray
    preamble: list[str]
    notes: list[str]


def parse_table(text: str, separators: str = SEPARATORS) -> Table:
    """`text` has newlines for line ends."""
    head, dialect, pattern = layout(text, separators)
    start = _first_row(head, dialect, pattern)
    body, notes = _without_footer(text[sum(len(line) + 1 for line in head[:start]) :], dialect, pattern)
    frame = _frame(body, dialect, len(pattern), start)
    names = _header(head[:start], dialect, pattern)
    columns = {}
    for position, kind in enumerate(pattern):
        label = f"“{names[position]}”" if names[position] else str(position + 1)
        if kind == "n":
            columns[position] = _numbers(frame[position], dialect, label)
        elif (seconds := _clock_seconds(frame[position])) is not None:
            columns[position], names[position] = seconds, "clock time (s)"
        elif kind == "t" or frame[position].notna().any():
            notes.append(f"Column {label} was left out: it holds text, or is mostly empty.")
    return Table(
        [names[position] for position in columns],
        np.stack(list(columns.values())).T,
        frame.index.to_numpy(),
        head[:start],
        notes,
    )


def layout(text: str, separators: str) -> tuple[list[str], Dialect, str]:
    """The first lines, the dialect, and the `kinds` of cell in a typical row."""
    head = text.split("\n", _HEAD_LINES)[:_HEAD_LINES]
    with_digits = [line for line in head if re.search(r"\d", line)]
    longest = max(map(len, with_digits), default=0)
    body = [line for line in with_digits if len(line) > 1000] if longest > 10_000 else with_digits
    body = body[-_SAMPLE_LINES:] if longest <= 10_000 else body[-8:]
    if body:
        dialect = find_dialect(
            [line for line in head if line not in body or "t" in Dialect(",", ".").kinds(line[:50])],
            body,
            separators,
        )
        rows = [dialect.kinds(line).rstrip("-") for line in body]
        weights = Counter[str]()
        for row in rows:
            weights[row] += "n" in row and 1 + (row.count("n") > row.count("t"))
        pattern, weight = weights.most_common(1)[0]
        if weight:
            return head, dialect, pattern
    raise InputError("There are no rows of numbers in the file. Choose a recording, or a table of samples.")


def _is_row(kinds: str, pattern: str) -> bool:
    """Whether a line reaches the last column of numbers, and has no text where numbers belong."""
    numeric = [kind for kind, usual in zip(kinds, pattern, strict=False) if usual == "n"]
    return len(numeric) == pattern.count("n") and "t" not in numeric and "n" in numeric


def _first_row(head: list[str], dialect: Dialect, pattern: str) -> int:
    filled = [index for index, line in enumerate(head) if re.search(r"\w", line)]
    for position, index in enumerate(filled):
        kinds = dialect.kinds(head[index])
        if pattern == "n" and kinds == "-":  # a NaN as the first sample is no header
            return index
        if not _is_row(kinds, pattern):
            continue
        following = [head[later] for later in filled[position + 1 : position + 5]]
        settings = len(pattern) > 1 and following and "n" not in dialect.kinds(following[0])
        if not settings and not _numbers_the_columns(head[index], following, dialect):
            return index
    raise InputError("There are no complete rows of numbers in the file. Give every row the same columns.")


def _numbers_the_columns(line: str, following: list[str], dialect: Dialect) -> bool:
    """Whether a line is a header of the form "0,1,2", above rows of fractions."""
    cells = [cell for cell in dialect.cells(line) if cell]
    if len(cells) < 2 or cells not in ([str(first + n) for n in range(len(cells))] for first in (0, 1)):
        return False
    rows = [dialect.cells(later)[-len(cells) :] for later in following]
    fractions = len(rows) > 1 and all(dialect.decimal in cell for row in rows for cell in row)
    return fractions and (
        len(cells) > 2
        or not float(rows[0][0].replace(",", ".")) * 2 == float(rows[1][0].replace(",", ".")) > 0
    )


def _without_footer(body: str, dialect: Dialect, pattern: str) -> tuple[str, list[str]]:
    """Drop closing text, such as "End of data" or a total, and a last row that was cut short."""
    lines = body.rstrip().rsplit("\n", _FOOTER_LINES)
    dropped = []
    while len(lines) > 1 and not _is_row(kinds := dialect.kinds(lines[-1]), pattern):
        if kinds == "-" and lines[-1].strip():
            break
        dropped.append(lines.pop())
    shown = [line.strip()[:60] for line in dropped if re.search(r"\w", line)]
    return "\n".join(lines), [f"The end of the file, from “{shown[-1]}”, was left out."] if shown else []


def _frame(body: str, dialect: Dialect, width: int, start: int) -> "pd.DataFrame":
    """The cells, indexed by line number, without the empty rows."""
    import pandas as pd

    columns = max(width, len(dialect.cells(body.partition("\n")[0]))) + 1
    try:
        frame = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=r"\s+" if dialect.separator == " " else dialect.separator,
            decimal=dialect.decimal,
            names=range(columns),
            index_col=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        found = re.search(r"(?:line|row) (\d+)", str(error))
        place = f"Line {start + int(found[1])}" if found else "A line"
        raise InputError(f"{place} has more cells than the other rows, or an unclosed quote.") from error
    frame.index += start + 1
    frame = frame.dropna(how="all")
    for position in range(width, columns):
        if frame[position].dtype.kind in "if" and (extra := frame[position].first_valid_index()) is not None:
            raise InputError(f"Line {extra} has more numbers than the other rows. Give all the same columns.")
    return frame


def _header(above: list[str], dialect: Dialect, pattern: str) -> list[str]:
    """The columns' names, from the line above the numbers. A line of units joins the line above it."""
    rows = []
    for line in [line.lstrip("#% ") for line in above if re.search(r"\w", line)][-2:]:
        cells = dialect.cells(line)
        if dialect.separator == " " and len(cells) != len(pattern):
            cells = re.split(r"\s+(?![\s(\[])", line.strip())
        if len(pattern) == 1:
            cells = cells[:1]
        fits = len(cells) >= len(pattern) and not any(cells[len(pattern) :])
        rows.append(cells[: len(pattern)] if fits else None)
    names, upper = (rows[-1] if rows else None), (rows[0] if len(rows) == 2 else None)
    if names is None:
        return [""] * len(pattern)
    units = all(re.fullmatch(r"[(\[].*[)\]]|[^\W\d]{0,3}|seconds?|volts?", name, re.I) for name in names)
    if upper and all(upper) and len(pattern) > 1 and units:
        return [f"{name} {unit}".strip() for name, unit in zip(upper, names, strict=True)]
    return names


def _numbers(cells: "pd.Series", dialect: Dialect, label: str) -> np.ndarray:
    import pandas as pd

    numbers = cells
    if cells.dtype.kind not in "iuf":
        text = cells.astype(str).str.strip()
        plain = text.str.replace(dialect.grouping, "", regex=True).str.replace(dialect.decimal, ".")
        valid = text.str.fullmatch(dialect.number.pattern, na=False)
        numbers = pd.to_numeric(plain.str.replace("[dD]", "e", regex=True).where(valid), errors="coerce")
    values = numbers.to_numpy(np.float64)
    if not np.isfinite(values).all():
        row = int(np.argmin(np.isfinite(values)))
        found = "a missing value" if pd.isna(cells.iloc[row]) else f"“{str(cells.iloc[row])[:40]}”"
        raise InputError(
            f"Line {cells.index[row]} has {found} in column {label}, where a number should be. "
            "Fill it in, or cut the table there."
        )
    return values


def _clock_seconds(cells: "pd.Series") -> np.ndarray | None:
    """Times such as "2024-03-01 12:00:00.125" as seconds from the first; None for other text."""
    import pandas as pd

    if not _CLOCK.fullmatch(str(cells.iloc[0]).strip()):
        return None
    parts = cells.astype(str).str.extract(r"(?:(\d\d?):)?(\d\d?):(\d\d(?:[.,]\d+)?)")
    hours, minutes, seconds = (
        pd.to_numeric(parts[n].str.replace(",", ".")).to_numpy(float) for n in range(3)
    )
    times = np.unwrap(np.nan_to_num(hours) * 3600 + minutes * 60 + seconds, period=86_400)
    return (times - times[0]).round(9)
