"""Thousand Points as the engine plays it: each chunk is a number of whole matches."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from numpy.typing import NDArray

from housesim.core.errors import InputError
from housesim.core.streams import Purpose, open_generator
from housesim.core.structs import new_array
from housesim.core.words import counted
from housesim.engine.chunks import Tally, event_of_hand
from housesim.games.thousand_points.counting import tally_of
from housesim.games.thousand_points.kernel import hubei_deal, trump_deal
from housesim.games.thousand_points.kernel.hubei_state import HubeiDeal
from housesim.games.thousand_points.kernel.state import Outcome
from housesim.games.thousand_points.kernel.trump_state import TrumpDeal
from housesim.games.thousand_points.plan import hubei_rules_of, match_of, trump_rules_of
from housesim.games.thousand_points.recorded import Deal, recorded_deal
from housesim.games.thousand_points.settings import Settings

Recorder = Callable[[Iterator[Deal]], None]
"""It must take every deal: that is what plays them."""

_DEALS_AT_ONCE = 128
_MATCHES_LOGGED_AT_ONCE = 100


class Room:
    counts_events = True
    # Part of what a seed means.
    chunk_size = 1_000

    def __init__(self, settings: Settings, recorder: Recorder | None = None) -> None:
        self.settings, self.recorder = settings, recorder
        self.step_size = _MATCHES_LOGGED_AT_ONCE if recorder else self.chunk_size

    def open_chunk(self, seed: int, chunk: int) -> "Matches":
        return Matches(self, seed, chunk)


class Matches:
    def __init__(self, room: Room, seed: int, chunk: int) -> None:
        self._room, self._next_match, settings = room, chunk * room.chunk_size, room.settings
        self._match = match_of(settings, open_generator(seed, chunk, Purpose.CARDS))
        self._deals = new_array(HubeiDeal if settings.is_hubei else TrumpDeal, _DEALS_AT_ONCE)
        self._play_deals = (
            partial(hubei_deal.play_deals, self._match, hubei_rules_of(settings))
            if settings.is_hubei
            else partial(trump_deal.play_deals, self._match, trump_rules_of(settings))
        )
        self._outcomes = new_array(Outcome, 0)
        """Of the matches last played."""

    def play(self, matches: int) -> Tally:
        if self._room.recorder:
            self._room.recorder(self.deals(matches))
        else:
            self.skip(matches)
        return tally_of(self._outcomes, self._room.settings)

    def skip(self, matches: int) -> None:
        for _ in self._stretches(matches):
            pass

    @property
    def hands_in_each(self) -> list[int]:
        return list(self._outcomes["deals"].tolist())

    def deals(self, matches: int) -> Iterator[Deal]:
        for stretch in self._stretches(matches):
            yield from (recorded_deal(self._room.settings, each, self._next_match) for each in stretch)

    def _stretches(self, matches: int) -> Iterator[NDArray[Any]]:
        self._match.number, self._outcomes = 0, new_array(Outcome, matches)
        while self._match.number < matches:
            yield self._deals[: self._play_deals(self._outcomes, self._deals)]
        self._next_match += matches


class ReplayedDeal(NamedTuple):
    """One deal of a run of matches, with the table's settings."""

    settings: Settings
    deal: Deal


def deal_again(settings: Settings, match: int | None, number: int) -> ReplayedDeal:
    """Play a match again, for one of its deals. Without a `match`, `number` counts through the whole run."""
    room, seed = Room(settings), settings.simulation.seed
    if not match:
        match, number = event_of_hand(room, seed, settings.run_length, number, "deal")
    chunk, earlier = divmod(match - 1, room.chunk_size)
    matches = room.open_chunk(seed, chunk)
    matches.skip(earlier)
    deals = list(matches.deals(1))
    if number > len(deals):
        raise InputError(f"hand: match {match:,} had only {counted(len(deals), 'deal')}; name one of them")
    return ReplayedDeal(settings, deals[number - 1])
