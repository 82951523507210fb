"""The rules of the Hubei form, from the deal to the score."""

from typing import Any

from numpy.typing import NDArray

from housesim.cards.deck import DECK_SIZE
from housesim.core.bits import count, next_after
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import below
from housesim.games.thousand_points.constants import PLAYERS, HubeiResult
from housesim.games.thousand_points.kernel.hubei_players import choose_play
from housesim.games.thousand_points.kernel.hubei_state import (
    BLACK_JOKER,
    FIRST_OUT_LEADS,
    LEAD_IN_TURN,
    PASS,
    RANK_COUNT,
    RED_JOKER,
    TO_THE_FIRST_OUT,
    TO_THE_OTHER_SIDE,
    HubeiDeal,
    HubeiRules,
    held,
    kind_of,
    lay_down,
    list_options,
    points_in,
    size_of,
)
from housesim.games.thousand_points.kernel.match import (
    MAX_CARDS,
    NOBODY,
    Match,
    Outcome,
    begin_deal,
    count_role,
    end_deal,
    partner_of,
    seat_after,
)

NO_SWEEP = 0

_HAND = MAX_CARDS // PLAYERS
_BIG_SWEEP, _SMALL_SWEEP = int(HubeiResult.BIG_SWEEP), int(HubeiResult.SMALL_SWEEP)


@lean_jit
def play_deals(match: Match, rules: HubeiRules, outcomes: NDArray[Any], deals: NDArray[Any]) -> int:
    """Play Hubei deals until each match in `outcomes` is over or `deals` is full, and return how many were dealt."""
    dealt = 0
    while match.number < len(outcomes) and dealt < len(deals):
        outcome, deal = outcomes[match.number], deals[dealt]
        begin_deal(match, outcome, deal.line, MAX_CARDS)
        _deal_cards(match, rules, deal)
        leader = deal.line.first = _first_lead(match, rules, deal)
        while not _is_over(rules, deal):
            leader = _play_trick(match, rules, deal, leader)
        _gather_points(rules, deal)
        score(rules, deal)
        _count(outcome, deal)
        match.first_out = deal.order[0]
        end_deal(match, outcome, deal.line)
        dealt += 1
    return dealt


@lean_jit
def _deal_cards(match: Match, rules: HubeiRules, deal: HubeiDeal) -> None:
    public, red_joker = deal.public, 4 * BLACK_JOKER + 1 if rules.jokers_are_equal else 4 * RED_JOKER
    for rank in range(RANK_COUNT):
        public.unplayed[rank] = 0
    for seat in range(PLAYERS):
        hand = deal.hands[seat]
        hand.one = hand.two = 0
        for place in range(seat * _HAND, (seat + 1) * _HAND):
            card, is_second = divmod(match.deck[place], 2)
            card = red_joker if card > DECK_SIZE else card
            hand.one |= 1 - is_second << card
            hand.two |= is_second << card
            public.unplayed[card >> 2] += 1
        deal.dealt[seat].one, deal.dealt[seat].two, public.cards_left[seat] = hand.one, hand.two, _HAND
    public.king, deal.turn_count, deal.tricks, deal.gone_out = match.king, 0, 0, 0


@inline_jit
def _first_lead(match: Match, rules: HubeiRules, deal: HubeiDeal) -> int:
    # Drawn under every rule, so that the cards that follow are the same.
    drawn = below(match.cards, PLAYERS)
    if rules.first_lead == LEAD_IN_TURN:
        return deal.line.number % PLAYERS
    return match.first_out if rules.first_lead == FIRST_OUT_LEADS and match.first_out != NOBODY else drawn


@inline_jit
def _is_over(rules: HubeiRules, deal: HubeiDeal) -> bool:
    is_side_out = deal.gone_out == 2 and deal.order[1] == partner_of(deal.order[0])
    return deal.gone_out == PLAYERS - 1 or (is_side_out and bool(rules.ends_when_a_side_is_out))


@inline_jit
def _still_in(deal: HubeiDeal) -> int:
    seats = 0
    for seat in range(PLAYERS):
        seats |= (deal.public.cards_left[seat] > 0) << seat
    return seats


