"""What the jobs' "Show the code" scripts share."""

from collections.abc import Mapping


def keywords(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def call(function: str, first: str, options: Mapping[str, object]) -> str:
    """A call as source code. `first` is code already; options that are None or empty are left out."""
    given = keywords({name: value for name, value in options.items() if value not in (None, ())})
    return f"{function}({', '.join(filter(None, [first, given]))})"
