"""How simulated players bet and draw.

Floats here only weigh choices; every amount is whole chips. They use nothing beyond arithmetic and square roots,
which give the same bits on every machine.
"""

import math
from typing import Annotated

from housesim.cards.compiled_rankings import as_set
from housesim.core.bits import count
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import Generator, below, chance
from housesim.core.structs import Struct
from housesim.games.poker.kernel.betting import (
    all_in_total,
    max_callable,
    max_raise,
    standard_min_raise,
    to_call,
    why_raise_is_barred,
)
from housesim.games.poker.kernel.draws import cards_to_keep
from housesim.games.poker.kernel.holdings import DETAILS, KINDS, holding_of
from housesim.games.poker.kernel.state import MAX_STREETS, BettingStructure, Fault, Hand, Move

# How much wider than its style's average a first-round range is, by the number of opponents left.
_WIDTH_BY_OPPONENTS = (0.0, 1.6, 1.5, 1.2, 1.0, 0.85, 0.76, 0.7, 0.65, 0.6)
_WIDTH_TO_DEFEND_A_BLIND = 1.1
_WIDTH_TO_RERAISE = 0.33
_OPENING_RAISE = 2.25

# The odds against a hand grow with each opponent, with each bet that others have made, and most with this round's.
_RISK_OF_AN_OPPONENT = 0.7
_RISK_OF_AN_EARLIER_BET = 0.6
_RISK_OF_A_BET = 3.6
_WEIGHT_OF_A_LIMIT_BET = 0.55
_STRONG_ENOUGH_TO_BET = 0.62
_STRONG_ENOUGH_TO_RAISE = 0.7
_TOO_STRONG_TO_CHECK = 0.93

# A limit bet cannot put a stack in at once, so a stack is short only when it is this many times smaller.
_SHORTER_UNDER_LIMIT = 3
_USUAL_SHARE_PLAYED = 0.35
_WIDTH_TO_SHOVE = 1.5
_WIDTH_TO_CALL_AT_EVENS, _WIDTH_FOR_BETTER_ODDS = 0.15, 0.9


class Style(Struct):
    """The parameters by which a simulated player bets. They are a config's style settings, as floats."""

    is_random: bool
    plays: float
    raises: float
    aggression: float
    bluffs: float
    stickiness: float
    bet_size: float
    short_stack: float
    """The stack, in big blinds, at which the player goes all in or folds. Zero at a cash table."""


class EquityTable(Struct):
    """How good each holding is in one variant, indexed by `holding_of`."""

    share_better: Annotated[list[float], KINDS * DETAILS]
    """The share of all starting hands that are better than the holding."""
    share_equal: Annotated[list[float], KINDS * DETAILS]
    """The share of all starting hands that are this holding."""
    equity: Annotated[list[list[float]], MAX_STREETS, KINDS * DETAILS]
    """The mean share of the pot against one opponent who plays every hand to the end."""


@inline_jit
def choose_bet(hand: Hand, style: Style, equity_table: EquityTable, rng: Generator) -> tuple[int, int]:
    """Choose a legal betting move for the simulated player to act. It returns the move, and the total of a raise."""
    if style.is_random:
        return _bet_at_random(hand, rng)
    holding = holding_of(hand, hand.actor)
    all_or_nothing = hand.street == 0 and style.short_stack > 0 and is_short(hand, style.short_stack)
    if hand.street == 0:
        place = equity_table.share_better[holding] + chance(rng) * equity_table.share_equal[holding]
        if all_or_nothing:
            move = Move.RAISE.value if place < share_to_commit(hand, style.plays) else Move.FOLD.value
        else:
            move = _on_starting_hand(hand, style, place)
    else:
        move = _on_later_street(hand, style, equity_table.equity[hand.street][holding], chance(rng))
    if move == Move.RAISE and why_raise_is_barred(hand) == Fault.NONE:
        return move, max_raise(hand) if all_or_nothing else _raise_total(hand, style)
    if hand.bring_in_due:
        return Move.BRING_IN.value, 0
    return (Move.FOLD.value if move == Move.FOLD and to_call(hand) > 0 else Move.CALL.value), 0


@inline_jit
def _on_starting_hand(hand: Hand, style: Style, place: float) -> int:
    """Play the best hands: more of them against fewer opponents, and fewer as the price rises."""
    width = raise_width = _WIDTH_BY_OPPONENTS[count(hand.live) - 1]
    for _ in range(hand.raise_count):
        raise_width *= _WIDTH_TO_RERAISE
    if place < style.raises * raise_width:
        return Move.RAISE.value
    if hand.raise_count == 0:
        # Only a player who likes to call comes in without raising.
        limps = style.raises + (style.plays - style.raises) * min(1.0, 10 * style.stickiness)
        share = limps * (_WIDTH_TO_DEFEND_A_BLIND if hand.bet[hand.actor] else 1.0)
    else:
        price_in_bets = max(1.0, to_call(hand) / hand.rules.bet_size[0])
        is_invested = hand.bet[hand.actor] >= hand.rules.bet_size[0]
        share = style.plays * (_WIDTH_TO_DEFEND_A_BLIND if is_invested else min(1.0, 0.45 + 5 * style.stickiness))
        if place >= share * width:
            return Move.FOLD.value
        share /= math.sqrt(price_in_bets * hand.raise_count)
    return Move.CALL.value if place < share * width else Move.FOLD.value


