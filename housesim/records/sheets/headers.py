"""Recognizes a header row, and which field each of its headings names."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import polars as pl

from housesim.core.money import COMMON_CURRENCIES
from housesim.core.words import listed, quoted, squash
from housesim.records.sheets.amounts import PLUS

FIELDS_OF_A_TITLE = ("table", "date", "shift", "game")
"""The fields that a title or a name may give for all the rows of a sheet."""

_FIELDS_OF_A_NEAR_HEADER = 3
_MIN_FIELDS = 2
_RANK, _SUIT = "([2-9TJQKA]|10)", "[cdhsCDHS♣♦♥♠]"
# One card alone would be found in words such as "The".
_MIN_CARDS = 2
_CODES = "|".join(COMMON_CURRENCIES)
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
    is_long: bool = False
    """Whether it has a row for each wager or transaction, so that several rows make one record."""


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
    lacks: Sequence[str] = ()
    """The fields that it needs and a title or a name may give, if that is its only fault."""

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
        if len(cells) == 1:
            return cells[0].alias(field)
        return pl.concat_str(cells, separator=" " if field in self.layout.numbered_spellings else PLUS).alias(field)

    def extended(self, fields: Sequence[str], **changes: Any) -> "Header":
        """This header with a column for each of `fields` after its own, and with other `changes`."""
        places = {field: (place,) for place, field in enumerate(fields, len(self.headings))}
        places = {**changes.pop("places", self.places), **places}
        return replace(self, headings=[*self.headings, *[""] * len(fields)], places=places, **changes)


class HeaderFinder:
    """Matches rows against the known layouts. `columns` has the user's own headings by field, which take priority.

    A heading in `ignored` is read as no field.
    """

    def __init__(
        self, layouts: Sequence[Layout], columns: Mapping[str, tuple[str, ...]], ignored: Sequence[str] = ()
    ) -> None:
        self._layouts = layouts
        self._ignored = {key for heading in ignored for key in spellings_of(heading)}
        fewest = min((layout.hand_size for layout in layouts if layout.hand_size), default=0)
        cards = f"{{{max(_MIN_CARDS, fewest)}}}"
        # With the suit first, two cards without a space between them could be a word, such as CAST.
        suit_first = rf"(\b[cdhsCDHS]|[♣♦♥♠]){_RANK}(\W{{1,3}}{_SUIT}{_RANK}){{{max(_MIN_CARDS, fewest) - 1}}}\b"
        self.hand_pattern = rf"\b({_RANK}{_SUIT}\W{{0,3}}){cards}|{suit_first}|\b({_SUIT}{_RANK}){{3}}"
        self._columns = {field: tuple(map(_key, headings)) for field, headings in columns.items()}
        self._claimed = {key for keys in self._columns.values() for key in keys}
        self._known = self._claimed | {key for layout in layouts for keys in layout.spellings.values() for key in keys}
        numbered = (keys for layout in layouts for sets in layout.numbered_spellings.values() for keys in sets)
        self._readable = self._known.union(*numbered)
        self._best = lru_cache(maxsize=1024)(self._best_header)
        self._under = lru_cache(maxsize=1024)(self._header_under)

    def header_of(self, cells: Sequence[str]) -> Header | None:
        """The best reading of a row as a header, or None if it is not one. A near miss comes back with a `fault`."""
        headings = [" ".join(cell.split()) for cell in cells]
        while headings and not headings[-1]:
            headings.pop()
        return self._best(tuple(headings)) if sum(map(self.is_known, filter(None, headings))) >= _MIN_FIELDS else None

    def is_known(self, heading: str) -> bool:
        """Whether a heading names a field of any kind of sheet."""
        return not self._readable.isdisjoint(spellings_of(heading))

    def joined_heading(self, group: str, own: str) -> str:
        """One heading for a column that has its `own` below that of a `group`, such as Ante below Paid."""
        if not (group and own) or group == own:
            return own or group
        if _UNIT.fullmatch(f" {own}"):
            return f"{group} {own}"
        singular = group.removesuffix("s").removesuffix("S")
        choices = (f"{group} {own}", f"{own} {group}", f"{own} {singular}", f"{singular} {own}", own)
        return next(filter(self.is_known, choices), choices[0])

    def under(self, layout: Layout, headings: Sequence[str]) -> Header:
        """A row's headings, read as those of one layout."""
        return self._under(layout, tuple(headings))

    def _best_header(self, headings: tuple[str, ...]) -> Header | None:
        headers = [self.under(layout, headings) for layout in self._layouts]
        wide = max((each for each in headers if not each.layout.is_long), key=rank_of)
        long = max((each for each in headers if each.layout.is_long), key=rank_of, default=wide)
        # Only the rows can tell a list of transactions from a sheet whose columns it shares.
        yields = not long.layout.hand_size and (wide.lacks or not wide.fault) and bool(wide.fault) <= bool(long.fault)
        is_less = len(long.places) < len(wide.places) or (long.fault and not long.lacks and "wager" not in long.places)
        best = wide if yields or is_less else max(wide, long, key=rank_of)
        fewest = _MIN_FIELDS if best.lacks else _FIELDS_OF_A_NEAR_HEADER
        return best if best.fault is None or len(best.places) >= fewest else None

    def _header_under(self, layout: Layout, headings: tuple[str, ...]) -> Header:
        keys = [key if (key := _key(each)) in self._known else _key(_UNIT.sub("", each)) for each in headings]
        keys = ["" if key in self._ignored - self._claimed else key for key in keys]
        places: dict[str, tuple[int, ...]] = {}
        twice = []
        for field in layout.spellings:
            # Bet may head the names of the wagers or their stakes, but not both.
            taken = {keys[place] for each in places.values() for place in each} if layout.is_long else set()
            for choice in self._choices(layout, field):
                if all(key in keys and key not in taken for key in choice):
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
        lacks = missing if set(missing) <= set(FIELDS_OF_A_TITLE) and not twice else []
        return Header(layout, headings, places, self.hand_pattern, fault, lacks)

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


def rank_of(header: Header) -> tuple[bool, int, bool]:
    """Orders the readings of a row as a header, from worst to best."""
    return header.fault is None, len(header.places), bool(header.lacks)


@lru_cache(maxsize=4096)
def spellings_of(heading: str) -> frozenset[str]:
    """The keys under which a heading may be named: with its unit, as in `Drop ($)`, and without."""
    return frozenset((_key(heading), _key(_UNIT.sub("", heading))))


@lru_cache(maxsize=4096)
def _key(heading: str) -> str:
    return squash(heading.replace("#", "no").replace("%", "percent"))
