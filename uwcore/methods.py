"""The table in which each job lists its methods."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from uwcore.errors import InputError

F = TypeVar("F")


@dataclass(frozen=True)
class Method(Generic[F]):
    """One way of doing a job. `origin` tells the paper's own method from its baselines and from ours."""

    name: str
    label: str
    summary: str
    origin: Literal["baseline", "paper", "ours"]
    function: F


class MethodTable(Generic[F]):
    """A job's methods, in the order that pages and reports show them. A row's place fixes its colour."""

    def __init__(self, *methods: Method[F]) -> None:
        self._methods = {method.name: method for method in methods}

    def __iter__(self) -> Iterator[Method[F]]:
        return iter(self._methods.values())

    def __getitem__(self, name: str) -> Method[F]:
        if name not in self._methods:
            raise InputError(f"There is no method {name!r}. Choose one of: {', '.join(self._methods)}.")
        return self._methods[name]

    @property
    def labels(self) -> dict[str, str]:
        return {method.name: method.label for method in self}
