"""Counts dealt hands twice: by outcome for the ledger, and as chips changing hands, to hold the ledger against."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.banked.changes import Change, exact_sum
from housesim.banked.table import AnyTable, Dealer
from housesim.banked.wagers import Line, Spot, net_of
from housesim.core.jit import jit
from housesim.engine.chunks import CHUNK_HANDS, Tally, add_tallies

Counters = NDArray[np.int64]

# As many running totals as stay in the processor's registers. More piles take another pass over the hands.
_PILES_PER_PASS = 7
_SEAT_PILES = ("staked", "stake_returned", "winnings")


class ChipTable:
    """A house table as the engine plays it.

    Each seat has piles of chips: its stakes, stakes returned and winnings, and the tray's takings on each spot.
    """

    counts_events = False
    chunk_size = stretch = CHUNK_HANDS

    def __init__(self, table: AnyTable) -> None:
        self._table = table
        moves = np.array([[_moves(lines, table.spots) for lines in seat] for seat in table.settlements], np.int64)
        seats, outcomes, piles = moves.shape
        padded = np.pad(moves, ((0, 0), (0, 0), (0, -piles % _PILES_PER_PASS)))
        self._moves = padded.reshape(seats, outcomes, -1, _PILES_PER_PASS).swapaxes(1, 2).copy()

    def open_sitting(self, seed: int, chunk: int) -> "_Sitting":
        return _Sitting(self._table, self._table.open_dealer(seed, chunk), self._moves)


def _moves(lines: Sequence[Line], spots: Sequence[Spot]) -> list[int]:
    takings = (-net_of([line for line in lines if line.spot == spot]) for spot in spots)
    return [*(sum(getattr(line, pile) for line in lines) for pile in _SEAT_PILES), *takings]


class _Sitting:
    def __init__(self, table: AnyTable, dealer: Dealer, moves: Counters) -> None:
        self._table = table
        self._dealer = dealer
        self._moves = moves
        # A kernel's sums wrap silently, so they are banked in Python integers before they can.
        self._hands_that_fit = (2**63 - 1) // (len(moves) * int(np.abs(moves).max()))

    def play(self, hands: int) -> Tally:
        tally: Tally = {}
        for start in range(0, hands, self._hands_that_fit):
            tally = add_tallies(tally, self._count(min(self._hands_that_fit, hands - start)))
        return tally

    def skip(self, hands: int) -> None:
        self.play(hands)

    def _count(self, hands: int) -> Tally:
        seats, passes, outcomes, _ = self._moves.shape
        times = np.zeros((seats, passes, outcomes), np.int64)
        piles = np.zeros((seats, passes, _PILES_PER_PASS), np.int64)
        more: Tally = {}
        for dealt in self._table.deal_in_blocks(self._dealer, hands):
            _count_hands(dealt.outcomes, self._moves, times, piles)
            sums: Tally = {change: exact_sum(each.winnings) for change, each in dealt.changes.items()}
            more = add_tallies(more, sums | dealt.counters)
        by_pile = piles.reshape(seats, -1).T
        tray = by_pile[len(_SEAT_PILES) :][: len(self._table.spots)].sum(axis=1)
        tally = {"outcomes": times[:, 0], **dict(zip(_SEAT_PILES, by_pile, strict=False)), "tray": tray}
        for chips in (more[change] for change in Change if change in more):
            tally |= {"winnings": tally["winnings"] + chips.sum(axis=1), "tray": tally["tray"] - chips.sum(axis=0)}
        return tally | more


@jit
def _count_hands(outcomes: NDArray[Any], moves: Counters, times: Counters, piles: Counters) -> None:
    for seat in range(len(outcomes)):
        for each in range(moves.shape[1]):
            _one_pass(outcomes[seat], moves[seat, each], times[seat, each], piles[seat, each])


@jit
def _one_pass(outcomes: NDArray[Any], moves: Counters, times: Counters, piles: Counters) -> None:
    a, b, c, d, e, f, g = piles
    for hand in range(len(outcomes)):
        outcome = outcomes[hand]
        times[outcome] += 1
        a, b, c = a + moves[outcome, 0], b + moves[outcome, 1], c + moves[outcome, 2]
        d, e, f, g = d + moves[outcome, 3], e + moves[outcome, 4], f + moves[outcome, 5], g + moves[outcome, 6]
    piles[0], piles[1], piles[2], piles[3], piles[4], piles[5], piles[6] = a, b, c, d, e, f, g
