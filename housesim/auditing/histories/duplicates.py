"""Remembers each hand, so that one sent twice counts once, and two with one id are found."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from housesim.auditing.findings import Finding, FindingKind
from housesim.core.hand_events import CARD_MASK, FIELD_MASK, PLAYER_SHIFT, VALUE_SHIFT, Event, unpacked
from housesim.records.histories.hand import HandRecord, UnreadHand
from housesim.records.histories.values import Memo

_DEAL, _SHOW = Event.DEAL.value, Event.SHOW.value
_BETS_END = Event.DISCARD.value
_BOARDS = (Event.BOARD.value, Event.OTHER_BOARD.value)
_DIGEST_BITS = 24
_DIGEST_MASK = (1 << _DIGEST_BITS) - 1


class Place(NamedTuple):
    """The file and line at which a hand starts."""

    file: str
    line: int


_Entry = tuple[str, int, int, int]
"""A file and line; a digest of what every player's copy shows; digests of each player's hole cards.

It is a plain tuple because the garbage collector stops tracking those, but not named tuples.
"""


class DuplicateFinder:
    """Remembers a digest of every hand seen, to find duplicates, conflicting copies and missing hand numbers."""

    def __init__(self) -> None:
        self._by_identity: dict[int, _Entry] = {}
        self._contents: set[int] = set()
        self._numbered: dict[tuple[str | None, str | None, str, date], dict[int, tuple[str, int]]] = defaultdict(dict)
        self._in_this_file: Counter[int] = Counter()

    def open_file(self) -> None:
        """Start a new file. Identical hands with no number or known cards count as duplicates only across files."""
        self._in_this_file.clear()

    def has_unread(self, hand: UnreadHand) -> bool:
        """Remember a hand that could not be read, and return whether it duplicates one in an earlier file."""
        return self._has(self._with_occurrence(hand.digest))

    def enter(self, record: HandRecord) -> bool | Place:
        """Remember a hand. Return False if new, True if a duplicate, or the place of a different hand with its id."""
        results, seating = record.results, record.seating
        paid = results.finishing_stacks or results.collected
        if record.numbering_scope and record.hand and record.hand.isdecimal() and len(record.hand) < 19:
            self._numbered[record.numbering_scope].setdefault(int(record.hand), (record.file, record.line))
        amounts = (*seating.stacks, *seating.antes, *seating.blinds, *(paid or ()), *(results.uncalled or ()))
        outline = (record.game, amounts, results.rake, results.jackpot_drop, results.total_pot, results.cash_outs)
        if record.identity is None or paid is None:
            # A copy that stops part-way must not stand in for a whole one.
            number = record.hand if record.is_numbered else None
            content = hash((outline, number, record.table, record.time, tuple(seating.names), tuple(record.events)))
            return self._has(content if number or _has_known_cards(record) else self._with_occurrence(content))
        shown = [event for event in record.events if event & FIELD_MASK < _BETS_END or event & FIELD_MASK in _BOARDS]
        entry = record.file, record.line, (public := hash((outline, *shown))), (private := _own_cards(record))
        first = self._by_identity.setdefault(hash(record.identity), entry)
        if first is entry:
            return False
        first_file, first_line, first_public, first_private = first
        if first_public == public and _agree(first_private, private):
            return True
        return self._has(hash((record.identity, public, private))) or Place(first_file, first_line)

    def _has(self, content: int) -> bool:
        known = len(self._contents)
        self._contents.add(content)
        return len(self._contents) == known

    def _with_occurrence(self, content: int) -> int:
        """A digest for content that may honestly recur: its nth time in a file matches only its nth in another."""
        self._in_this_file[content] += 1
        return hash((content, self._in_this_file[content]))

    def gaps(self) -> Iterator[Finding]:
        """A finding for each run of missing hand numbers, at tables whose hands are mostly numbered consecutively."""
        for numbering_scope, places in self._numbered.items():
            steps = list(pairwise(sorted(places)))
            skips = [(before, after) for before, after in steps if after - before > 1]
            for before, after in skips if 2 * len(skips) <= len(steps) else ():
                missing = f"hand {before + 1} is" if after - before == 2 else f"hands {before + 1} to {after - 1} are"
                message = f"{missing} missing from {numbering_scope[-1]} at this table"
                *_, table, day = numbering_scope
                yield Finding(
                    FindingKind.GAP, *places[after], message, str(after), table=table, day=day, check="missing_hands"
                )


def _has_known_cards(record: HandRecord) -> bool:
    deals = (event for event in record.events if event & FIELD_MASK in (Event.DEAL, Event.BOARD))
    return sum(event >> VALUE_SHIFT & CARD_MASK > 1 for event in deals) > 2


def _own_cards(record: HandRecord) -> int:
    """Short digests of each player's dealt cards and last shown cards, packed in one int. Unseen cards give zero."""
    seen: dict[int, int] = {}
    for event in record.events:
        kind = event & FIELD_MASK
        if kind == _DEAL:
            seen.setdefault(2 * (event >> PLAYER_SHIFT & FIELD_MASK), event >> VALUE_SHIFT)
        elif kind == _SHOW:
            seen[2 * (event >> PLAYER_SHIFT & FIELD_MASK) + 1] = event >> VALUE_SHIFT
    return sum([_DIGESTS[cards] << place * _DIGEST_BITS for place, cards in seen.items()])


def _digest(packed_cards: int) -> int:
    cards = unpacked(packed_cards)
    return hash(tuple(sorted(cards))) % _DIGEST_MASK + 1 if cards and min(cards) >= 0 else 0


_DIGESTS = Memo(_digest)


def _agree(first: int, second: int) -> bool:
    """Whether two `_own_cards` digests match wherever both know the cards. Each player's copy shows only some."""
    while first and second:
        one, other = first & _DIGEST_MASK, second & _DIGEST_MASK
        if one and other and one != other:
            return False
        first, second = first >> _DIGEST_BITS, second >> _DIGEST_BITS
    return True
