"""Recognizes a header row, and which field each of its headings names."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import polars as pl

from housesim.core.money import CURRENCIES
from housesim.core.words import listed, quoted, squash

_FIELDS_OF_A_NEAR_HEADER = 3
_CARD = r"([2-9TJQKA]|10)[cdhsCDHS♣♦♥♠]\W{0,3}"
# One card alone would be found in words such as "The".
_MIN_CARDS = 2
_CODES = "|".join(CURRENCIES)
_UNIT = re.compile(rf"\s*(\([^()%]*\)|\[[^\[\]%]*\]|[ _](in )?({_CODES}|UTC))\s*$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Layout:
    """The fields of one kind of sheet, such as a table log, and the headings by which each is recognized.

    Spellings are lowercase, without spaces or punctuation. If a header has two for one field, the one listed first is
    read.
    """

    name: str
    spellings: Mapping[str, Sequence[str]]
    numbered_spellings: Mapping[str, Sequence[tuple[str, ...]]]
    """For a field that may take a column for each of its cards, each set of headings that those may have."""
    missing: Callable[[Collection[str]], list[str]]
    """Given the fields that a header has, those that it still needs."""
    hand_size: int = 0
    """How many cards a player holds, in a kind of sheet that records them."""


@dataclass(frozen=True, eq=False)
class Header:
    """A sheet's header row matched to a layout. `places` gives the column indexes of each field found."""

    layout: Layout
    headings: Sequence[str]
    places: Mapping[str, tuple[int, ...]]
    hand_pattern: str
    """A regular expression for a player's cards. A row that has them is a record, not a title or a total."""
    fault: str | None = None
    """Why the rows under it cannot be read."""

    @cached_property
    def read_width(self) -> int:
        """The number of cells that a row needs to reach the last column that is read."""
        return max(place for places in self.places.values() for place in places) + 1

    @property
    def unread(self) -> list[str]:
        """The non-blank headings that match no field."""
        return [name for place, name in self.unread_places.items() if self.headings[place]]

    @cached_property
    def unread_places(self) -> dict[int, str]:
        """The heading of each column that matches no field, by index. A blank one is named like `column 7`."""
        read = {place for places in self.places.values() for place in places}
        return {place: name or f"column {place + 1}" for place, name in enumerate(self.headings) if place not in read}

    def text(self, field: str) -> pl.Expr:
        """An expression for a field's text in the rows under this header, or for a blank if it has no such column."""
        cells = [pl.col(str(place)) for place in self.places.get(field, ())]
        if not cells:
            return pl.repeat("", pl.len()).alias(field)
        return (cells[0] if len(cells) == 1 else pl.concat_str(cells, separator=" ")).alias(field)


class HeaderFinder:
    """Matches rows against the known layouts. `columns` has the user's own headings by field, which take priority."""

    def __init__(self, layouts: Sequence[Layout], columns: Mapping[str, tuple[str, ...]]) -> None:
        self._layouts = layouts
        fewest = min((layout.hand_size for layout in layouts if layout.hand_size), default=0)
        self.hand_pattern = rf"\b({_CARD}){{{max(_MIN_CARDS, fewest)}}}"
        self._columns = {field: tuple(map(_key, headings)) for field, headings in columns.items()}
        self._claimed = {key for keys in self._columns.values() for key in keys}
        self._known = self._claimed | {key for layout in layouts for keys in layout.spellings.values() for key in keys}

    def header_of(self, cells: Sequence[str]) -> Header | None:
        """The best reading of a row as a header, or None if it is not one. A near miss comes back with a `fault`."""
        headings = [" ".join(cell.split()) for cell in cells]
        while headings and not headings[-1]:
            headings.pop()
        headers = (self.under(layout, headings) for layout in self._layouts)
        best = max(headers, key=lambda header: (header.fault is None, len(header.places)))
        return best if best.fault is None or len(best.places) >= _FIELDS_OF_A_NEAR_HEADER else None

    def under(self, layout: Layout, headings: Sequence[str]) -> Header:
        """A row's headings, read as those of one layout."""
        keys = [key if (key := _key(each)) in self._known else _key(_UNIT.sub("", each)) for each in headings]
        places: dict[str, tuple[int, ...]] = {}
        twice = []
        for field in layout.spellings:
            for choice in self._choices(layout, field):
                if all(key in keys for key in choice):
                    places[field] = tuple(map(keys.index, choice))
                    twice += [quoted(headings[keys.index(key)]) for key in choice if keys.count(key) > 1]
                    break
        fault = None
        if missing := layout.missing(places):
            others = Header(layout, headings, places, self.hand_pattern).unread
            fault = f"this header of a {layout.name} has no column for {listed(missing)}; " + (
                f"if one of {listed(map(quoted, others[:12]), 'or')} holds it, say so in a --columns file"
                if others
                else "export it again with that"
            )
        elif twice:
            fault = f"this header has more than one column called {listed(twice)}; rename or remove one"
        return Header(layout, headings, places, self.hand_pattern, fault)

    def _choices(self, layout: Layout, field: str) -> list[tuple[str, ...]]:
        """The sets of headings that may hold a field, best first."""
        if self._columns.get(field) == ():
            return []
        usual = [
            *((spelling,) for spelling in layout.spellings[field]),
            *layout.numbered_spellings.get(field, ()),
        ]
        given = [self._columns[field]] if field in self._columns else []
        return [*given, *(choice for choice in usual if self._claimed.isdisjoint(choice))]


def spellings_of(heading: str) -> set[str]:
    """The keys under which a heading may be named: with its unit, as in `Drop ($)`, and without."""
    return {_key(heading), _key(_UNIT.sub("", heading))}


@lru_cache(maxsize=4096)
def _key(heading: str) -> str:
    return squash(heading.replace("#", "no").replace("%", "percent"))
