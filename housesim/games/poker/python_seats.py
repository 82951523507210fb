"""Lets a user's function play a seat: shows it the turn, and reads its answer."""

from collections.abc import Iterable

from housesim.cards.deck import parse_cards
from housesim.core.money import Currency
from housesim.core.turn import Turn
from housesim.core.words import choose
from housesim.games.poker.kernel.betting import least_raise, most_raise, raise_barred, to_call
from housesim.games.poker.kernel.felt import BY_STYLE, Felt
from housesim.games.poker.kernel.state import Fault, Hand, Move, Phase
from housesim.games.poker.machine import card_set, cards_in, cards_of, names_of, players_in
from housesim.games.poker.settings import Settings

_MOVES = {"fold": Move.FOLD, "check": Move.CALL, "call": Move.CALL, "bring-in": Move.BRING_IN}
_RAISES = dict.fromkeys(("raise", "bet", "complete"), Move.RAISE)


def turn_at(felt: Felt, settings: Settings) -> Turn:
    hand = felt.hand
    is_draw = bool(hand.phase == Phase.DRAWING)
    can_raise = not is_draw and raise_barred(hand) is Fault.NONE
    seats = {player: int(felt.record.seats[player]) + 1 for player in players_in(int(hand.live))}
    money, stacks, bets, showing, drew = settings.currency.decimal, hand.stack, hand.bet, hand.showing, hand.drew
    return Turn(
        variant=settings.variant[felt.variant].name,
        street=int(hand.street),
        is_draw=is_draw,
        seat=seats[hand.actor],
        cards=names_of(cards_of(hand, hand.actor)),
        board=names_of(hand.board[: hand.board_count]),
        pot=money(hand.pot),
        to_call=money(0 if is_draw else to_call(hand)),
        must_bring_in=bool(hand.bring_in_due),
        min_raise_to=money(least_raise(hand)) if can_raise else None,
        max_raise_to=money(most_raise(hand)) if can_raise else None,
        stacks={seat: money(stacks[player]) for player, seat in seats.items()},
        bets={seat: money(0 if is_draw else bets[player]) for player, seat in seats.items()},
        up_cards={seat: names_of(cards_in(showing[player])) for player, seat in seats.items()},
        drew={seat: int(drew[player]) for player, seat in seats.items()},
    )


def read_answer(answer: object, hand: Hand, currency: Currency) -> tuple[int, int]:
    """The move and its value. Raises ValueError where the answer is no move at all."""
    if answer is None:
        return BY_STYLE, 0
    if hand.phase == Phase.DRAWING:
        if not isinstance(answer, Iterable):
            raise ValueError("a draw is answered with the cards to discard")
        return Move.DISCARD.value, card_set(
            parse_cards(answer if isinstance(answer, str) else " ".join(map(str, answer)))
        )
    if isinstance(answer, tuple | list) and len(answer) == 2:
        move, total = choose(str(answer[0]), _RAISES), currency.parse(str(answer[1]))
        if total % hand.rules.chip:
            raise ValueError(f"that cannot be made from chips of {currency.format(hand.rules.chip)}")
        return move.value, total
    if not isinstance(answer, str) or answer in _RAISES:
        raise ValueError("a bet is answered with 'fold', 'check', 'call', 'bring-in' or ('raise', total)")
    if answer.lower() == "check" and to_call(hand):
        raise ValueError(f"there is {currency.format(to_call(hand))} to call")
    return choose(answer, _MOVES).value, 0
