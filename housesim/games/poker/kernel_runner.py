"""Runs a poker kernel to the end of a batch of hands, and reads back the hands that it recorded.

The kernel stops whenever a user's Python function is to act. The function is then shown its turn, and its answer is
passed back.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.cards.deck import parse_cards
from housesim.core.errors import InputError
from housesim.core.money import Currency
from housesim.core.turn import Turn
from housesim.core.words import choose
from housesim.games.poker.kernel.betting import max_raise, min_raise, to_call, why_raise_is_barred
from housesim.games.poker.kernel.simulated_hand import BY_STYLE, NO_MOVE, Moves, SimulatedHand, StopReason
from housesim.games.poker.kernel.state import Fault, Hand, Move, Phase
from housesim.games.poker.scripted_hand import card_set, cards_in, cards_of, names_of, players_in, reason_for
from housesim.games.poker.settings import Settings

# Few enough that the kernel's sums cannot wrap at the largest stakes, and that a batch of records stays small.
HANDS_AT_ONCE, RECORDED_AT_ONCE = 25_000, 4_000

_MOVES = {"fold": Move.FOLD, "check": Move.CALL, "call": Move.CALL, "bring-in": Move.BRING_IN}
_RAISES = dict.fromkeys(("raise", "bet", "complete"), Move.RAISE)


class RecordedHand(NamedTuple):
    """One finished hand in Python values. Lists are by player, from the button's left, and seats count from 0."""

    number: int
    """The hand's number in the run, from 1."""
    moves: Moves
    """Rows of a Move, its player, and its card, set of cards or amount."""
    variant: int
    last_blind: int
    antes_are_dead: bool
    pot: int
    rake: int
    jackpot_drop: int
    seats: Sequence[int]
    antes: Sequence[int]
    blinds: Sequence[int]
    fees: Sequence[int]
    starting_stacks: Sequence[int]
    finishing_stacks: Sequence[int]
    winnings: Sequence[int]
    jackpot_won: Sequence[int]

    def net(self, player: int) -> int:
        """A player's profit on the hand, after any seat fee and jackpot payout."""
        in_the_hand = self.finishing_stacks[player] - self.starting_stacks[player]
        return in_the_hand - self.fees[player] + self.jackpot_won[player]


class KernelRunner:
    """Calls a kernel that plays hands until it is done, and supplies whatever it stops for."""

    def __init__(
        self,
        simulated: SimulatedHand,
        settings: Settings,
        player_at: Callable[[int], tuple[Callable[[Turn], object], str]],
    ) -> None:
        """`player_at` gives the function at a seat, from 0, and words that name the player and hand in an error."""
        self._simulated, self._settings, self._player_at = simulated, settings, player_at
        self._moves = np.empty((64, 3), np.int64)

    def run(self, kernel: Callable[[Moves, int, int], int], is_recording: bool) -> None:
        """Run the kernel to its end. It raises InputError if a Python function gives an illegal answer."""
        simulated, currency = self._simulated, self._settings.currency
        simulated.is_recording, simulated.hands_recorded, simulated.moves_recorded = is_recording, 0, 0
        move, value, answer, where = NO_MOVE, 0, None, ""
        while (stop := kernel(self._moves, move, value)) != StopReason.DONE:
            if stop == StopReason.MOVES_FULL:
                self._moves, move = np.concatenate([self._moves, self._moves]), NO_MOVE
            elif stop == StopReason.PYTHON_TO_ACT:
                turn = turn_at(simulated, self._settings)
                player, where = self._player_at(turn.seat - 1)
                answer = player(turn)
                try:
                    move, value = read_answer(answer, simulated.hand, currency)
                except ValueError as error:
                    raise _illegal_answer(where, answer, str(error)) from None
            else:
                raise _illegal_answer(where, answer, reason_for(Fault(stop), simulated.hand, currency))

    def recorded_hands(self, records: NDArray[Any], first_hand: int) -> Iterator[RecordedHand]:
        """The hands that the last `run` recorded, numbered from `first_hand`."""
        moves, kept = self._moves[: self._simulated.moves_recorded].copy(), records[: self._simulated.hands_recorded]
        ends, numbers = kept["moves_end"].tolist(), range(first_hand, first_hand + len(kept))
        columns = [per_hand(kept[name], kept["players"]) for name in RecordedHand._fields[2:]]
        by_hand = (moves[start:end] for start, end in pairwise([0, *ends]))
        return map(RecordedHand._make, zip(numbers, by_hand, *columns, strict=True))


def per_hand(column: NDArray[Any], players: NDArray[Any]) -> Iterable[Any]:
    """A field of some records in Python values, with a per-player list cut to the number of players in its hand."""
    if column.ndim == 1:
        return list(column.tolist())
    values = column[np.arange(column.shape[1]) < players[:, None]].tolist()
    return [values[start:end] for start, end in pairwise([0, *players.cumsum().tolist()])]


def _illegal_answer(where: str, answer: object, reason: str) -> InputError:
    return InputError(f"players: {where}: {answer!r} is not a legal answer: {reason}")


def turn_at(simulated: SimulatedHand, settings: Settings) -> Turn:
    """What the player to act can see of the hand, as the Turn that a user's function is given."""
    hand = simulated.hand
    is_draw = bool(hand.phase == Phase.DRAWING)
    can_raise = not is_draw and why_raise_is_barred(hand) is Fault.NONE
    seats = {player: int(simulated.record.seats[player]) + 1 for player in players_in(int(hand.live))}
    money, stacks, bets, showing, drew = settings.currency.decimal, hand.stack, hand.bet, hand.showing, hand.drew
    return Turn(
        variant=settings.variant[simulated.variant].name,
        street=int(hand.street),
        is_draw=is_draw,
        seat=seats[hand.actor],
        cards=names_of(cards_of(hand, hand.actor)),
        board=names_of(hand.board[: hand.board_count]),
        pot=money(hand.pot),
        to_call=money(0 if is_draw else to_call(hand)),
        must_bring_in=bool(hand.bring_in_due),
        min_raise_to=money(min_raise(hand)) if can_raise else None,
        max_raise_to=money(max_raise(hand)) if can_raise else None,
        stacks={seat: money(stacks[player]) for player, seat in seats.items()},
        bets={seat: money(0 if is_draw else bets[player]) for player, seat in seats.items()},
        up_cards={seat: names_of(cards_in(showing[player])) for player, seat in seats.items()},
        drew={seat: int(drew[player]) for player, seat in seats.items()},
    )


def read_answer(answer: object, hand: Hand, currency: Currency) -> tuple[int, int]:
    """A user function's answer as the kernel's move and value. It raises ValueError if the answer is no move."""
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
