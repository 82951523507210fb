"""Deals real cards to a table and plays them, and counts the outcomes for the engine."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from housesim.banked import kernel
from housesim.banked.cap import winnings_under_cap
from housesim.banked.conditions import PLAYER, DrawnHand
from housesim.banked.given_hand import SettledHand, settled_hands
from housesim.banked.meters import ChunkMeters, MeterReadings
from housesim.banked.settlement import Outcome, SettlementContext, situation_of
from housesim.banked.shoes.rounds import HandRows, Rounds
from housesim.banked.shoes.table import ShoeTable
from housesim.banked.solvers.solver import DealtCards
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Adjustment, PayoutAdjustments, exact_sum
from housesim.cards.dealing import CARDS_PER_STREAM, deal, deal_side_by_side
from housesim.cards.deck import NOT_DRAWN
from housesim.cards.sets import Numbers
from housesim.core.stream_lanes import LANES, open_lanes
from housesim.core.streams import CHANCE_BITS, Chances, Purpose, open_streams
from housesim.engine.chunks import CHUNK_HANDS, Tally, add_tallies

_NO_CARD_SETS = np.zeros(0, np.int64)


@dataclass(frozen=True)
class DealtHands:
    """A batch of deals: `cards[row, deal]`, and `outcomes[seat, deal]` as indexes into the table's `outcomes`.

    A row is a position in the shuffled deck.
    """

    cards: Numbers
    outcomes: Numbers
    adjustments: Mapping[Adjustment, PayoutAdjustments] = field(default_factory=dict)
    counters: Tally = field(default_factory=dict)
    meter: MeterReadings | None = None
    rounds: Rounds | None = None
    """In a shoe game, what was dealt. It has no `cards`."""

    def settled_from_cards(self, table: HouseTable, seat: int, hand: int) -> SettledHand:
        """One seat's hand in one deal, settled as `housesim settle` would and without the lookup tables."""
        if self.rounds and isinstance(table, ShoeTable):
            return self._settled_round(table, self.rounds.hands, seat, hand)
        groups: dict[str, tuple[int, ...]] = {}
        for (group, _), row in table.card_rows(seat).items():
            groups[group] = (*groups.get(group, ()), int(self.cards[row, hand]))
        bets, path = table.seat_bets[seat], table.outcomes[self.outcomes[seat, hand]].path
        outcome = Outcome(situation_of(table.rules, groups, bets), path)
        return SettledHand(groups, path.action, outcome.settled(table.rules, bets, self._context(table, seat, hand)))

    def _settled_round(self, table: ShoeTable, rows: HandRows, seat: int, hand: int) -> SettledHand:
        own = (row for row in range(*np.searchsorted(rows.round, [hand, hand + 1])) if rows.seat[row] == seat)
        hands, shared = [], {}
        for row in own:
            shared = {
                group: tuple(int(x) for x in cards[:, row] if x != NOT_DRAWN) for group, cards in rows.cards.items()
            }
            hands.append(
                DrawnHand(shared[PLAYER], table.kinds_of_hand[rows.kind[row]].action if table.kinds_of_hand else "")
            )
        stakes = table.outcomes[self.outcomes[seat, hand]].with_half_bets(table.rules, table.seat_bets[seat])
        return settled_hands(table.rules, shared, hands, stakes, self._context(table, seat, hand))

    def adjustment(self, kind: Adjustment, seat: int, hand: int) -> Numbers | int:
        """What is added to each spot's winnings for one seat in one deal."""
        if not (each := self.adjustments.get(kind)):
            return 0
        return np.asarray(each.winnings[each.hands == hand, seat].sum(axis=0))

    def _context(self, table: HouseTable, seat: int, hand: int) -> SettlementContext:
        """What the other seats and the earlier deals mean for one seat in one deal."""
        outcomes, cap_share = self.outcomes[:, hand].tolist(), None
        if withheld := int(np.sum(self.adjustment(Adjustment.WITHHELD, seat, hand))):
            cap_share = winnings_under_cap(table.settlements[seat][outcomes[seat]]) + withheld
        if not (self.meter and table.progressive):
            return SettlementContext(cap_share)
        envied = (table.progressive.envied(other, outcomes[other]) for other in table.seats if other != seat)
        return SettlementContext(cap_share, self.meter.won_at.get((hand, seat)), tuple(filter(None, envied)))


