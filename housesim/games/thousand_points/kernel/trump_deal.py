"""The rules of the trump game, from the deal to the score."""

from typing import Any

from numpy.typing import NDArray

from housesim.cards.deck import DECK_SIZE
from housesim.core.bits import count, lowest, next_after
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import any_of
from housesim.games.thousand_points.kernel import trump_bidders as bidders
from housesim.games.thousand_points.kernel.match import begin_deal, count_role, end_deal, pair_of, seat_after
from housesim.games.thousand_points.kernel.state import EVERYONE, NOBODY, Match, Outcome
from housesim.games.thousand_points.kernel.trump_cards import (
    DECK,
    TWO_OF_DIAMONDS,
    beats,
    points_in,
    simulator,
    suit_of,
    whole_suit,
)
from housesim.games.thousand_points.kernel.trump_players import choose_card
from housesim.games.thousand_points.kernel.trump_state import NO_CARD, TRICKS, Shown, TrumpDeal, TrumpRules
from housesim.games.thousand_points.terms import PLAYERS, POINT_STEP, Doubling, Role, Sides, TrumpResult


@lean_jit
def play_deals(match: Match, rules: TrumpRules, outcomes: NDArray[Any], deals: NDArray[Any]) -> int:
    """Until each of `outcomes` is decided or `deals` is full. Gives how many were dealt."""
    dealt = 0
    while match.number < len(outcomes) and dealt < len(deals):
        outcome, deal = outcomes[match.number], deals[dealt]
        begin_deal(match, outcome, deal.line, DECK_SIZE)
        _hand_out(match, rules, deal)
        _hold_auction(match, rules, deal)
        if deal.shown.declarer == NOBODY:
            outcome.thrown_in += 1
        else:
            _declare(match, deal)
            _offer_doubles(match, rules, deal)
            _play_tricks(match, deal)
            _score(deal)
            _count(outcome, deal)
        end_deal(match, outcome, deal.line)
        dealt += 1
    return dealt


@lean_jit
def score_of(bid: int, points: int, in_deck: int) -> tuple[TrumpResult, int]:
    """The row of the scoring table, and what each player of the winning side scores before any double."""
    if points == in_deck:
        return TrumpResult.EVERY_POINT, 200
    if points == 0:
        return TrumpResult.NOTHING, 200
    if points < bid:
        return TrumpResult.MISSED, 100 + (bid - points) - 5
    return TrumpResult.EXACT if points == bid else TrumpResult.PASSED, 100 + (points - bid)


@lean_jit
def _hand_out(match: Match, rules: TrumpRules, deal: TrumpDeal) -> None:
    shown, deal.kitty = deal.shown, DECK
    for seat in range(PLAYERS):
        hand = 0
        for place in range(seat * TRICKS, (seat + 1) * TRICKS):
            hand |= 1 << match.deck[place]
        deal.dealt[seat] = deal.hands[seat] = hand
        deal.kitty ^= hand
        shown.voids[seat] = 0
    shown.king, shown.sides, shown.played, shown.bid, shown.doubling = match.king, rules.sides, 0, 0, 0
    shown.declarer, shown.doubler, shown.called = NOBODY, NOBODY, NO_CARD
    diamonds_dealt = whole_suit(suit_of(TWO_OF_DIAMONDS)) & ~deal.kitty
    opener = _holder(deal, lowest(diamonds_dealt) if rules.lowest_diamond_opens else TWO_OF_DIAMONDS)
    first_player = deal.line.number % PLAYERS if rules.first_player_moves else 0
    deal.line.first = first_player if opener == NOBODY else opener


@inline_jit
def _holder(deal: TrumpDeal, card: int) -> int:
    for seat in range(PLAYERS):
        if deal.dealt[seat] >> card & 1:
            return seat
    return NOBODY


@lean_jit
def _hold_auction(match: Match, rules: TrumpRules, deal: TrumpDeal) -> None:
    shown, seat, yet_to_pass, deal.calls = deal.shown, deal.line.first, EVERYONE, 0
    while yet_to_pass and shown.bid < rules.most_bid:
        least = shown.bid + rules.bid_step if shown.bid else rules.least_bid
        bid = bidders.choose_bid(match, rules, shown, seat, deal.hands[seat], least)
        deal.callers[deal.calls], deal.bids[deal.calls] = seat, bid
        deal.calls += 1
        if bid:
            outbid = 1 << shown.declarer if shown.bid else 0
            yet_to_pass = yet_to_pass | outbid if rules.pass_is_final else EVERYONE
            shown.declarer, shown.bid = seat, bid
        yet_to_pass &= ~(1 << seat)
        seat = next_after(yet_to_pass, seat)
    if shown.declarer == NOBODY and rules.opener_must_bid:
        shown.declarer, shown.bid = deal.line.first, rules.least_bid


