"""What each row of a larger game's log could expect, found by dealing its hidden cards again.

No decision can depend on the cards that were still hidden at the last one. So in honest play, by any strategy,
the cards that really came are as likely as any of the redeals to be the best of them for the player, or the worst. The
mean and the spread over the real deal and its redeals therefore give a true test, and need no solver's strategy.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

from housesim.auditing.arrays import Numbers, Reals, changes, distinct, run_numbers
from housesim.auditing.logs.settled_rows import SettledRows
from housesim.auditing.logs.settler import RowSettler
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.logs.versions import RuleVersions
from housesim.auditing.statistics.row_expectations import RowExpectations, shared_variances
from housesim.auditing.statistics.wager_nets import Plays, WagerNets
from housesim.banked.conditions import EXTRA, PLAYER, Position, cards_of
from housesim.banked.definition import Definition
from housesim.banked.settlement import Situation
from housesim.banked.solvers.choosing import solver_for
from housesim.banked.solvers.line_classes import Numbering
from housesim.banked.solvers.solver import DealtCards
from housesim.banked.strategy import NO_DECISIONS
from housesim.cards.deck import DECK_SIZE, SUITS
from housesim.cards.packed import card_counts, card_masks, unpack_all
from housesim.core.jit import jit
from housesim.core.streams import Purpose, Stream, load_state, next_below, open_streams, save_state

REDEALS = 15

_ROWS_AT_ONCE = 1 << 14
_SORTED_P_VALUE = 1e-6
# No run reaches these chunks, so the redeals of a simulated log never repeat its own cards.
_FIRST_CHUNK = 2**41


def hidden_cards(definition: Definition) -> list[Position]:
    """The shared cards that no player has seen at the game's last decision."""
    seen = definition.decisions[-1].sees if definition.decisions else ()
    shared = ((group, index) for group, size in definition.cards.items() for index in range(size) if group != PLAYER)
    return [position for position in shared if position not in seen]


def why_no_redeals(state: LogAuditState, rows: Numbers) -> str | None:
    """Why the hidden cards of these rows cannot be dealt again, if they cannot."""
    if not (hidden := hidden_cards(state.definition)):
        return "the test does not apply to a game in which no shared card is hidden at the last decision"
    for group in dict(hidden):
        size, packed = state.groups[group], state.cards(group)[rows]
        if sum(each == group for each, _ in hidden) < size:
            ranks = unpack_all(packed[changes(packed) & (card_counts(packed) == size)], size) // len(SUITS)
            higher, lower = np.count_nonzero(ranks[0] > ranks[-1]), np.count_nonzero(ranks[0] < ranks[-1])
            if higher + lower and bdtr(min(higher, lower), higher + lower, 0.5) < _SORTED_P_VALUE:
                return f"{cards_of(group)} seem to be written by rank, so which of them were hidden is not known"
    return None


def expectations_by_redeals(
    state: LogAuditState, versions: RuleVersions, checked: SettledRows, is_possible: bool
) -> RowExpectations:
    """The house's expected win and its variance for each checked row but the voids, given the cards that were seen.

    A row that lacks some of its cards was settled without them, and is expected to give what it gave. So is every row,
    unless a redeal `is_possible`.
    """
    cases = checked.only(checked.values(lambda case: not case.payment.is_void))
    plays, size = Plays(state, versions, cases), len(cases.rows)
    expected = cases.values(lambda case: case.payment.staked - case.due, np.float64)
    variance, shared, own_shared, third = (np.zeros(size, np.float32) for _ in range(4))
    is_whole = ~state.is_impossible[cases.rows] & is_possible
    for group, count in state.definition.cards.items():
        is_whole &= card_counts(state.cards(group)[cases.rows]) == count
    for version, settler in enumerate(versions.settlers):
        redealer = _Redealer(state, settler, plays)
        places = np.flatnonzero(is_whole & (versions.of_row[cases.rows] == version))
        for number, (block, deal) in enumerate(_blocks(state, cases.rows[places])):
            at, rows = places[block], cases.rows[places[block]]
            nets = redealer.nets(rows, deal, plays.of_row[at], _FIRST_CHUNK + number)
            luck = nets - nets.mean(axis=1, keepdims=True)
            expected[at] += luck[:, 0]
            variance[at], third[at] = (luck * luck).mean(axis=1), -(luck * luck * luck).mean(axis=1).clip(-1e38, 1e38)
            shared[at], own_shared[at] = shared_variances(
                changes(deal), state.rows.player[rows], partial(_covariances, luck)
            )
    return RowExpectations(
        cases, (), expected, variance, shared, own_shared, third.__getitem__, np.zeros(size, np.int8)
    )