@inline_jit
def _on_later_street(hand: Hand, style: Style, equity: float, roll: float) -> int:
    """Bet strong hands and some weak ones, and call when the chance of winning is worth the price."""
    opponents, owed = count(hand.live) - 1, to_call(hand)
    risk = 1 + _RISK_OF_AN_OPPONENT * (opponents - 1)
    is_limit = hand.rules.structure == BettingStructure.LIMIT
    bets = _RISK_OF_AN_EARLIER_BET * (hand.raise_count - hand.raises_by[hand.actor])
    bets += _RISK_OF_A_BET * hand.bets_made * hand.bets_made
    risk += bets * (_WEIGHT_OF_A_LIMIT_BET if is_limit else 1.0)
    winning = equity / (equity + (1 - equity) * risk)
    streets_left = hand.rules.streets - 1 - hand.street
    always_bets = (streets_left == 0) & (winning > _TOO_STRONG_TO_CHECK)
    if owed == 0:
        bluffs = style.bluffs * (1 + (hand.last_raiser == hand.actor)) / opponents
        is_betting = _either(winning > _STRONG_ENOUGH_TO_BET, roll < style.aggression, roll < bluffs)
        return Move.RAISE.value if always_bets | is_betting else Move.CALL.value
    bluffs = style.bluffs / (4 * opponents) if hand.bets_made == 1 else 0.0
    if always_bets | _either(winning > _STRONG_ENOUGH_TO_RAISE, roll < style.aggression / 2, roll < bluffs):
        return Move.RAISE.value
    # Under limit betting a call is cheap, but it is often followed by the bets of the streets to come.
    later = streets_left * hand.raise_size / 2 if is_limit else 0.0
    price = (owed + later) / (hand.pot + owed + 2 * later)
    return Move.CALL.value if winning * (1 + 4 * style.stickiness) >= price else Move.FOLD.value


@inline_jit
def _either(is_strong: bool, if_strong: bool, if_weak: bool) -> bool:
    """One of two answers, chosen without a branch, which the processor could not predict."""
    return is_strong & if_strong | (not is_strong) & if_weak


@inline_jit
def _raise_total(hand: Hand, style: Style) -> int:
    minimum = standard_min_raise(hand)
    if hand.rules.structure == BettingStructure.LIMIT:
        return minimum
    pot_after_call = hand.pot + to_call(hand)
    if hand.street == 0 and hand.bets_made <= 1:
        wanted = _OPENING_RAISE * hand.price + max(0, hand.pot - 1.5 * hand.price)
    else:
        wanted = hand.price + pot_after_call * (max(1.0, style.bet_size) if hand.street == 0 else style.bet_size)
    # A bet of most of the stack goes all in instead.
    if wanted > 0.7 * all_in_total(hand, hand.actor):
        return max_raise(hand)
    return max(minimum, min(max_raise(hand), int(wanted / hand.rules.chip + 0.5) * hand.rules.chip))


@lean_jit
def _bet_at_random(hand: Hand, rng: Generator) -> tuple[int, int]:
    roll = chance(rng)
    if roll < 0.3 and why_raise_is_barred(hand) == Fault.NONE:
        minimum, maximum = standard_min_raise(hand), max_raise(hand)
        if roll < 0.05:
            return Move.RAISE.value, maximum
        if roll < 0.2 or hand.rules.structure == BettingStructure.LIMIT:
            return Move.RAISE.value, minimum
        return Move.RAISE.value, minimum + int(chance(rng) * (maximum - minimum) / hand.rules.chip) * hand.rules.chip
    if hand.bring_in_due:
        return Move.BRING_IN.value, 0
    return (Move.FOLD.value if roll > 0.75 and to_call(hand) > 0 else Move.CALL.value), 0


@lean_jit
def choose_discards(hand: Hand, style: Style, rng: Generator) -> int:
    """Choose the set of cards that the simulated player to act discards in a draw."""
    player = hand.actor
    if not style.is_random:
        return hand.held[player] ^ cards_to_keep(hand.held[player], hand.rules, hand.rules.streets - hand.street)
    discards = 0
    for slot in range(hand.card_count[player]):
        discards |= as_set(hand.cards[player][slot]) * below(rng, 2)
    return discards


@inline_jit
def _effective_stack(hand: Hand) -> int:
    return min(all_in_total(hand, hand.actor), max_callable(hand))


@inline_jit
def is_short(hand: Hand, big_blinds: float) -> bool:
    """Whether the player to act has at most `big_blinds` big blinds, or can win no more from any opponent."""
    scale = _SHORTER_UNDER_LIMIT if hand.rules.structure == BettingStructure.LIMIT else 1
    return scale * _effective_stack(hand) <= big_blinds * hand.rules.bet_size[0]


@lean_jit
def share_to_commit(hand: Hand, share_played: float) -> float:
    """The share of starting hands with which a tournament's short stack puts in all that it can."""
    depth, looseness = _effective_stack(hand), math.sqrt(share_played / _USUAL_SHARE_PLAYED)
    if hand.raise_count == 0 and depth > hand.price:
        # More hands the larger the pot is against the stack, and the fewer are left to call.
        opponents = count(hand.live) - 1
        return looseness * _WIDTH_TO_SHOVE / math.sqrt(depth / hand.pot * opponents * math.sqrt(opponents))
    winnable = hand.pot + max(0, depth - hand.price)
    for player in range(hand.players):
        winnable -= max(0, hand.bet[player] - depth)
    odds = winnable / max(1, depth - hand.bet[hand.actor])
    # A raise into a fuller table suggests a better hand.
    respect = math.sqrt((hand.players - 1) * max(1, hand.raise_count))
    return looseness * (_WIDTH_TO_CALL_AT_EVENS + _WIDTH_FOR_BETTER_ODDS * (odds - 1)) / respect
