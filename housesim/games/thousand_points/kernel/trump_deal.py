"""The rules of the trump game, from the deal to the score."""

from typing import Any

from numpy.typing import NDArray

from housesim.cards.deck import DECK_SIZE
from housesim.core.bits import count, lowest, next_after
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import any_of
from housesim.games.thousand_points.constants import PLAYERS, POINT_STEP, Doubling, Role, Sides, TrumpResult
from housesim.games.thousand_points.kernel.match import (
    EVERYONE,
    NOBODY,
    Match,
    Outcome,
    begin_deal,
    count_role,
    end_deal,
    pair_of,
    seat_after,
)
from housesim.games.thousand_points.kernel.trump_players import (
    choose_bid,
    choose_card,
    choose_discards,
    choose_friend,
    choose_trumps,
    chooses_to_double,
    chooses_to_redouble,
)
from housesim.games.thousand_points.kernel.trump_state import (
    DECK,
    NO_CARD,
    TRICKS,
    TWO_OF_DIAMONDS,
    TrumpDeal,
    TrumpPublicState,
    TrumpRules,
    beats,
    legal_cards,
    points_in,
    suit_of,
    whole_suit,
)


@lean_jit
def play_deals(match: Match, rules: TrumpRules, outcomes: NDArray[Any], deals: NDArray[Any]) -> int:
    """Play trump deals until each match in `outcomes` is over or `deals` is full, and return how many were dealt."""
    dealt = 0
    while match.number < len(outcomes) and dealt < len(deals):
        outcome, deal = outcomes[match.number], deals[dealt]
        begin_deal(match, outcome, deal.line, DECK_SIZE)
        _deal_cards(match, rules, deal)
        _hold_auction(match, rules, deal)
        if deal.public.declarer == NOBODY:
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
    """The result of a contract, and what each player of the winning side scores before any double."""
    if points == in_deck:
        return TrumpResult.EVERY_POINT, 200
    if points == 0:
        return TrumpResult.NOTHING, 200
    if points < bid:
        return TrumpResult.MISSED, 100 + (bid - points) - 5
    return TrumpResult.EXACT if points == bid else TrumpResult.PASSED, 100 + (points - bid)


@lean_jit
def _deal_cards(match: Match, rules: TrumpRules, deal: TrumpDeal) -> None:
    public, deal.kitty = deal.public, DECK
    for seat in range(PLAYERS):
        hand = 0
        for place in range(seat * TRICKS, (seat + 1) * TRICKS):
            hand |= 1 << match.deck[place]
        deal.dealt[seat] = deal.hands[seat] = hand
        deal.kitty ^= hand
        public.voids[seat] = 0
    public.king, public.sides, public.played, public.bid, public.doubling = match.king, rules.sides, 0, 0, 0
    public.declarer, public.doubler, public.called = NOBODY, NOBODY, NO_CARD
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
    public, seat, yet_to_pass, deal.calls = deal.public, deal.line.first, EVERYONE, 0
    while yet_to_pass and public.bid < rules.max_bid:
        minimum = public.bid + rules.bid_step if public.bid else rules.min_bid
        bid = choose_bid(match, rules, public, seat, deal.hands[seat], minimum)
        deal.callers[deal.calls], deal.bids[deal.calls] = seat, bid
        deal.calls += 1
        if bid:
            outbid = 1 << public.declarer if public.bid else 0
            yet_to_pass = yet_to_pass | outbid if rules.pass_is_final else EVERYONE
            public.declarer, public.bid = seat, bid
        yet_to_pass &= ~(1 << seat)
        seat = next_after(yet_to_pass, seat)
    if public.declarer == NOBODY and rules.opener_must_bid:
        public.declarer, public.bid = deal.line.first, rules.min_bid


