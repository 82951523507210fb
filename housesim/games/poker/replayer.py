"""Replays recorded poker hands on the compiled state machine, for an audit."""

import struct
from collections.abc import Iterator
from functools import lru_cache
from operator import sub
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.core.hand_events import Event, parts_of
from housesim.core.structs import as_record_array, new, new_array, views_of
from housesim.games.poker.kernel.replay import (
    OUTCOME_HEADER,
    PRESET_DEDUCTIONS,
    TOTALS_COUNT,
    RecordArray,
    Replay,
    begin_replay,
    close_replay,
    distribute_pots,
    play_events,
    raise_as_placed,
    settle_plain_hands,
)
from housesim.games.poker.kernel.state import MAX_PLAYERS, Fault, Phase
from housesim.games.poker.scripted_hand import players_in
from housesim.records.histories.hand import HandRecord

FAULTS_OF_SIZE = (
    Fault.NOBODY_CAN_CALL,
    Fault.BETTING_CAPPED,
    Fault.BETTING_NOT_REOPENED,
    Fault.TOO_SMALL,
    Fault.TOO_LARGE,
    Fault.NOT_THE_FIXED_SIZE,
)

_BY_PLAYER = [
    [slice(OUTCOME_HEADER + each * players, OUTCOME_HEADER + (each + 1) * players) for each in range(4)]
    for players in range(MAX_PLAYERS + 1)
]
"""For each number of players, where the four lists lie in a row of outcomes."""


@lru_cache(maxsize=1024)
def _packer(length: int) -> struct.Struct:
    """Packs `length` integers as in an array, three times as fast as making one from a list."""
    return struct.Struct(f"{length}q")


def _script_of(record: HandRecord) -> tuple[int, ...]:
    _, _, stacks, antes, blinds, dead_posts, last_blind, antes_are_dead, promotion = record.seating
    if promotion:
        # The house's money is dead in the main pot, just as a dead post is. `close` tells the two apart again.
        stacks, dead_posts = ([first + promotion, *others] for first, *others in (stacks, dead_posts))
    return (len(stacks), last_blind, antes_are_dead, *stacks, *antes, *blinds, *dead_posts, *record.events)


class HandTotals(NamedTuple):
    """The money in a replayed hand whose play is over. `rake` and `jackpot_drop` are what the schedule calls for."""

    pot: int
    rake: int
    jackpot_drop: int
    last_street: int
    pot_count: int
    is_decided: int
    """Whether enough cards are known to tell the winners."""
    put_in: list[int]
    uncalled: list[int]


class PotWinners(NamedTuple):
    """The winners of one pot on one board. `lows` is empty unless a low takes half."""

    pot: int
    board: int
    highs: list[int]
    lows: list[int]