@lean_jit
def _declare(match: Match, deal: TrumpDeal) -> None:
    """Trumps and the friend are named before the kitty is seen."""
    shown, declarer = deal.shown, deal.shown.declarer
    shown.trumps = bidders.choose_trumps(match, declarer, deal.hands[declarer])
    deal.side = shown.known_partners = pair_of(declarer) if shown.sides == Sides.FIXED else 1 << declarer
    shown.known_defenders = EVERYONE ^ deal.side
    if shown.sides == Sides.CALLED:
        shown.called, shown.known_defenders = bidders.choose_friend(match, shown, declarer, deal.hands[declarer]), 0
        friend = _holder(deal, shown.called)
        deal.side |= 0 if friend == NOBODY else 1 << friend
    deal.put_down = bidders.choose_put_down(match, shown, declarer, deal.hands[declarer] | deal.kitty)
    deal.hands[declarer] = (deal.hands[declarer] | deal.kitty) ^ deal.put_down


@lean_jit
def _offer_doubles(match: Match, rules: TrumpRules, deal: TrumpDeal) -> None:
    shown, declarer = deal.shown, deal.shown.declarer
    if rules.most_doubling == Doubling.NONE:
        return
    for step in range(1, PLAYERS):
        seat = seat_after(declarer, step)
        if not deal.side >> seat & 1 and bidders.doubles(match, shown, seat, deal.hands[seat]):
            shown.doubling, shown.doubler = 1, seat
            shown.known_defenders |= 1 << seat
            if rules.most_doubling == Doubling.REDOUBLE:
                shown.doubling += bidders.redoubles(match, shown, declarer, deal.hands[declarer])
            return


@lean_jit
def _play_tricks(match: Match, deal: TrumpDeal) -> None:
    shown, leader = deal.shown, deal.shown.declarer
    for trick in range(TRICKS):
        shown.in_trick = shown.at_stake = 0
        for step in range(PLAYERS):
            seat = seat_after(leader, step)
            if match.styles[seat].is_random:
                card = any_of(match.choices, simulator(shown, deal.hands[seat]))
            else:
                card = choose_card(shown, seat, deal.hands[seat], deal.put_down if seat == shown.declarer else 0)
            deal.hands[seat] ^= 1 << card
            deal.cards[trick][step] = card
            show_card(shown, seat, card)
        leader = deal.winners[trick] = shown.winner
        deal.trick_points[trick] = shown.at_stake
        deal.line.taken[leader] += shown.at_stake


@inline_jit
def show_card(shown: Shown, seat: int, card: int) -> None:
    if not shown.in_trick:
        shown.led = suit_of(card)
    if not shown.in_trick or beats(card, shown.best, shown.trumps):
        shown.best, shown.winner = card, seat
    if suit_of(card) != shown.led:
        shown.voids[seat] |= whole_suit(shown.led)
    if card == shown.called:
        shown.known_partners |= 1 << seat
        shown.known_defenders = EVERYONE ^ shown.known_partners
    shown.played |= 1 << card
    shown.at_stake += points_in(1 << card, shown.king)
    shown.in_trick += 1


@lean_jit
def _score(deal: TrumpDeal) -> None:
    shown, deal.points = deal.shown, 0
    for seat in range(PLAYERS):
        deal.points += deal.line.taken[seat] * (deal.side >> seat & 1)
    result, score = score_of(shown.bid, deal.points, points_in(DECK, shown.king))
    deal.result = result.value
    scorers = deal.side if deal.points >= shown.bid else EVERYONE ^ deal.side
    for seat in range(PLAYERS):
        deal.line.scores[seat] = (score << shown.doubling) * (scorers >> seat & 1)


@lean_jit
def _count(outcome: Outcome, deal: TrumpDeal) -> None:
    shown, bid, is_made = deal.shown, deal.shown.bid // POINT_STEP, deal.points >= deal.shown.bid
    outcome.cards_counted += count(shown.played ^ deal.put_down)
    outcome.results[deal.result] += 1
    outcome.bids[bid] += 1
    outcome.bids_made[bid] += is_made
    outcome.bid_points[bid] += deal.points
    outcome.doubles[shown.doubling] += 1
    outcome.doubles_made[shown.doubling] += is_made
    for seat in range(PLAYERS):
        role = Role.PARTNER if deal.side >> seat & 1 else Role.DEFENDER
        if seat == shown.declarer:
            role = Role.DECLARER if count(deal.side) > 1 else Role.LONE_DECLARER
        count_role(outcome, deal.line, seat, role.value, seat == shown.declarer)
        count_role(outcome, deal.line, seat, (seat - deal.line.first) % PLAYERS, seat == shown.declarer)
