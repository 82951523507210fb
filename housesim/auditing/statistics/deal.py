"""Tests of one table's deal: how often each card and hand comes, where, and in what order."""

import math
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, bdtrc, chdtrc, ndtr

from housesim.auditing.arrays import (
    Numbers,
    Reals,
    at_rows,
    by_block,
    changes,
    counts_of,
    reduce_runs,
    rows_by_key,
    rows_where,
)
from housesim.auditing.logs.settler import RowSettler
from housesim.auditing.logs.state import LogAuditState, RowStatus
from housesim.auditing.statistics.significance import TestResult, is_fair_sample, upper_tail
from housesim.banked.conditions import BOARD, DEALER, PLAYER
from housesim.cards.deck import CARD_NAMES, DECK_SIZE
from housesim.cards.packed import NO_CARDS, card_counts, card_masks, in_order, pack, unpack_all
from housesim.cards.rankings import Ranking
from housesim.cards.sets import all_combinations, as_sets
from housesim.cards.strengths import category_indexes, rank_index, rank_number, strength_of, strength_tables
from housesim.records.sheets.coded import blocks, take

MIN_DEALS = 100

_LOWER_CARDS = 4
_FOUR_CARDS = pack([0] * 4)
"""The lowest number that four packed cards make."""
_MIN_HANDS_AT_A_POSITION = 200
_MAX_STRETCHES = 10_000
_MAX_CARDS_IN_A_STRETCH = 200

_Result = tuple[str, float, str]
"""A test's name, chance and evidence."""


def deal_tests(
    state: LogAuditState, settler: RowSettler, untested: dict[str, list[str | None]]
) -> Iterator[TestResult]:
    """Test the randomness of each table's cards. A table that is not tested goes in `untested`, under the reason."""
    columns = state.rows
    is_dealt = (state.status != RowStatus.DUPLICATE) & ~state.is_impossible
    is_dealt &= ~state.flags(lambda payment: payment.is_void or payment.is_correction)
    is_shown = is_dealt & (columns.player_cards != NO_CARDS) & (state.status == RowStatus.CHECKED)
    has_id = state.has_id
    # The rows are in order of table.
    for start, stop in pairwise([*np.flatnonzero(changes(columns.table)).tolist(), len(columns)]):
        if not (dealt := np.count_nonzero(is_dealt[start:stop])):
            continue
        shown, name = rows_where(is_shown[start:stop]), state.log.tables.written[columns.table[start]]
        shown += start
        if not len(shown) or np.count_nonzero(changes(at_rows(state.deal, shown))) < MIN_DEALS:
            untested.setdefault(f"fewer than {MIN_DEALS} deals were checked", []).append(name)
        elif not is_fair_sample(len(shown), dealt - len(shown)):
            untested.setdefault("too many hands could not be checked, or lack their cards", []).append(name)
        else:
            has_ids = bool(at_rows(has_id, shown).all())
            results = (
                _of_a_shoe(state, shown)
                if state.definition.drawing
                else _Deals(state, settler, shown, has_ids).results()
            )
            for test, chance, evidence in results:
                yield TestResult(test, "table" if name else "", name, min(float(chance), 1), evidence)


def _of_a_shoe(state: LogAuditState, rows: Numbers) -> Iterator[_Result]:
    """Test the cards that come before any draw. A shoe evens their counts out, which only makes the tests cautious."""
    drawing, counts = state.definition.drawing, np.zeros(DECK_SIZE, np.int64)
    assert drawing is not None
    firsts = rows[changes(*(state.cards(group)[rows] for group in drawing.shared_groups))]
    for group, size in drawing.cards_before_play.items():
        own = firsts if group in drawing.shared_groups else rows[state.split_place[rows] == 0]
        cards = unpack_all(state.cards(group)[own], size)
        counts += np.bincount(cards[cards < DECK_SIZE], minlength=DECK_SIZE)
    statistic = float(((counts - counts.mean()) ** 2).sum() / counts.mean())
    evidence = f"the 52 cards' counts give a chi-square of {statistic:,.1f}, where up to about 51 is usual"
    yield "Card frequencies", chdtrc(DECK_SIZE - 1, statistic), evidence
    card = int(np.argmin(chances := _binomial_tails(counts, int(counts.sum()), 1 / DECK_SIZE)))
    evidence = (
        f"{CARD_NAMES[card]} was among the first cards {counts[card]:,} times, where {counts.mean():,.0f} were expected"
    )
    yield "The rarest or commonest card", chances[card] * DECK_SIZE, evidence


