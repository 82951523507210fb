"""The boards of a hand that may be run more than once."""

from housesim.core.hand_events import Event, event_of, packed
from housesim.records.histories.hand import UnsupportedHandError

MOST_RUNS = 4


class Boards:
    """The first is dealt as it comes. The others are kept until it is complete."""

    def __init__(self) -> None:
        self.first: list[int] = []
        self.others: dict[int, list[int]] = {}
        """By the number of the run, from 1: the cards that it does not share with the first."""

    def add(self, run: int, cards: list[int]) -> None:
        if run >= MOST_RUNS:
            raise UnsupportedHandError(f"it is run more than {MOST_RUNS} times")
        (self.others.setdefault(run, []) if run else self.first).extend(cards)

    def whole(self, run: int) -> list[int]:
        own = self.others.get(run, [])
        return self.first[: max(0, len(self.first) - len(own))] + own

    def other_events(self) -> list[int]:
        # More cards than a board holds are refused by the replay, so six say as much as any number.
        return [event_of(Event.OTHER_BOARD, 0, packed(cards[:6])) for _, cards in sorted(self.others.items())]
