"""Moves a hand on: from the forced bets to the deal, from the deal to the betting, and from street to street."""

from housesim.cards.compiled_rankings import ace_to_five_strength, aces_low, pairs_strength, ranks_in, top_card
from housesim.cards.ranking_rules import RankingSystem
from housesim.core.bits import count, lowest, next_after
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.poker.kernel.state import MAX_PLAYERS, BettingStructure, Hand, Phase

NOT_ACTED = -1
NOBODY = -1


@inline_jit
def all_players(hand: Hand) -> range:
    """The numbers of a hand's players. The fixed upper bound lets the compiler unroll the loop."""
    return range(min(hand.players, MAX_PLAYERS))


@inline_jit
def begin_hand(hand: Hand) -> None:
    """Reset a hand, post its antes and blinds, and make the first cards due. Every player must have chips."""
    hand.live = (1 << hand.players) - 1
    hand.all_in = hand.pot = hand.street = hand.seen = hand.cards_dealt = hand.board_count = hand.board_set = 0
    hand.last_raiser, hand.raise_count = NOBODY, 0
    # Every slot is cleared, used or not, since a loop of fixed length compiles to a few instructions.
    for player in range(MAX_PLAYERS):
        hand.card_count[player] = hand.held[player] = hand.showing[player] = hand.discards[player] = 0
        hand.put_in[player] = hand.dead[player] = hand.bet[player] = hand.drew[player] = hand.mucked[player] = 0
        hand.raises_by[player] = 0
    for player in all_players(hand):
        if hand.antes[player]:
            put_chips(hand, player, hand.antes[player])
            hand.bet[player] = 0
            if hand.antes_are_dead:
                hand.dead[player], hand.put_in[player] = hand.put_in[player], 0
        if hand.blinds[player]:
            put_chips(hand, player, hand.blinds[player])
    _open_street(hand)


@inline_jit
def put_chips(hand: Hand, player: int, wanted: int) -> None:
    """Move chips from a player's stack to the pot: as many as `wanted`, or all that they have."""
    chips = min(wanted, hand.stack[player])
    hand.stack[player] -= chips
    hand.bet[player] += chips
    hand.put_in[player] += chips
    hand.pot += chips
    if hand.stack[player] == 0:
        hand.all_in |= 1 << player


@inline_jit
def deck_size(hand: Hand) -> int:
    """The number of cards in the variant's full deck."""
    return 4 * (13 - hand.rules.lowest_rank)


@inline_jit
def starts_with_a_draw(hand: Hand) -> bool:
    """Whether the current street does. The first test costs nothing where the rules are constants."""
    return hand.rules.has_draws and hand.rules.is_draw[hand.street] != 0


@inline_jit
def _open_street(hand: Hand) -> None:
    rules, street = hand.rules, hand.street
    each = rules.down_cards[street] + rules.up_cards[street]
    hand.board_due = rules.board_cards[street]
    if rules.is_stud and each * count(hand.live) > deck_size(hand) - hand.cards_dealt:
        # Too few cards for a stud street, burns included: one card serves everybody.
        each, hand.board_due = 0, 1
    hand.awaiting_cards = hand.live if each else 0
    for player in range(MAX_PLAYERS):
        hand.cards_due[player] = each
        hand.discards[player] = 0
    hand.phase = Phase.DEALING
    if starts_with_a_draw(hand):
        hand.phase, hand.to_act, hand.actor = Phase.DRAWING, hand.live, lowest(hand.live)


@inline_jit
def open_betting(hand: Hand) -> None:
    """Start the current street's betting round, and give the turn to the player who opens it."""
    rules, street = hand.rules, hand.street
    size = rules.bet_size[street]
    hand.price = 0
    for player in range(MAX_PLAYERS):
        hand.price_when_acted[player] = NOT_ACTED
    if street == 0:
        for player in all_players(hand):
            # The blind as it is due: one who is short does not lower the price.
            hand.price = max(hand.price, hand.blinds[player])
    else:
        for player in range(MAX_PLAYERS):
            hand.bet[player] = 0
    hand.full_bet = hand.price
    hand.raise_size = size if rules.structure == BettingStructure.LIMIT else max(size, hand.price)
    hand.bets_made = (hand.price > 0) + (hand.price >= 2 * size and rules.structure == BettingStructure.LIMIT)
    hand.bring_in_due = street == 0 and rules.bring_in > 0
    hand.big_bet_allowed = hand.opener_unknown = False
    hand.to_act = hand.live & ~hand.all_in
    after = hand.last_blind if street == 0 else NOBODY
    if rules.is_stud:
        opener = _stud_opener(hand)
        after, hand.bring_in_is_forced = opener - 1, hand.to_act >> opener & 1 == 1
    pass_turn(hand, after)


@lean_jit
def _stud_opener(hand: Hand) -> int:
    """Who opens a stud round: the worst card brings in, and later the best hand showing, or the first of equals."""
    rules = hand.rules
    is_low, cards_up = rules.ranking == RankingSystem.ACE_TO_FIVE, 0
    for street in range(hand.street + 1):
        cards_up += rules.up_cards[street]
    opener, best, players = 0, -(1 << 62), hand.live
    while players:
        player = lowest(players)
        players &= players - 1
        showing = hand.showing[player]
        if count(showing) < cards_up:
            hand.opener_unknown = True
            hand.big_bet_allowed |= rules.open_pair_doubles and hand.street == 1
            continue
        claim = hand.showing_strength[player] = 0 if is_low else pairs_strength(showing)
        if hand.street == 0:
            claim = top_card(aces_low(showing)) if is_low else -top_card(showing)
        elif is_low:
            claim = ace_to_five_strength(showing)
        opener, best = player if claim > best else opener, max(claim, best)
        hand.big_bet_allowed |= rules.open_pair_doubles and hand.street == 1 and count(ranks_in(showing)) == 1
    return opener


@inline_jit
def pass_turn(hand: Hand, after: int) -> None:
    """Give the turn to the next player after `after` who must act, or end the round."""
    if count(hand.live) == 1:
        hand.phase, hand.to_act = Phase.READY_TO_SETTLE, 0
        return
    with_chips = hand.live & ~hand.all_in
    if count(with_chips) == 1 and _has_matched_everybody(hand, lowest(with_chips)):
        hand.to_act = 0
    if hand.to_act:
        hand.phase, hand.actor = Phase.BETTING, next_after(hand.to_act, after)
    elif hand.street + 1 == hand.rules.streets:
        hand.phase = Phase.READY_TO_SETTLE
    else:
        hand.street += 1
        _open_street(hand)


@inline_jit
def _has_matched_everybody(hand: Hand, player: int) -> bool:
    largest = 0
    for other in all_players(hand):
        if hand.live >> other & 1:
            largest = max(largest, hand.bet[other])
    return hand.bet[player] == largest