def _blocks(state: LogAuditState, rows: Numbers) -> Iterator[tuple[slice, Numbers]]:
    """Runs of whole deals among some rows, with each row's deal numbered from 0. Shared cards tell deals apart."""
    if len(rows):
        groups = (group for group in state.shared_groups if group != EXTRA)
        is_first = changes(state.rows.table[rows], *(state.comparable_cards(group, rows) for group in groups))
        starts = np.flatnonzero(is_first)
        for start, stop in pairwise([*starts[changes(starts // _ROWS_AT_ONCE)].tolist(), len(rows)]):
            yield slice(start, stop), run_numbers(is_first[start:stop])


def _covariances(luck: Reals, one: Numbers, other: Numbers) -> Reals:
    return np.asarray(np.einsum("ij,ij->i", luck[one], luck[other]) / luck.shape[1])


@dataclass
class _Redealer:
    """Deals the hidden cards of some rows again, and settles each redeal with the row's own bets and action."""

    state: LogAuditState
    settler: RowSettler
    plays: Plays

    def __post_init__(self) -> None:
        rules = self.settler.rules
        # A bet on extra cards is left out of the test, as are the cap, the envy prizes and the meter's rise.
        placed = (bet for bet in rules.side_bets if bet.name in self.plays.placed)
        counted = (bet for bet in placed if bet.is_offered and not bet.extra_cards)
        self._solver, self._keys = solver_for(rules, {bet.name for bet in counted}), Numbering()
        self._situations: list[Situation] = []

    def nets(self, rows: Numbers, deal: Numbers, play_of_row: Numbers, chunk: int) -> Reals:
        """`[row, deal]`: the player's net on the real cards, and then on each of the redeals."""
        state, hidden = self.state, hidden_cards(self.state.definition)
        real = {
            (group, index): cards
            for group, size in state.definition.cards.items()
            for index, cards in enumerate(unpack_all(state.cards(group)[rows], size))
        }
        starts = np.flatnonzero(changes(deal))
        held = np.bitwise_or.reduceat(card_masks(state.rows.player_cards[rows]), starts).astype(np.int64)
        for position in (each for each in real if each[0] != PLAYER and each not in hidden):
            held |= np.int64(1) << real[position][starts]
        drawn = np.empty((len(hidden), len(starts), REDEALS), np.uint8)
        _draw(open_streams(0, chunk, Purpose.CARDS, 1)[0], held, drawn)
        cards = np.repeat(np.array(list(real.values()))[:, :, None], REDEALS + 1, axis=2)
        for position, redealt in zip(hidden, drawn, strict=True):
            cards[list(real).index(position), :, 1:] = redealt[deal]
        dealt = DealtCards(cards.reshape(len(real), -1), {position: row for row, position in enumerate(real)})
        keys, _ = self._solver.play(NO_DECISIONS, dealt, self._solver.dealer_strengths_in(dealt))
        return self._settled(play_of_row, self._keys.numbers(keys).reshape(len(rows), -1))

    def _settled(self, play_of_row: Numbers, situations: Numbers) -> Reals:
        """The net of each row's play in each of its `situations[row]`."""
        rules, counted = self.settler.rules, self._solver.keys.bets
        self._situations += (
            self._solver.situation(rules, int(key)) for key in self._keys.values[len(self._situations) :]
        )
        staked = [wager for wager in rules.definition.wagers if wager.spots[0].name in counted]
        wagers, (met, play) = WagerNets(self.settler, self._situations, staked), distinct(play_of_row)
        nets = np.zeros((len(met), len(wagers.is_in)))
        for alike in self.plays.alike(met):
            nets[np.searchsorted(met, alike.codes)] = wagers.nets(alike.bets, alike.decision, len(alike.codes))
        return sum((nets[play[:, None], each[situations]] for each in wagers.outcomes), np.zeros(situations.shape))


@jit
def _draw(stream: Stream, held: NDArray[np.int64], cards: NDArray[np.uint8]) -> None:
    """Fill `cards[position, deal, redeal]` with cards that differ, and that have no bit in `held[deal]`."""
    state = load_state(stream)
    for deal in range(len(held)):
        for redeal in range(cards.shape[2]):
            taken, position = held[deal], 0
            while position < len(cards):
                card, state = next_below(state, DECK_SIZE)
                cards[position, deal, redeal] = card
                position += 1 - (taken >> card & 1)
                taken |= 1 << card
    save_state(stream, state)