class SimulatedTable:
    """A house table as the engine plays it, with the arrays that all its dealers share."""

    # A run's length is in hands here, and not in events such as tournaments.
    counts_events = False
    chunk_size = step_size = CHUNK_HANDS

    def __init__(self, table: HouseTable) -> None:
        self.table = table
        self.rows = [] if isinstance(table, ShoeTable) else [table.card_rows(seat) for seat in table.seats]
        self.fast_play = table.fast_play
        self.fold_threshold = [
            int(table.strategy(seat).mistaken_folds * 2**CHANCE_BITS) for seat in range(len(self.rows))
        ]
        # Sharing out a cap takes a few kilobytes for each deal that is over it, on every thread.
        self.hands_at_once = 1 << 13 if table.is_cap_simulated else 1 << 16 if self.fast_play else 1 << 14
        self.card_streams = -(-(max(self.rows[-1].values()) + 1) // CARDS_PER_STREAM) if self.rows else 0
        # Mistakes, a shared cap and a meter each follow one chunk's hands in order.
        is_only_counted = not (any(self.fold_threshold) or table.is_cap_simulated or table.progressive)
        self.chunks_at_once = LANES if self.fast_play and is_only_counted else 1

    def open_chunk(self, seed: int, chunk: int) -> "ChunkDealer":
        """The dealer of one chunk of a run. Each chunk has its own random streams, so their order is free."""
        return ChunkDealer(self, seed, chunk)

    def open_chunks(self, seed: int, chunks: Sequence[int]) -> "SideBySideDealer":
        """The dealer of `chunks_at_once` chunks."""
        return SideBySideDealer(self, seed, chunks)

    @cached_property
    def _key_hash_table(self) -> Numbers:
        keys = self.table.solver.all_keys
        slots = np.full(1 << (8 * len(keys)).bit_length(), kernel.NOT_DEALT, np.int32)
        kernel.index_keys(keys, _NO_CARD_SETS, 0, slots, keys.copy(), 0)
        return slots

    def play(self, cards: Numbers, glimpses: Chances | None = None) -> Numbers:
        """Play `cards[row, deal]` by each seat's strategy. Returns `outcomes[seat, deal]`, before any mistaken fold.

        `glimpses` decide in which deals a dealer's card is seen, for the seats that see it only sometimes.
        """
        if self.fast_play:
            return self.fast_play(cards)
        table, solver = self.table, self.table.solver
        outcomes = np.empty((len(table.seats), cards.shape[1]), np.uint16)
        dealers = solver.dealer_strengths_in(DealtCards(cards, self.rows[0]))
        is_partial = glimpses and any(table.strategy(seat).when_unseen for seat in table.seats)
        drawn = glimpses.draw(cards.shape[1]) if glimpses and is_partial else 0
        for seat, rows in enumerate(self.rows):
            strategy, dealt = table.strategy(seat), DealtCards(cards, rows)
            keys, paths = solver.play(strategy, dealt, dealers)
            if strategy.when_unseen:
                is_seen = drawn < int(strategy.card_seen * 2**CHANCE_BITS)
                paths = np.where(is_seen, paths, solver.play(strategy.when_unseen, dealt, dealers)[1])
            situations, count = kernel.index_keys(
                keys, _NO_CARD_SETS, 0, self._key_hash_table, solver.all_keys, len(solver.all_keys)
            )
            if count < 0:
                raise AssertionError("a hand was dealt that the exact count holds to be impossible")
            kernel.find_outcomes(situations, paths, table.outcome_by_path, outcomes[seat])
        return outcomes


class ChunkDealer:
    """Deals one chunk of a run, from a freshly shuffled deck or shoe and with the meter at its reset amount."""

    def __init__(self, simulated: SimulatedTable, seed: int, chunk: int) -> None:
        self._simulated, self._table = simulated, simulated.table
        table = simulated.table
        self._shoe = table.open_shoe(seed, chunk, table.seats) if isinstance(table, ShoeTable) else None
        self._card_streams = open_streams(seed, chunk, Purpose.CARDS, simulated.card_streams)
        self._choice_streams = open_streams(seed, chunk, Purpose.CHOICES, len(self._table.seats))
        self._meters = ChunkMeters(table.progressive, seed, chunk) if table.progressive else None
        self._glimpses = Chances(seed, chunk, Purpose.CARD_SEEN)

    def deal(self, hands: int) -> DealtHands:
        """Deal and play the next `hands` hands."""
        table, simulated = self._table, self._simulated
        cards = np.empty((len(self._card_streams) * CARDS_PER_STREAM, hands), np.uint8)
        if self._shoe:
            rounds, outcomes = self._shoe(hands)
            dealt = DealtHands(cards, outcomes, rounds=rounds)
        else:
            deal(self._card_streams, cards)
            dealt = DealtHands(cards, simulated.play(cards, self._glimpses))
        for seat, threshold in enumerate(simulated.fold_threshold):
            if threshold:
                kernel.fold_by_mistake(
                    self._choice_streams[seat], np.uint64(threshold), table.outcome_if_folded, dealt.outcomes[seat]
                )
        if table.shared_cap:
            withheld, counters = table.shared_cap.apply(dealt.outcomes)
            dealt = replace(dealt, adjustments={Adjustment.WITHHELD: withheld}, counters=counters)
        if self._meters:
            prizes, meter, counters = self._meters.apply(dealt.outcomes)
            adjustments = {**dealt.adjustments, **prizes}
            dealt = replace(dealt, adjustments=adjustments, counters={**dealt.counters, **counters}, meter=meter)
        return dealt

    def deal_in_blocks(self, hands: int) -> Iterator[DealtHands]:
        """The next `hands` hands, a few at a time so that memory stays flat."""
        size = self._simulated.hands_at_once
        for start in range(0, hands, size):
            yield self.deal(min(size, hands - start))

    def play(self, hands: int) -> Tally:
        """Deal the next `hands` hands, and count each seat's outcomes and the adjustments to its payouts."""
        return tally_of(self._table, self.deal_in_blocks(hands))

    def skip(self, hands: int) -> None:
        """Move past the next `hands` hands, keeping the meter up to date."""
        self.play(hands)


class SideBySideDealer:
    """Deals several chunks at once, each in a lane of its own, and counts what a ChunkDealer would count for each."""

    def __init__(self, simulated: SimulatedTable, seed: int, chunks: Sequence[int]) -> None:
        self._simulated, self._lanes = simulated, len(chunks)
        self._card_streams = open_lanes(seed, chunks, Purpose.CARDS, simulated.card_streams)

    def play(self, hands: int) -> list[Tally]:
        """Deal the next `hands` hands of every chunk, and count each chunk's outcomes."""
        simulated, table, lanes = self._simulated, self._simulated.table, self._lanes
        counts = np.zeros((lanes, len(table.seats), len(table.outcomes)), np.int64)
        size = simulated.hands_at_once // lanes
        for start in range(0, hands, size):
            cards = np.empty((simulated.card_streams * CARDS_PER_STREAM, min(size, hands - start) * lanes), np.uint8)
            deal_side_by_side(self._card_streams, cards)
            kernel.count_outcomes_by_lane(simulated.play(cards).reshape(len(table.seats), -1, lanes), counts)
        return [{"outcomes": each} for each in counts]


def tally_of(table: HouseTable, blocks: Iterable[DealtHands]) -> Tally:
    """Count some dealt hands: `outcomes[seat, outcome]`, each adjustment by `[seat, spot]`, and the counters."""
    counts, more = np.zeros((len(table.seats), len(table.outcomes)), np.int64), dict[str, Numbers]()
    for dealt in blocks:
        kernel.count_outcomes(dealt.outcomes, counts)
        sums: Tally = {kind: exact_sum(each.winnings) for kind, each in dealt.adjustments.items()}
        more = add_tallies(more, sums | dealt.counters)
    return {"outcomes": counts, **more}
