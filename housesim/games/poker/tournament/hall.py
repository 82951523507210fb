"""A tournament as the engine plays it: each chunk is a few whole events."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import NamedTuple

import numpy as np

from housesim.core.errors import InputError
from housesim.core.streams import Purpose, open_generator
from housesim.core.structs import new, new_array
from housesim.core.turn import Turn
from housesim.core.words import counted
from housesim.engine.chunks import Tally, event_of_hand
from housesim.game_interface import Players
from housesim.games.poker.driver import HANDS_AT_ONCE, RECORDED_AT_ONCE, Driver, RecordedHand, dealt_in, worths_of
from housesim.games.poker.house import style_of
from housesim.games.poker.kernel.event_play import play_rounds
from housesim.games.poker.kernel.event_state import Entrant, Event, EventTable, Outcome, Room, Standing
from housesim.games.poker.kernel.felt import Felt, HandRecord
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.counting import tally_of
from housesim.games.poker.tournament.field import groups_in_field
from housesim.games.poker.tournament.plan import Ladder, levels_of, plan_of
from housesim.games.poker.tournament.schedule import Schedule

# Part of what a seed means.
_ENTRANTS_IN_A_CHUNK = 2_000


@dataclass(frozen=True)
class EventHand:
    """A hand with its Standing. Its event, round, level, table and entrants are numbered from 0."""

    hand: RecordedHand
    event: int
    round_number: int
    level: int
    table: int
    entrants: Sequence[int]
    re_entries: Sequence[int]
    places: Sequence[int]
    prizes: Sequence[int]


Recorder = Callable[[Sequence[EventHand]], None]


class Hall:
    counts_events = True

    def __init__(self, settings: Settings, players: Players, recorder: Recorder | None = None) -> None:
        assert settings.tournament is not None
        self.settings, self.event, self.players, self.recorder = settings, settings.tournament, players, recorder
        self.chunk_size = max(1, _ENTRANTS_IN_A_CHUNK // self.event.field_size)
        self.step_size = max(1, self.chunk_size // 10) if recorder else self.chunk_size
        self.schedule, self.ladder = Schedule(self.event), Ladder(self.event)
        self.plan, self.levels = plan_of(settings, self.event, self.schedule), levels_of(settings, self.schedule)
        self.first_table = settings.at_level(self.event.levels[0])
        self.worths = worths_of(self.first_table)
        self.groups, members = groups_in_field(settings, self.event.field_size, players)
        self.styles = [style_of(group.style, settings) for group in self.groups]
        self.entrants = new_array(Entrant, len(members))
        self.entrants["style"] = members
        self.entrants["is_python"][[number - 1 for number in players]] = True
        self.next_hand = 1
        """The number in the run of the next hand to be recorded. Chunks that record are played in order."""

    def open_chunk(self, seed: int, chunk: int) -> "Events":
        return Events(self, seed, chunk)


class Events:
    def __init__(self, hall: Hall, seed: int, chunk: int) -> None:
        self._hall, self._next_event = hall, chunk * hall.chunk_size
        source = open_generator(seed, chunk, Purpose.CARDS)
        self._event = new(Event, plan=hall.plan, felt=new(Felt, styles=hall.styles), source=source)
        self._driver = Driver(self._event.felt, hall.first_table, self._player_at)
        self._room = self._new_room(0)

    def play(self, events: int) -> Tally:
        hall = self._hall
        for hands in self.stretches(events, first_recorded=1 if hall.recorder else None, first_number=hall.next_hand):
            if hall.recorder:
                hall.recorder(hands)
                hall.next_hand += len(hands)
        return tally_of(self._room, len(hall.groups), hall.plan.starting_chips)

    def skip(self, events: int) -> None:
        for _ in self.stretches(events, first_recorded=None):
            pass

    @property
    def hands_in_each(self) -> list[int]:
        """Of the events last played."""
        return list(self._room.outcomes["hands"].tolist())

    def stretches(self, events: int, first_recorded: int | None, first_number: int = 1) -> Iterator[list[EventHand]]:
        """Play some rounds at a time. From the stretch that may hold hand `first_recorded`, give their hands."""
        event, at_once = self._event, RECORDED_AT_ONCE if first_recorded else HANDS_AT_ONCE
        event.number, event.hands_played, self._room = 0, 0, self._new_room(events)
        longest = at_once + len(self._room.tables)
        while event.number < events:
            played = int(event.hands_played)
            size = longest if first_recorded and played + longest >= first_recorded else 0
            self._room = self._room._replace(records=new_array(HandRecord, size), standings=new_array(Standing, size))
            self._driver.run(partial(play_rounds, event, self._room, played + at_once, self._hall.worths), size > 0)
            yield list(self._recorded(first_number + played))
        self._next_event += events

    def _new_room(self, events: int) -> Room:
        hall, size = self._hall, len(self._hall.entrants)
        return Room(
            levels=hall.levels,
            shares=hall.ladder.shares,
            prizes=np.zeros_like(hall.ladder.shares),
            entrants=hall.entrants.copy(),
            tables=new_array(EventTable, -(-size // hall.plan.table_size)),
            busted=np.zeros(size, np.int64),
            waiting=np.zeros(size, np.int64),
            outcomes=new_array(Outcome, events),
            left_at_level=np.zeros((events, len(hall.levels)), np.int64),
            chips_at_level=np.zeros((events, len(hall.levels)), np.int64),
            records=new_array(HandRecord, 0),
            standings=new_array(Standing, 0),
        )

    def _player_at(self, seat: int) -> tuple[Callable[[Turn], object], str]:
        event = self._event
        entrant = int(self._room.tables[event.table].entrants[seat]) + 1
        where = f"entrant {entrant}, hand {self._next_event + event.number + 1}:{event.outcome.hands + 1}"
        return self._hall.players[entrant], where

    def _recorded(self, first_number: int) -> Iterator[EventHand]:
        columns = [self._room.standings[field.name].tolist() for field in fields(EventHand)[1:]]
        hands = self._driver.recorded_hands(self._room.records, first_number)
        for hand, event, *values in zip(hands, *columns, strict=False):
            yield EventHand(hand, self._next_event + event, *dealt_in(values, len(hand.seats)))


class ReplayedEventHand(NamedTuple):
    """One hand of a run of tournaments, with the number of its event from 1."""

    tournament: Hall
    event: int
    played: EventHand


def deal_again(hall: Hall, event: int | None, hand: int) -> ReplayedEventHand:
    """Play an event again as far as one hand. Without an `event`, `hand` counts through the whole run."""
    seed = hall.settings.simulation.seed
    if not event:
        event, hand = event_of_hand(hall, seed, hall.settings.run_length, hand, "hand")
    chunk, earlier = divmod(event - 1, hall.chunk_size)
    events = hall.open_chunk(seed, chunk)
    events.skip(earlier)
    for hands in events.stretches(1, first_recorded=hand):
        if found := [each for each in hands if each.hand.number == hand]:
            return ReplayedEventHand(hall, event, found[0])
    raise InputError(f"hand: event {event:,} had only {counted(events.hands_in_each[0], 'hand')}; name one of them")
