"""Whether the cards of each deal could have come from one deck."""

from itertools import combinations

import numpy as np
import polars as pl

from housesim.auditing.arrays import Numbers, at_rows, changes, distinct, reduce_runs, rows_where, run_numbers, runs_in
from housesim.auditing.findings import FindingKind
from housesim.auditing.logs.state import LogAuditState, card_names
from housesim.banked.conditions import DEALER, PLAYER, card_column, cards_of
from housesim.cards.deck import DECK_SIZE, format_cards
from housesim.cards.packed import NO_CARDS, card_counts, card_masks, starts_with, unpack
from housesim.records.sheets.coded import blocks, take

_MAX_ROWS_COMPARED = 32


def check_cards(state: LogAuditState) -> None:
    """Report deals whose seats disagree on the shared cards, or in which a card appears twice.

    A row that lacks the dealer's or other shared cards is given those that the deal's other seats agree on.
    """
    rows = rows_where(state.is_pending & ~state.flags(lambda payment: payment.is_void))
    if len(rows):
        is_first = changes(at_rows(state.deal, rows))
        starts, deal = rows_where(is_first), run_numbers(is_first)
        agreed = {group: _agreed_cards(state, group, rows, starts, deal) for group in state.shared_groups}
        for group, cards in agreed.items():
            state.fill_in_cards(group, rows, at_rows(cards, deal))
        if not state.definition.drawing:
            _find_cards_twice(state, rows, starts, deal, list(agreed.values()))


def _agreed_cards(state: LogAuditState, group: str, rows: Numbers, starts: Numbers, deal: Numbers) -> Numbers:
    """For each deal, one group's cards as a majority of its seats record them. Seats that differ are reported."""
    told, name = state.comparable_cards(group, rows), cards_of(group)
    agreed = reduce_runs(np.maximum, told, starts)
    # A seat that left the hand early may record only the first cards.
    is_disputed = reduce_runs(np.logical_or, (told != at_rows(agreed, deal)) & (told != NO_CARDS), starts)
    if len(state.definition.sizes_recorded(group)) > 1:
        is_disputed &= ~np.logical_and.reduceat(starts_with(agreed[deal], told), starts)
    if not is_disputed.any():
        return agreed
    chosen = is_disputed[deal] & (told != NO_CARDS)
    chosen[chosen] = ~_starts_a_longer_record(told[chosen], deal[chosen])
    votes = pl.DataFrame({"row": rows[chosen], "deal": deal[chosen], "told": told[chosen]})
    votes = votes.with_columns(votes=pl.len().over("deal", "told"), seats=pl.len().over("deal"))
    leaders = votes.sort("votes", descending=True, maintain_order=True).unique(
        "deal", keep="first", maintain_order=True
    )
    votes = votes.join(
        leaders.select("deal", leader="row", cards="told", lead="votes"), on="deal", maintain_order="left"
    )
    dissent = votes.filter(pl.col("told") != pl.col("cards"))
    later, leader = dissent["row"].to_numpy(), dissent["leader"].to_numpy()
    own_words, others_words = (_in_words(state.cards(group)[each]) for each in (later, leader))
    message = f"{name} are " + own_words + " here, but " + others_words + " at " + state.places(leader, later)
    state.report(FindingKind.CONFLICTING_RECORD, card_column(group), later, message)
    has_majority = leaders["votes"] * 2 > leaders["seats"]
    agreed[leaders["deal"].to_numpy()] = (leaders["told"] * has_majority).to_numpy()
    in_doubt = is_disputed[deal] & (told != NO_CARDS) & ~starts_with(agreed[deal], told)
    state.mark_unchecked(rows[in_doubt], f"the seats of this hand disagree on {name}")
    state.is_impossible[rows[is_disputed[deal]]] = True
    return agreed