@lean_jit
def _play_trick(match: Match, rules: HubeiRules, deal: HubeiDeal, seat: int) -> int:
    """Play one trick from a seat's lead, and return the next leader. The play that ends a deal takes its trick."""
    public, passed, yet_to_pass = deal.public, 0, 1 << seat
    public.last, public.at_stake = PASS, 0
    while yet_to_pass and not _is_over(rules, deal):
        if _take_turn(match, rules, deal, seat) == PASS:
            passed |= 1 << seat
        else:
            yet_to_pass = _still_in(deal) & ~(passed if rules.pass_is_final else 0)
        yet_to_pass &= ~(1 << seat)
        seat = next_after(yet_to_pass, seat)
    winner, still_in = public.winner, _still_in(deal)
    deal.winners[deal.tricks], deal.trick_points[deal.tricks] = winner, public.at_stake
    deal.tricks += 1
    deal.line.taken[winner] += public.at_stake
    if still_in >> winner & 1:
        return winner
    partner = partner_of(winner)
    return partner if rules.partner_inherits_lead and still_in >> partner & 1 else next_after(still_in, winner)


@lean_jit
def _take_turn(match: Match, rules: HubeiRules, deal: HubeiDeal, seat: int) -> int:
    public, hand, options, turn = deal.public, deal.hands[seat], deal.options, deal.turns[deal.turn_count]
    list_options(rules, hand, public.last, options)
    play = PASS
    if match.styles[seat].is_random:
        option = below(match.choices, options.number + (public.last != PASS))
        play = options.plays[option] if option < options.number else PASS
    elif options.number:
        play = choose_play(public, seat, hand, options, match.styles[seat].boldness)
    turn.trick, turn.seat, turn.play = deal.tricks, seat, play
    deal.turn_count += 1
    lay_down(hand, play, turn.cards)
    if play != PASS:
        public.last, public.winner = play, seat
        public.at_stake += points_in(turn.cards, public.king)
        public.cards_left[seat] -= size_of(play)
        for rank in range(RANK_COUNT):
            public.unplayed[rank] -= held(turn.cards, rank)
        if not public.cards_left[seat]:
            deal.order[deal.gone_out] = seat
            deal.gone_out += 1
    return play


@lean_jit
def _gather_points(rules: HubeiRules, deal: HubeiDeal) -> None:
    first, taken = deal.order[0], deal.line.taken
    deal.points_left[0] = deal.points_left[1] = 0
    for seat in range(PLAYERS):
        receiver = seat_after(seat, 1) if rules.points_left == TO_THE_OTHER_SIDE else seat
        side = (first if rules.points_left == TO_THE_FIRST_OUT else receiver) % 2
        deal.points_left[side] += points_in(deal.hands[seat], deal.public.king)
    for side in range(2):
        deal.points[side] = taken[side] + taken[partner_of(side)] + deal.points_left[side]


@lean_jit
def score(rules: HubeiRules, deal: HubeiDeal) -> None:
    """Score a Hubei deal from each side's card `points` and the `order` in which the players went out."""
    first, deal.result = deal.order[0], HubeiResult.FOURTH.value
    for place in range(1, deal.gone_out):
        if deal.order[place] == partner_of(first):
            deal.result = place - 1
    deal.scores[0], deal.scores[1] = deal.points[0], deal.points[1]
    _take_away(rules, deal, 1 - first % 2, rules.losses[deal.result])
    for side in range(2):
        is_small = deal.scores[side] < rules.small_sweep_under
        deal.sweeps[side] = _BIG_SWEEP if deal.scores[side] <= 0 else _SMALL_SWEEP if is_small else NO_SWEEP
    for side in range(2):
        if deal.sweeps[side] != NO_SWEEP:
            _take_away(rules, deal, side, rules.big_sweep if deal.sweeps[side] == _BIG_SWEEP else rules.small_sweep)
    for seat in range(PLAYERS):
        deal.line.scores[seat] = deal.scores[seat % 2]


@inline_jit
def _take_away(rules: HubeiRules, deal: HubeiDeal, side: int, loss: int) -> None:
    deal.scores[side] -= loss
    deal.scores[1 - side] += loss * rules.losses_are_paid


@lean_jit
def _count(outcome: Outcome, deal: HubeiDeal) -> None:
    outcome.results[deal.result] += 1
    for side in range(2):
        outcome.results[deal.sweeps[side]] += deal.sweeps[side] != NO_SWEEP
        outcome.points_left += deal.points_left[side]
    one = two = 0
    for number in range(deal.turn_count):
        turn = deal.turns[number]
        outcome.plays[kind_of(turn.play)] += 1
        one, two = one ^ turn.cards.one, two ^ turn.cards.two
    for seat in range(PLAYERS):
        one, two = one ^ deal.hands[seat].one, two ^ deal.hands[seat].two
        count_role(outcome, deal.line, seat, (seat - deal.line.first) % PLAYERS, seat == deal.order[0])
    outcome.cards_counted += count(one) + count(two)
