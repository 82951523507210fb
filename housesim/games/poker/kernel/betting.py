"""Folds, calls, bring-ins and raises, under limit, pot-limit and no-limit rules."""

from housesim.core.bits import lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.poker.kernel.state import BettingStructure, Fault, Hand, Move, Phase
from housesim.games.poker.kernel.streets import NOT_ACTED, all_players, pass_turn, put_chips


@inline_jit
def to_call(hand: Hand) -> int:
    """What the player to act must add to call, up to their stack."""
    return min(hand.price - hand.bet[hand.actor], hand.stack[hand.actor])


@inline_jit
def all_in_total(hand: Hand, player: int) -> int:
    """A player's total bet for this round if they went all in."""
    return hand.bet[player] + hand.stack[player]


@inline_jit
def max_callable(hand: Hand) -> int:
    """The largest total bet for this round that any opponent of the player to act could match."""
    maximum = 0
    for other in all_players(hand):
        if hand.live >> other & 1 and other != hand.actor:
            maximum = max(maximum, all_in_total(hand, other))
    return maximum


@inline_jit
def _somebody_can_call_more(hand: Hand) -> bool:
    others = hand.live & ~hand.all_in & ~(1 << hand.actor)
    while others and all_in_total(hand, lowest(others)) <= hand.price:
        others &= others - 1
    return others != 0


@inline_jit
def why_raise_is_barred(hand: Hand) -> Fault:
    """Why the player to act may not bet or raise at all, or Fault.NONE if they may."""
    if all_in_total(hand, hand.actor) <= max(hand.price, hand.rules.bring_in if hand.bring_in_due else 0):
        return Fault.CANNOT_COVER_CALL
    if not _somebody_can_call_more(hand):
        return Fault.NOBODY_CAN_CALL
    acted_at = hand.price_when_acted[hand.actor]
    if hand.rules.structure == BettingStructure.LIMIT:
        if hand.bets_made >= hand.rules.most_bets:
            return Fault.BETTING_CAPPED
        met_only_the_bring_in = hand.street == 0 and acted_at <= hand.rules.bring_in
        faces_half_a_bet = 2 * (hand.price - acted_at) >= hand.raise_size
        is_reopened = hand.full_bet > acted_at and (faces_half_a_bet or met_only_the_bring_in)
    else:
        # Several short all-ins reopen the betting once they add up to a full raise.
        is_reopened = hand.price - acted_at >= hand.raise_size
    return Fault.NONE if acted_at == NOT_ACTED or is_reopened else Fault.BETTING_NOT_REOPENED


@inline_jit
def _full_raise(hand: Hand) -> int:
    return (hand.full_bet if hand.rules.structure == BettingStructure.LIMIT else hand.price) + hand.raise_size


@inline_jit
def standard_min_raise(hand: Hand) -> int:
    """The total of a minimum full raise by the player to act, or their all-in total if that is less."""
    return min(_full_raise(hand), all_in_total(hand, hand.actor))


@inline_jit
def min_raise(hand: Hand) -> int:
    """The smallest total that the player to act may raise to. A raise may stop at all that any opponent can call."""
    return min(standard_min_raise(hand), max_callable(hand))


@inline_jit
def max_raise(hand: Hand) -> int:
    """The largest total that the player to act may raise to, under the betting structure and with their stack."""
    maximum = all_in_total(hand, hand.actor)
    if hand.rules.structure == BettingStructure.POT_LIMIT:
        return min(maximum, max(_full_raise(hand), 2 * hand.price - hand.bet[hand.actor] + hand.pot))
    if hand.rules.structure == BettingStructure.LIMIT:
        return min(maximum, hand.full_bet + _big_bet(hand) if hand.big_bet_allowed else _full_raise(hand))
    return maximum


@inline_jit
def _big_bet(hand: Hand) -> int:
    return hand.rules.bet_size[hand.rules.streets - 1]


@inline_jit
def _raise_fault(hand: Hand, total: int) -> Fault:
    barred = why_raise_is_barred(hand)
    if barred != Fault.NONE:
        return barred
    if total > all_in_total(hand, hand.actor):
        return Fault.MORE_THAN_STACK
    if total < standard_min_raise(hand) and total < max_callable(hand):
        return Fault.TOO_SMALL
    maximum = max_raise(hand)
    if total > maximum:
        return Fault.TOO_LARGE
    is_between_sizes = total != maximum and total != _full_raise(hand)
    if hand.rules.structure == BettingStructure.LIMIT and is_between_sizes and total != max_callable(hand):
        return Fault.NOT_THE_FIXED_SIZE
    return Fault.NONE


@lean_jit
def move_fault(hand: Hand, move: int, total: int) -> Fault:
    """Why a betting move by the player to act is illegal, or Fault.NONE. `total` is what a raise is to."""
    if move == Move.RAISE:
        return _raise_fault(hand, total)
    if move == Move.BRING_IN:
        return Fault.NONE if hand.bring_in_due else Fault.NO_BRING_IN_DUE
    if move != Move.FOLD and move != Move.CALL:
        return Fault.NOT_A_BET
    is_evading = hand.bring_in_due and (move == Move.CALL or hand.bring_in_is_forced)
    return Fault.MUST_BRING_IN if is_evading else Fault.NONE


@inline_jit
def act(hand: Hand, player: int, move: int, total: int) -> Fault:
    """Have a player fold, call, bring in, or raise to `total`.

    An illegal move returns its Fault and changes nothing.
    """
    if hand.phase != Phase.BETTING:
        return Fault.WRONG_PHASE
    expected = hand.actor
    if player != expected and not (hand.opener_unknown and hand.to_act >> player & 1):
        return Fault.OUT_OF_TURN
    hand.actor = player
    fault = move_fault(hand, move, total)
    if fault != Fault.NONE:
        hand.actor = expected
        return fault
    make_move(hand, move, total)
    return Fault.NONE


@inline_jit
def make_move(hand: Hand, move: int, total: int) -> None:
    """Make a betting move for the player to act and pass the turn, without checking that the move is legal."""
    player = hand.actor
    if move == Move.FOLD:
        hand.live ^= 1 << player
    elif move == Move.CALL:
        put_chips(hand, player, to_call(hand))
    elif move == Move.BRING_IN:
        _bring_in(hand)
    else:
        _raise_to(hand, total)
    hand.price_when_acted[player] = hand.price
    hand.bring_in_due &= move == Move.FOLD
    hand.opener_unknown = False
    hand.to_act &= ~(1 << player)
    pass_turn(hand, player)


@inline_jit
def _bring_in(hand: Hand) -> None:
    hand.price = hand.rules.bring_in
    put_chips(hand, hand.actor, hand.price)
    if hand.price >= hand.raise_size:
        hand.full_bet, hand.bets_made = hand.price, 1


@inline_jit
def _raise_to(hand: Hand, total: int) -> None:
    if hand.rules.structure == BettingStructure.LIMIT:
        is_full = 2 * (total - hand.full_bet) >= hand.raise_size
        if total > _full_raise(hand):
            hand.raise_size = _big_bet(hand)
    else:
        is_full = total >= _full_raise(hand)
        hand.raise_size = max(hand.raise_size, total - hand.price)
    if is_full:
        hand.full_bet = total
        hand.bets_made += 1
    put_chips(hand, hand.actor, total - hand.bet[hand.actor])
    hand.price = total
    hand.last_raiser = hand.actor
    hand.raise_count += 1
    hand.raises_by[hand.actor] += 1
    hand.to_act = hand.live & ~hand.all_in
