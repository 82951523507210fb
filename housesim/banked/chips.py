"""Counts dealt hands twice: by outcome for the ledger, and as chips changing hands, to hold the ledger against."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.banked.table import AnyTable, Dealer, Line, Spot
from housesim.core.jit import jit
from housesim.engine.chunks import Tally, add_tallies

Counters = NDArray[np.int64]

_HANDS_AT_ONCE = 1 << 15


class Moves(NamedTuple):
    """The chips that each outcome moves: `[seat, outcome]`, and `[seat, spot, outcome]` for the tray."""

    staked: Counters
    paid: Counters
    into_tray: Counters


class Counts(NamedTuple):
    outcomes: Counters
    staked: Counters
    stacks: Counters
    tray: Counters


class ChipTable:
    """A house table as the engine plays it."""

    def __init__(self, table: AnyTable) -> None:
        self._table = table
        self._moves = Moves(
            np.array([[sum(line.staked for line in lines) for lines in seat] for seat in table.settlements], np.int64),
            np.array([[sum(line.paid for line in lines) for lines in seat] for seat in table.settlements], np.int64),
            np.array(
                [[[_taken(lines, spot) for lines in seat] for spot in table.spots] for seat in table.settlements],
                np.int64,
            ),
        )

    def open_sitting(self, seed: int, chunk: int) -> "_Sitting":
        return _Sitting(self._table.open_dealer(seed, chunk), self._moves)


class _Sitting:
    def __init__(self, dealer: Dealer, moves: Moves) -> None:
        self._dealer = dealer
        self._moves = moves
        # A kernel's sums wrap silently, so they are banked in Python integers before they can.
        largest_move = len(moves.paid) * int(max(moves.paid.max(), moves.staked.max()))
        self._hands_that_fit = (2**63 - 1) // largest_move

    def play(self, hands: int) -> Tally:
        tally: Tally = {}
        for start in range(0, hands, self._hands_that_fit):
            tally = add_tallies(tally, self._count(min(self._hands_that_fit, hands - start))._asdict())
        return tally

    def _count(self, hands: int) -> Counts:
        seats, spots, outcomes = self._moves.into_tray.shape
        counts = Counts(*(np.zeros(shape, np.int64) for shape in ((seats, outcomes), seats, seats, spots)))
        for start in range(0, hands, _HANDS_AT_ONCE):
            _count_hands(self._dealer.deal(min(_HANDS_AT_ONCE, hands - start)).outcomes, self._moves, counts)
        return counts


def _taken(lines: Sequence[Line], spot: Spot) -> int:
    return -sum(line.net for line in lines if line.spot == spot)


@jit
def _count_hands(outcomes: NDArray[np.uint8], moves: Moves, counts: Counts) -> None:
    for seat in range(len(outcomes)):
        tally, stake_of, pay_of = counts.outcomes[seat], moves.staked[seat], moves.paid[seat]
        staked = paid = 0
        for hand in range(outcomes.shape[1]):
            outcome = outcomes[seat, hand]
            tally[outcome] += 1
            staked += stake_of[outcome]
            paid += pay_of[outcome]
        counts.staked[seat] += staked
        counts.stacks[seat] += paid - staked
        for spot in range(len(counts.tray)):
            counts.tray[spot] += _sum_over(outcomes[seat], moves.into_tray[seat, spot])


@jit
def _sum_over(outcomes: NDArray[np.uint8], chips_of: Counters) -> int:
    chips = 0
    for hand in range(len(outcomes)):
        chips += chips_of[outcomes[hand]]
    return chips