class _Counts(NamedTuple):
    """How many hands there are, and how often each card and each category came in them."""

    hands: int
    cards: Numbers
    categories: Numbers


class _Deals:
    """The cards dealt at one table, and the tests of their randomness."""

    def __init__(self, state: LogAuditState, settler: RowSettler, rows: Numbers, has_ids: bool) -> None:
        self._state, self._settler = state, settler
        self._is_first = changes(at_rows(state.deal, rows))
        self._first_rows = rows if self._is_first.all() else rows[self._is_first]
        self._own, self._seats = at_rows(state.rows.player_cards, rows), at_rows(state.rows.seat, rows)
        # Without ids a deal's rows cannot be told from the next deal's, and the dealer's cards would count again.
        self._has_ids = has_ids
        shared = {
            group: at_rows(state.cards(group), self._first_rows) for group in (DEALER, BOARD) if group in state.groups
        }
        # Cards that are shown only when somebody plays are no fair sample.
        self._shared = {
            group: cards
            for group, cards in shared.items()
            if self._has_ids and (card_counts(cards) == state.groups[group]).all()
        }
        self._counts = {
            group: self._counted(group, cards) for group, cards in {PLAYER: self._own, **self._shared}.items()
        }
        self._leader = next(iter(self._shared), PLAYER)

    def _counted(self, group: str, cards: Numbers) -> _Counts:
        ranking, (hands, times) = self._settler.definition.ranking, _tally(cards)
        categories = np.zeros(len(ranking.categories), np.intp)
        np.add.at(categories, category_indexes(ranking)[self._settler.strengths(group, hands)], times)
        return _Counts(len(cards), _card_counts(hands, times), categories)

    @cached_property
    def _masks(self) -> Numbers:
        """For each deal, a bit for each of its cards."""
        masks = reduce_runs(np.bitwise_or, self._own, rows_where(self._is_first), card_masks)
        for cards in self._shared.values():
            for block in blocks(len(masks)):
                masks[block] |= card_masks(cards[block])
        return masks

    @cached_property
    def _sizes(self) -> Numbers:
        return np.asarray(np.bitwise_count(self._masks))

    def results(self) -> Iterator[_Result]:
        # These come before the masks are made, so that memory never holds the arrays of both.
        positions, categories = list(self._positions()), self._categories()
        sequence = list(self._sequence()) if self._has_ids else []
        yield from (*self._card_frequencies(), *positions, categories)
        if self._has_ids:
            yield from (self._longest_absence(), *sequence, self._overlap())

    def _card_frequencies(self) -> Iterator[_Result]:
        counts = np.sum([each.cards for each in self._counts.values()], axis=0)
        deals = counts_of(self._sizes)
        shares = np.arange(len(deals)) / DECK_SIZE
        expected, statistic = deals @ shares, _chi_square(counts, float(deals @ (shares * (1 - shares))))
        evidence = f"the 52 cards' counts give a chi-square of {statistic:,.1f}, where about 51 is usual"
        yield "Card frequencies", chdtrc(DECK_SIZE - 1, statistic), evidence
        chances = _binomial_tails(counts, len(self._sizes), expected / len(self._sizes))
        card = int(np.argmin(chances))
        evidence = f"{CARD_NAMES[card]} was dealt {counts[card]:,} times, where {expected:,.0f} were expected"
        yield "The rarest or commonest card", chances[card] * DECK_SIZE, evidence

    def _positions(self) -> Iterator[_Result]:
        held = {f"the {group}": self._counts[group][:2] for group in self._shared}
        for seat, rows in rows_by_key(self._seats):
            if seat:
                held[f"seat {seat - 1}"] = len(rows), _card_counts(*_tally(at_rows(self._own, rows)))
        statistics = {
            name: _chi_square(counts, counts.mean() * (1 - counts.mean() / hands))
            for name, (hands, counts) in held.items()
            if hands >= _MIN_HANDS_AT_A_POSITION
        }
        if statistics:
            name = max(statistics, key=statistics.__getitem__)
            evidence = (
                f"the cards dealt to {name} give a chi-square of {statistics[name]:,.1f}, where about 51 is usual"
            )
            yield "Cards by position", chdtrc(DECK_SIZE - 1, statistics[name]) * len(statistics), evidence

    def _categories(self) -> _Result:
        ranking, found = self._settler.definition.ranking, []
        names, places = [category.label for category in ranking.categories], category_indexes(ranking)
        for group, (dealt, _, counts) in self._counts.items():
            who, shares = (
                "the players" if group == PLAYER else f"the {group}",
                np.bincount(places, self._chances_by_strength(group), len(names)),
            )
            for name, count, share, chance in zip(
                names, counts, shares, _binomial_tails(counts, dealt, shares), strict=True
            ):
                evidence = f"{name.lower()} came {count:,} times to {who}, where {dealt * share:,.1f} were expected"
                found += [(chance, evidence)] if share else []
        chance, evidence = min(found)
        return "Hand categories", chance * len(found), evidence

    def _chances_by_strength(self, group: str) -> Reals:
        return _chances_by_strength(self._settler.definition.ranking, self._state.groups[group])

    def _longest_absence(self) -> _Result:
        """Finds a card that was out of the deck for only part of the log. A long log is taken in short stretches."""
        length = min(len(self._masks) // _MAX_STRETCHES, int(_MAX_CARDS_IN_A_STRETCH / self._sizes.mean())) + 1
        starts = np.arange(0, len(self._masks), length)
        seen = np.bitwise_or.reduceat(self._masks, starts)
        unlikeliness = -np.log1p(-np.arange(DECK_SIZE) / DECK_SIZE)
        running = np.concatenate([[0], reduce_runs(np.add, self._sizes, starts, unlikeliness.take).cumsum()])
        absences = []
        for card in range(DECK_SIZE):
            ends = np.append(np.flatnonzero(seen & np.uint64(1 << card) != 0), len(starts))
            beginnings = np.concatenate([[0], ends[:-1] + 1])
            longest = int(np.argmax(running[ends] - running[beginnings]))
            absences.append(
                (running[ends[longest]] - running[beginnings[longest]], card, beginnings[longest], ends[longest])
            )
        size, card, beginning, end = max(absences)
        first, stop = np.append(starts, len(self._masks))[[beginning, end]]
        hands = self._state.log.hand_ids(
            self._first_rows[np.minimum([first, max(stop - 1, first)], len(self._masks) - 1)]
        )
        evidence = f"{CARD_NAMES[card]} was not seen in {stop - first:,} deals, from hand {hands[0]} to hand {hands[1]}"
        # An absence can begin after any card that was seen, or at the start.
        return "Longest absence of a card", (int(self._sizes.sum()) + DECK_SIZE) * math.exp(-size), evidence

    def _sequence(self) -> Iterator[_Result]:
        whose = "the first seat's hands" if self._leader == PLAYER else f"the {self._leader}'s hands"
        chances = self._chances_by_strength(self._leader)
        leading = self._shared[self._leader] if self._shared else self._own[self._is_first]
        centered = take(chances.cumsum() - chances / 2 - 0.5, self._settler.strengths(self._leader, leading))
        count, is_strong = len(centered), centered > 0
        runs = int(np.count_nonzero(changes(is_strong)))
        # Each hand is as likely strong as weak, so each after the first starts a run on the toss of a coin.
        chance = _binomial_tails(np.array([runs - 1]), count - 1, 0.5)[0]
        yield (
            "Runs",
            chance,
            f"{whose} fall in {runs:,} runs of strong and weak, where {(count + 1) / 2:,.0f} were expected",
        )
        correlation = 12 * float(np.einsum("i,i", centered[1:], centered[:-1])) / (count - 1)
        evidence = f"the strength of {whose} has a correlation of {correlation:+.3f} from one deal to the next"
        yield "Serial correlation", 2 * ndtr(-abs(correlation) * math.sqrt(count - 1)), evidence

    def _overlap(self) -> _Result:
        """Test how many cards of one deal come again in the next. A poor shuffle gives too many or too few."""
        after, before = self._masks[1:], self._masks[:-1]
        again = sum(int(np.bitwise_count(after[block] & before[block]).sum()) for block in blocks(len(after)))
        pairs = counts_of(self._sizes[1:].astype(np.uint16) * DECK_SIZE + self._sizes[:-1])
        later, earlier = np.divmod(np.arange(len(pairs)), DECK_SIZE)
        expected = pairs @ (later * earlier / DECK_SIZE)
        spread = later * earlier * (DECK_SIZE - later) * (DECK_SIZE - earlier) / DECK_SIZE**2 / (DECK_SIZE - 1)
        deviation = math.sqrt(pairs @ spread)
        score = np.array(max(abs(again - expected) - 0.5, 0) / deviation)
        evidence = f"{again:,} cards came again in the next deal, where {expected:,.0f} were expected"
        return "Cards repeated in the next deal", 2 * float(upper_tail(score, np.array(1 / deviation))), evidence


@cache
def _chances_by_strength(ranking: Ranking, size: int) -> Reals:
    """The chance that the best hand among so many cards has each strength."""
    # Each choice of the highest cards is taken with every choice of lower ones, so that memory stays flat.
    lower, higher = as_sets(all_combinations(min(size, _LOWER_CARDS))), all_combinations(max(size - _LOWER_CARDS, 0))
    index, tables, counts = rank_index(size), strength_tables(ranking, size), np.zeros(len(ranking.hands))
    for cards in higher.T:
        sets = lower[: math.comb(min(cards, default=DECK_SIZE), min(size, _LOWER_CARDS))] | as_sets(cards)
        counts += np.bincount(strength_of(sets, rank_number(sets, index), tables), minlength=len(counts))
    return np.asarray(counts / counts.sum())


def _tally(hands: Numbers) -> tuple[Numbers, Numbers]:
    """The different hands, and how often each came. Small ones are sorted first, which leaves far fewer."""
    if int(hands.max()) >= _FOUR_CARDS:
        return np.unique(hands, return_counts=True)
    times = counts_of(by_block(in_order, hands))
    met = np.flatnonzero(times > 0)
    return met, times[met]


def _card_counts(packed: Numbers, times: Numbers) -> Numbers:
    counts = np.zeros(DECK_SIZE, np.int64)
    for cards in unpack_all(packed, int(card_counts(packed).max(initial=0))):
        np.add.at(counts, cards, times)
    return counts


def _chi_square(counts: Numbers, variance: float) -> float:
    """The chi-square statistic of the 52 cards' counts, with 51 degrees of freedom.

    A deal never repeats a card, so `variance` is less than the expected count.
    """
    return float(((counts - counts.mean()) ** 2).sum() / variance * (DECK_SIZE - 1) / DECK_SIZE)


def _binomial_tails(counts: Numbers, tries: int, chance: float | Numbers) -> Reals:
    """The exact two-sided binomial p-value of each count, not capped at 1."""
    return np.asarray(2 * np.minimum(bdtr(counts, tries, chance), bdtrc(counts - 1, tries, chance)), np.float64)