class Replayer:
    """Replays one recorded hand after another: `begin`, `play`, `close`, then `share`. `state` is the latest hand."""

    def __init__(self) -> None:
        self.replay = new(Replay)
        self.state, self._replays = self.replay.hand, as_record_array(self.replay)
        self._hand = views_of(views_of(self._replays)["hand"])
        self._winners = self.replay.high_winners, self.replay.low_winners
        self.is_stopped = False
        self.mucked_winners = 0
        self._totals = np.zeros(TOTALS_COUNT + 2 * MAX_PLAYERS, np.int64)
        self._script = np.zeros(0, np.int64)
        self._events: list[int] = []
        self._players = self._promotion = 0

    def begin(self, record: HandRecord, rules: RecordArray) -> None:
        """Seat a recorded hand's players under some rules, and post their forced bets."""
        script, self._promotion = _script_of(record), record.seating.promotion
        self._events, self._players, self.is_stopped = record.events, script[0], False
        if len(script) > len(self._script):
            self._script = np.zeros(2 * len(script), np.int64)
        _packer(len(script)).pack_into(self._script.data, 0, *script)
        begin_replay(self._replays, rules, self._script)

    def play(self, start: int, stop: int) -> Iterator[tuple[int, Fault]]:
        """Play the events from `start` up to `stop`, and yield the position and Fault of each illegal one.

        At each yield, `state` is as that event found it. A raise of the wrong size then stands as it was made, and so
        does the fold of a player who had no turn left. Any other fault stops the hand.
        """
        while code := play_events(self._replays, self._script, start, stop):
            position, fault = int(self.replay.position), Fault(code)
            yield position, fault
            kind, player, chips = parts_of(self._events[position])
            total = chips + int(self.state.bet[player]) if kind is Event.RAISE_BY else chips
            if kind is Event.FOLD and self.has_no_turn_left(player):
                self._forfeit(player)
            elif not (fault in FAULTS_OF_SIZE and raise_as_placed(self.state, player, total)):
                self.is_stopped = True
                return
            start = position + 1

    def has_no_turn_left(self, player: int) -> bool:
        """Whether a player in a contested pot is all in, or is the only one in it who is not and has matched them."""
        live, all_in = int(self.state.live), int(self.state.all_in)
        is_alone = live & ~all_in == 1 << player and self.state.phase != Phase.BETTING
        return live.bit_count() > 1 and bool(live >> player & 1) and (bool(all_in >> player & 1) or is_alone)

    def _forfeit(self, player: int) -> None:
        state = self.state
        state.live &= ~(1 << player)
        state.awaiting_cards &= state.live
        if int(state.live).bit_count() == 1:
            # The next street was opened, and is never dealt.
            state.street -= state.phase in (Phase.DEALING, Phase.DRAWING) and state.street > 0
            state.phase = Phase.READY_TO_SETTLE

    def close(self, rake: RecordArray) -> HandTotals | None:
        """Form the hand's pots under a rake schedule, or return None if the play is not over. Call it once a hand."""
        if not close_replay(self._replays, rake, self._totals):
            return None
        totals: list[Any] = self._totals.tolist()
        totals[TOTALS_COUNT] -= self._promotion
        middle = TOTALS_COUNT + self._players
        totals[TOTALS_COUNT:] = totals[TOTALS_COUNT:middle], totals[middle : middle + self._players]
        return HandTotals._make(totals)

    def share(self, deduction: int | list[int], from_each_pot: bool, chip: int) -> list[int]:
        """What each player wins after a deduction from the whole hand, or one from each pot."""
        if isinstance(deduction, list):
            self.state.pot_deductions[: len(deduction)] = deduction
            deduction = PRESET_DEDUCTIONS
        self.mucked_winners = distribute_pots(self._replays, deduction, from_each_pot, chip, self._totals)
        won: list[int] = self._totals.tolist()
        return won[: self._players]

    def pot_amounts(self) -> list[int]:
        """The main pot and each side pot, before any deduction."""
        return list(self._hand["pot_amounts"][: self._hand["pot_count"][0]].tolist())

    def net_pots(self) -> list[int]:
        """The main pot and each side pot, after the latest deduction."""
        return list(map(sub, self.pot_amounts(), self._hand["pot_deductions"].tolist()))

    def shares(self) -> list[PotWinners]:
        """The winners of each pot on each board, as of the latest call to `share`."""
        highs, lows = self._winners
        return [
            PotWinners(pot, board, players_in(highs[board][pot]), players_in(lows[board][pot]))
            for pot in range(self._hand["pot_count"][0])
            for board in range(self.replay.other_boards + 1)
        ]


Outcome = tuple[int, int, int, int, list[int], list[int], list[int], list[int]]
"""A hand's pot, rake, jackpot drop and last street, and what each player puts in, wins, gets back and finishes with."""


class ReplayBatch:
    """Collects recorded hands, and then replays them all in one call of a kernel."""

    def __init__(self) -> None:
        self._hands = 0
        self._numbers: list[int] = []
        self._places: dict[tuple[int, int], int] = {}
        self._rules: list[RecordArray] = []
        self._rakes: list[RecordArray] = []

    def add(self, record: HandRecord, rules: RecordArray, rake: RecordArray, deduction: int) -> None:
        """Add a hand with no promotion, whose pot is to be paid less a `deduction`."""
        place = self._places.setdefault((id(rules), id(rake)), len(self._rules))
        if place == len(self._rules):
            self._rules.append(rules)
            self._rakes.append(rake)
        script = _script_of(record)
        self._numbers += (len(script), place, deduction)
        self._numbers += script
        self._hands += 1

    def settle(self) -> Iterator[Outcome | None]:
        """Each hand's outcome. None unless its play is legal and over, and one player alone wins its only pot."""
        outcomes = np.zeros((self._hands, OUTCOME_HEADER + 4 * MAX_PLAYERS), np.int64)
        rules, rakes = _joined(self._rules), _joined(self._rakes)
        scripts = np.frombuffer(bytearray(struct.Struct(f"{len(self._numbers)}q").pack(*self._numbers)), np.int64)
        settle_plain_hands(new_array(Replay, 1), rules, rakes, scripts, outcomes)
        for row in outcomes[:, : OUTCOME_HEADER + 4 * outcomes[:, 0].max()].tolist():
            put_in, won, paid, finishing = _BY_PLAYER[row[0]]
            yield (row[1], row[2], row[3], row[4], row[put_in], row[won], row[paid], row[finishing]) if row[0] else None


def _joined(records: list[RecordArray]) -> NDArray[Any]:
    # NumPy's own concatenation compares the records' types field by field, which takes far longer.
    return np.frombuffer(bytearray().join(each.tobytes() for each in records), records[0].dtype)
