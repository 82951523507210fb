"""How a tournament's players start a hand with little to play for: all in, or out."""

import math

from housesim.core.bits import count
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.poker.kernel.betting import all_in_total, most_that_can_be_called
from housesim.games.poker.kernel.state import Hand, Structure

# A limit bet cannot put a stack in at once, so a stack is short only when it is this many times smaller.
_SHORTER_UNDER_LIMIT = 3
_USUAL_SHARE_PLAYED = 0.35
_WIDTH_TO_SHOVE = 1.5
_WIDTH_TO_CALL_AT_EVENS, _WIDTH_FOR_BETTER_ODDS = 0.15, 0.9


@inline_jit
def _depth(hand: Hand) -> int:
    return min(all_in_total(hand, hand.actor), most_that_can_be_called(hand))


@inline_jit
def is_short(hand: Hand, big_blinds: float) -> bool:
    """Whether the player to act has no more than that, or can win no more from anybody."""
    scale = _SHORTER_UNDER_LIMIT if hand.rules.structure == Structure.LIMIT else 1
    return scale * _depth(hand) <= big_blinds * hand.rules.bet_size[0]


@lean_jit
def share_to_commit(hand: Hand, share_played: float) -> float:
    """The share of starting hands with which a short stack puts in all that it can."""
    depth, taste = _depth(hand), math.sqrt(share_played / _USUAL_SHARE_PLAYED)
    if hand.raise_count == 0 and depth > hand.price:
        # More hands the larger the pot is against the stack, and the fewer are left to call.
        opponents = count(hand.live) - 1
        return taste * _WIDTH_TO_SHOVE / math.sqrt(depth / hand.pot * opponents * math.sqrt(opponents))
    winnable = hand.pot + max(0, depth - hand.price)
    for player in range(hand.players):
        winnable -= max(0, hand.bet[player] - depth)
    odds = winnable / max(1, depth - hand.bet[hand.actor])
    # A raise into a fuller table stands for a better hand.
    respect = math.sqrt((hand.players - 1) * max(1, hand.raise_count))
    return taste * (_WIDTH_TO_CALL_AT_EVENS + _WIDTH_FOR_BETTER_ODDS * (odds - 1)) / respect
