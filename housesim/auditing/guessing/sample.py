"""The first rows of a sheet that was not understood, and what each of its columns looks like."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from housesim.core.words import squash
from housesim.records.sheets.names import is_a_date
from housesim.records.table_logs.cards_and_ids import cards_written

_NUMBER = re.compile(r"[-+(]?\W{0,2}\d[\d.,' ]*\W{0,2}")
_TIME = re.compile(r"\d:\d\d")
_MOST = 0.7
_CLOSE_ENOUGH = 0.8
_SHORTEST_PART = 3


@dataclass(frozen=True)
class SampleColumn:
    """A column's heading, and its cells that are not blank."""

    heading: str
    cells: Sequence[str]

    def mostly(self, test: Callable[[str], object]) -> bool:
        """Whether most of the cells pass a test."""
        return bool(self.cells) and sum(bool(test(each)) for each in self.cells) >= _MOST * len(self.cells)

    @property
    def has_cards(self) -> bool:
        """Whether it holds cards."""
        return self.mostly(cards_written)

    @property
    def has_times(self) -> bool:
        """Whether it holds times of day, with or without their dates."""
        return self.mostly(_TIME.search)

    @property
    def has_dates(self) -> bool:
        """Whether it holds dates, with or without a time of day."""
        return self.mostly(lambda text: is_a_date(re.sub(r"[ T]\d\d?:.*", "", text)))

    @property
    def has_numbers(self) -> bool:
        """Whether it holds numbers or amounts."""
        return self.mostly(_NUMBER.fullmatch) and not self.has_dates

    @property
    def words(self) -> list[str]:
        """The words of the heading, in lowercase."""
        return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.heading).casefold())

    def resembles(self, spellings: Collection[str]) -> bool:
        """Whether the heading is nearly one of `spellings`, or has a word that is one or the start of one."""
        parts = [word for word in self.words if len(word) >= _SHORTEST_PART]
        is_close = bool(get_close_matches(squash(self.heading[:80]), list(spellings), 1, _CLOSE_ENOUGH))
        is_shortened = bool(parts) and next(iter(spellings), "").startswith(parts[0])
        return is_close or is_shortened or any(word in spellings for word in self.words)


@dataclass
class Guess:
    """What a columns file would say. `doubted` has the fields whose lines are to be written as comments."""

    kind: str
    columns: dict[str, tuple[str, ...]]
    missing: Sequence[str] = ()
    doubted: Collection[str] = ()
    settings: dict[str, str] = field(default_factory=dict)
    remark: str = ""


@dataclass(frozen=True)
class Sample:
    """The likeliest header among a sheet's first rows, and the rows below it."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]

    @property
    def columns(self) -> list[SampleColumn]:
        """The columns that have a heading of their own."""
        return [
            SampleColumn(heading, [text for row in self.rows if (text := row[place].strip())])
            for place, heading in enumerate(self.headings)
            if squash(heading) and self.headings.count(heading) == 1
        ]


def sample_of(opening: Sequence[Sequence[str]]) -> Sample | None:
    """The sample in a sheet's first rows, or None if no row of words has a row below it."""

    def words_in(row: Sequence[str]) -> int:
        is_data = any(_NUMBER.fullmatch(cell.strip()) or _TIME.search(cell) for cell in row)
        return 0 if is_data else sum(bool(cell.strip()) for cell in row)

    place = max(range(len(opening) - 1), key=lambda each: words_in(opening[each]), default=None)
    if place is None or words_in(opening[place]) < 2:
        return None
    headings = [" ".join(cell.split()) for cell in opening[place]]
    rows = [[*row, *[""] * len(headings)][: len(headings)] for row in opening[place + 1 :] if row != opening[place]]
    return Sample(headings, rows)
