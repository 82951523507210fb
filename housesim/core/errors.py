"""Mistakes in what a user gave us, each with its place."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

Value = TypeVar("Value")


@dataclass(frozen=True)
class Problem:
    """One mistake: what is wrong and how to mend it, with its file and line where it has them."""

    message: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class InputError(ValueError):
    """Bad input. `problems` holds every mistake that was found."""

    def __init__(self, *problems: Problem | str) -> None:
        super().__init__(*problems)
        self.problems = tuple(Problem(each) if isinstance(each, str) else each for each in problems)

    def __str__(self) -> str:
        return "\n".join(str(problem) for problem in self.problems)


class Problems:
    """Gathers mistakes, so that a user sees all of them in one pass."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, *problems: Problem) -> None:
        self.found.extend(problems)

    def parse(self, name: str, parser: Callable[[str], Value], given: object) -> Value | None:
        """Read the argument called `name`; on a mistake, note it and give None."""
        try:
            return parser(str(given))
        except ValueError as error:
            self.add(Problem(f"{name}: {error}"))
            return None

    def attempt(self, step: Callable[[], Value]) -> Value | None:
        """Take `step`; if it meets bad input, note that and give None."""
        try:
            return step()
        except InputError as error:
            self.add(*error.problems)
            return None

    def raise_any(self) -> None:
        """Raise one InputError with every mistake so far, if there are any."""
        if self.found:
            raise InputError(*in_file_order(self.found))


def in_file_order(problems: Iterable[Problem]) -> list[Problem]:
    """Each problem once, by file and line."""
    return sorted(dict.fromkeys(problems), key=lambda problem: (problem.file or "", problem.line or 0))
