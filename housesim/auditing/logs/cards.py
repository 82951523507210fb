"""Whether the cards of each deal could have come from one deck."""

import numpy as np
import polars as pl

from housesim.auditing.arrays import Numbers, changes, distinct, run_numbers
from housesim.auditing.findings import FindingKind
from housesim.auditing.logs.docket import Docket
from housesim.core.cards import DECK_SIZE, format_cards
from housesim.core.packed_cards import NO_CARDS, card_masks, in_order, unpack
from housesim.records.sheets.headers import CARDS_IN_A_HAND

_MOST_HANDS_IN_A_DECK = DECK_SIZE // CARDS_IN_A_HAND


def check_cards(docket: Docket) -> None:
    """Also gives a row that lacks the dealer's cards those that the deal's other seats agree on."""
    rows = np.flatnonzero(docket.is_open & ~docket.flags(lambda payment: payment.is_void)).astype(np.uint32)
    if len(rows):
        is_first = changes(docket.deal[rows])
        starts, deal = np.flatnonzero(is_first), run_numbers(is_first)
        agreed = _agreed_dealers_cards(docket, rows, starts, deal)
        written = docket.rows.dealer_cards.astype(np.uint32)
        written[rows] = np.where(written[rows] == NO_CARDS, agreed[deal], written[rows])
        docket.rows.dealer_cards = written
        _find_cards_twice(docket, rows, starts, deal, agreed)


def _agreed_dealers_cards(docket: Docket, rows: Numbers, starts: Numbers, deal: Numbers) -> Numbers:
    """By deal: what all its seats say, or else most of them."""
    told = in_order()[docket.rows.dealer_cards[rows]]
    agreed: Numbers = np.maximum.reduceat(told, starts)
    is_disputed = np.logical_or.reduceat((told != agreed[deal]) & (told != NO_CARDS), starts)
    if not is_disputed.any():
        return agreed
    chosen = is_disputed[deal] & (told != NO_CARDS)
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
    own_words, others_words = (_in_words(docket.rows.dealer_cards[each]) for each in (later, leader))
    message = (
        "the dealer's cards are " + own_words + " here, but " + others_words + " at " + docket.places(leader, later)
    )
    docket.report(FindingKind.CONFLICTING_RECORD, later, message)
    has_majority = leaders["votes"] * 2 > leaders["seats"]
    agreed[leaders["deal"].to_numpy()] = (leaders["told"] * has_majority).to_numpy()
    in_doubt = is_disputed[deal] & (told != NO_CARDS) & (told != agreed[deal])
    docket.set_aside(rows[in_doubt], "the seats of this hand disagree on the dealer's cards")
    docket.is_impossible[rows[is_disputed[deal]]] = True
    return agreed


def _find_cards_twice(docket: Docket, rows: Numbers, starts: Numbers, deal: Numbers, dealers: Numbers) -> None:
    own = docket.rows.own_cards[rows]
    held = np.bitwise_or.reduceat(card_masks()[own], starts) | card_masks()[dealers]
    hands = np.add.reduceat(own != NO_CARDS, starts, dtype=np.int32) + (dealers != NO_CARDS)
    chosen = np.flatnonzero((np.bitwise_count(held) != hands * CARDS_IN_A_HAND)[deal])
    if not len(chosen):
        return
    place, deal = np.minimum(chosen - starts[deal[chosen]], _MOST_HANDS_IN_A_DECK), deal[chosen]
    rows, own, masks = rows[chosen], own[chosen], card_masks()[own[chosen]]
    seen, again = card_masks()[dealers], _doubled(own)
    again[place == 0] |= _doubled(dealers[deal[place == 0]])
    for each in range(int(place.max()) + 1):
        here = place == each
        again[here] |= masks[here] & seen[deal[here]]
        np.bitwise_or.at(seen, deal[here], masks[here])
    repeats, codes = distinct(again[again != 0])
    names = [format_cards(card for card in range(DECK_SIZE) if int(mask) >> card & 1) for mask in repeats]
    shown = _in_words(own[again != 0]) + " and the dealer " + _in_words(docket.rows.dealer_cards[rows[again != 0]])
    message = pl.Series(names).gather(codes) + " is dealt more than once in this hand; this seat has " + shown
    docket.report(FindingKind.IMPOSSIBLE_CARDS, rows[again != 0], message)
    repeated = np.zeros_like(seen)
    np.bitwise_or.at(repeated, deal, again)
    in_doubt = ((masks & repeated[deal]) != 0) | (_doubled(dealers[deal]) != 0)
    docket.set_aside(rows[in_doubt], "a card of this hand is recorded twice, so what was due is not known")
    docket.is_impossible[rows] = True


def _doubled(packed: Numbers) -> Numbers:
    """A mask of the card, if any, that each hand holds twice."""
    hands, codes = distinct(packed)
    cards = [unpack(int(hand)) for hand in hands]
    return np.array([sum({1 << card for card in each if each.count(card) > 1}) for each in cards], np.uint64)[codes]


def _in_words(packed: Numbers) -> pl.Series:
    hands, codes = distinct(packed)
    return pl.Series([format_cards(unpack(int(hand))) or "no cards" for hand in hands], dtype=pl.String).gather(codes)