def _starts_a_longer_record(told: Numbers, deal: Numbers) -> Numbers:
    """Whether each row's cards are only the first of those that another row of its deal has. Such a row has no vote."""
    found = np.zeros(len(told), np.bool_)
    for lag in range(1, min(int(np.bincount(deal).max()), _MAX_ROWS_COMPARED)):
        earlier, later = told[:-lag], told[lag:]
        differs = (deal[:-lag] == deal[lag:]) & (earlier != later)
        found[:-lag] |= differs & starts_with(later, earlier)
        found[lag:] |= differs & starts_with(earlier, later)
    return found


def _find_cards_twice(
    state: LogAuditState, rows: Numbers, starts: Numbers, deal: Numbers, shared: list[Numbers]
) -> None:
    """Report each card dealt twice in one deal. `shared` has each shared group's cards, by deal."""
    own, size = at_rows(state.rows.player_cards, rows), state.groups[PLAYER]
    shared = shared or [np.full(len(starts), NO_CARDS, np.uint32)]
    chosen = np.flatnonzero(take(_has_a_card_twice(own, size, starts, shared), deal))
    if not len(chosen):
        return
    place = np.minimum(chosen - starts[deal[chosen]], DECK_SIZE // size)
    deals, deal = distinct(deal[chosen])
    shared = [cards[deals] for cards in shared]
    seen = np.bitwise_or.reduce([card_masks(cards) for cards in shared])
    rows, own, masks = rows[chosen], own[chosen], card_masks(own[chosen])
    among_shared = np.bitwise_or.reduce([_doubled(cards[deal]) for cards in shared])
    for one, other in combinations(shared, 2):
        among_shared |= card_masks(one[deal]) & card_masks(other[deal])
    again = _doubled(own) | among_shared * (place == 0)
    for each in range(int(place.max()) + 1):
        here = place == each
        again[here] |= masks[here] & seen[deal[here]]
        np.bitwise_or.at(seen, deal[here], masks[here])
    repeats, codes = distinct(again[again != 0])
    names = [format_cards(card for card in range(DECK_SIZE) if int(mask) >> card & 1) for mask in repeats]
    shown = _in_words(own[again != 0])
    for group in state.shared_groups:
        shown += f" and {'the dealer' if group == DEALER else cards_of(group)} " + _in_words(
            state.cards(group)[rows[again != 0]]
        )
    message = pl.Series(names).gather(codes) + " is dealt more than once in this hand; this seat has " + shown
    state.report(FindingKind.IMPOSSIBLE_CARDS, "card_twice", rows[again != 0], message)
    repeated = np.zeros_like(seen)
    np.bitwise_or.at(repeated, deal, again)
    in_doubt = ((masks & repeated[deal]) != 0) | (among_shared != 0)
    state.mark_unchecked(rows[in_doubt], "a card of this hand is recorded twice, so what was due is not known")
    state.is_impossible[rows] = True


def _has_a_card_twice(own: Numbers, size: int, starts: Numbers, shared: list[Numbers]) -> Numbers:
    """Whether each deal shows fewer different cards than were dealt. `own` has each seat's hand, of `size` cards."""
    has_one_twice = np.empty(len(starts), np.bool_)
    for block in blocks(len(starts)):
        seats, firsts = runs_in(block, own, starts)
        held = reduce_runs(np.bitwise_or, seats, firsts, card_masks)
        dealt = reduce_runs(np.add, seats, firsts, lambda hands: (hands != NO_CARDS) * np.int32(size))
        for cards in shared:
            held |= card_masks(cards[block])
            dealt += card_counts(cards[block])
        has_one_twice[block] = np.bitwise_count(held) != dealt
    return has_one_twice


def _doubled(packed: Numbers) -> Numbers:
    """A mask of the card, if any, that each hand holds twice."""
    hands, codes = distinct(packed)
    cards = [unpack(int(hand)) for hand in hands]
    return np.array([sum({1 << card for card in each if each.count(card) > 1}) for each in cards], np.uint64)[codes]


def _in_words(packed: Numbers) -> pl.Series:
    return card_names(packed).fill_null("no cards")