@lean_jit
def _declare(match: Match, deal: TrumpDeal) -> None:
    """Have the declarer name trumps and any friend, and only then take the kitty and discard."""
    public, declarer = deal.public, deal.public.declarer
    public.trumps = choose_trumps(match, declarer, deal.hands[declarer])
    deal.side = public.known_partners = pair_of(declarer) if public.sides == Sides.FIXED else 1 << declarer
    public.known_defenders = EVERYONE ^ deal.side
    if public.sides == Sides.CALLED:
        public.called, public.known_defenders = choose_friend(match, public, declarer, deal.hands[declarer]), 0
        friend = _holder(deal, public.called)
        deal.side |= 0 if friend == NOBODY else 1 << friend
    deal.put_down = choose_discards(match, public, declarer, deal.hands[declarer] | deal.kitty)
    deal.hands[declarer] = (deal.hands[declarer] | deal.kitty) ^ deal.put_down


@lean_jit
def _offer_doubles(match: Match, rules: TrumpRules, deal: TrumpDeal) -> None:
    public, declarer = deal.public, deal.public.declarer
    if rules.max_doubling == Doubling.NONE:
        return
    for step in range(1, PLAYERS):
        seat = seat_after(declarer, step)
        if not deal.side >> seat & 1 and chooses_to_double(match, public, seat, deal.hands[seat]):
            public.doubling, public.doubler = 1, seat
            public.known_defenders |= 1 << seat
            if rules.max_doubling == Doubling.REDOUBLE:
                public.doubling += chooses_to_redouble(match, public, declarer, deal.hands[declarer])
            return


@lean_jit
def _play_tricks(match: Match, deal: TrumpDeal) -> None:
    public, leader = deal.public, deal.public.declarer
    for trick in range(TRICKS):
        public.in_trick = public.at_stake = 0
        for step in range(PLAYERS):
            seat = seat_after(leader, step)
            if match.styles[seat].is_random:
                card = any_of(match.choices, legal_cards(public, deal.hands[seat]))
            else:
                card = choose_card(public, seat, deal.hands[seat], deal.put_down if seat == public.declarer else 0)
            deal.hands[seat] ^= 1 << card
            deal.cards[trick][step] = card
            show_card(public, seat, card)
        leader = deal.winners[trick] = public.winner
        deal.trick_points[trick] = public.at_stake
        deal.line.taken[leader] += public.at_stake


@inline_jit
def show_card(public: TrumpPublicState, seat: int, card: int) -> None:
    """Update the public state with a card that a seat plays to the trick."""
    if not public.in_trick:
        public.led = suit_of(card)
    if not public.in_trick or beats(card, public.best, public.trumps):
        public.best, public.winner = card, seat
    if suit_of(card) != public.led:
        public.voids[seat] |= whole_suit(public.led)
    if card == public.called:
        public.known_partners |= 1 << seat
        public.known_defenders = EVERYONE ^ public.known_partners
    public.played |= 1 << card
    public.at_stake += points_in(1 << card, public.king)
    public.in_trick += 1


@lean_jit
def _score(deal: TrumpDeal) -> None:
    public, deal.points = deal.public, 0
    for seat in range(PLAYERS):
        deal.points += deal.line.taken[seat] * (deal.side >> seat & 1)
    result, score = score_of(public.bid, deal.points, points_in(DECK, public.king))
    deal.result = result.value
    scorers = deal.side if deal.points >= public.bid else EVERYONE ^ deal.side
    for seat in range(PLAYERS):
        deal.line.scores[seat] = (score << public.doubling) * (scorers >> seat & 1)


@lean_jit
def _count(outcome: Outcome, deal: TrumpDeal) -> None:
    public, bid, is_made = deal.public, deal.public.bid // POINT_STEP, deal.points >= deal.public.bid
    outcome.cards_counted += count(public.played ^ deal.put_down)
    outcome.results[deal.result] += 1
    outcome.bids[bid] += 1
    outcome.bids_made[bid] += is_made
    outcome.bid_points[bid] += deal.points
    outcome.doubles[public.doubling] += 1
    outcome.doubles_made[public.doubling] += is_made
    for seat in range(PLAYERS):
        role = Role.PARTNER if deal.side >> seat & 1 else Role.DEFENDER
        if seat == public.declarer:
            role = Role.DECLARER if count(deal.side) > 1 else Role.LONE_DECLARER
        count_role(outcome, deal.line, seat, role.value, seat == public.declarer)
        count_role(outcome, deal.line, seat, (seat - deal.line.first) % PLAYERS, seat == public.declarer)
