"""Plays one hand on the compiled state machine, a given card or move at a time, and says why a move is illegal."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from housesim.cards.compiled_rankings import SUIT_BITS
from housesim.cards.deck import CARD_NAMES, DECK_SIZE, parse_cards
from housesim.core.money import Currency
from housesim.core.structs import new, restore, snapshot
from housesim.core.words import quoted
from housesim.games.poker.kernel import betting, cards, pots, streets
from housesim.games.poker.kernel.state import MAX_PLAYERS, UNKNOWN_CARD, Fault, Hand, Move, Phase, Rake, Rules

_DUE = {
    Phase.DEALING: "cards are still to be dealt",
    Phase.BETTING: "the betting round is not over",
    Phase.DRAWING: "the players are still to draw",
    Phase.READY_TO_SETTLE: "the play is over",
    Phase.SETTLED: "the hand is settled",
}
_REASONS = {
    Fault.NOT_IN_HAND: "that player is not in the hand",
    Fault.NO_CARD_DUE: "no card is due there",
    Fault.CARD_NOT_IN_DECK: "that card is not in this game's deck",
    Fault.CARD_ALREADY_DEALT: "that card has already been dealt",
    Fault.CARD_NOT_HELD: "the player was not dealt that card",
    Fault.MUST_BRING_IN: "the player must bring in or complete",
    Fault.NO_BRING_IN_DUE: "no bring-in is due",
    Fault.CANNOT_COVER_CALL: "the player has no chips beyond a call",
    Fault.NOBODY_CAN_CALL: "no other player has chips to call a raise",
    Fault.BETTING_NOT_REOPENED: "an all-in for less than a full raise does not reopen the betting",
    Fault.NOT_A_BET: "that is not a fold, a call, a bring-in or a raise",
    Fault.CARDS_UNKNOWN: "the cards of a hand at the showdown are not known",
}

_BETS = {"f": Move.FOLD, "cc": Move.CALL, "pb": Move.BRING_IN}


class IllegalMoveError(ValueError):
    """A move that breaks the rules of poker. The message gives the reason, and `fault` its code."""

    def __init__(self, fault: Fault, reason: str) -> None:
        super().__init__(reason)
        self.fault = fault


def card_set(cards_given: Iterable[int]) -> int:
    """Some cards as the kernel's set of cards, which has one bit for each. Unknown cards are left out."""
    return sum({1 << (card % 4 * SUIT_BITS + card // 4) for card in cards_given if card != UNKNOWN_CARD})


_CARD_OF_SET = {card_set([card]): card for card in range(DECK_SIZE)}


def cards_in(members: int) -> list[int]:
    """The cards in one of the kernel's sets of cards, highest first."""
    found, members = [], int(members)
    while members:
        found.append(_CARD_OF_SET[members & -members])
        members &= members - 1
    return sorted(found, reverse=True)


def names_of(cards_given: Iterable[int]) -> tuple[str, ...]:
    """The names of some cards, such as "As", with "??" for an unknown card."""
    return tuple("??" if card == UNKNOWN_CARD else CARD_NAMES[card] for card in cards_given)


def players_in(members: int) -> list[int]:
    """The players in one of the kernel's sets of players, in order."""
    return [player for player in range(MAX_PLAYERS) if members >> player & 1]


def cards_of(hand: Hand, player: int) -> list[int]:
    """The cards that a player holds, in the order in which they were dealt."""
    return list(map(int, hand.cards[player][: hand.card_count[player]]))


def reason_for(fault: Fault, hand: Hand, currency: Currency) -> str:
    """A Fault in words: why the move just tried on `hand` was illegal."""
    if fault is Fault.WRONG_PHASE:
        return _DUE[Phase(hand.phase)]
    if fault is Fault.OUT_OF_TURN:
        return f"it is player {hand.actor + 1}'s turn"
    if fault is Fault.WRONG_CALL:
        owed = betting.to_call(hand)
        return f"a call here is {currency.format(owed)}" if owed else "there is nothing to call"
    if fault is Fault.BETTING_CAPPED:
        return f"the round is capped at {hand.rules.most_bets} bets"
    if fault is Fault.MORE_THAN_STACK:
        return f"the player has only enough for {currency.format(betting.all_in_total(hand, hand.actor))}"
    if fault in (Fault.TOO_SMALL, Fault.TOO_LARGE, Fault.NOT_THE_FIXED_SIZE):
        minimum, maximum = map(currency.format, (betting.min_raise(hand), betting.max_raise(hand)))
        sizes = {Fault.TOO_SMALL: f"at least {minimum}", Fault.TOO_LARGE: f"at most {maximum}"}
        allowed = minimum if minimum == maximum else sizes.get(fault, f"{minimum} or {maximum}")
        return f"a bet or raise here is to {allowed}"
    return _REASONS[fault]


class ScriptedHand:
    """One hand, played from given cards and moves.

    Players are numbered from 0, from the button's left. An illegal move raises IllegalMoveError and changes nothing.
    """

    def __init__(
        self,
        rules: Rules,
        currency: Currency,
        stacks: Sequence[int],
        antes: Sequence[int] = (),
        blinds: Sequence[int] = (),
        *,
        last_blind: int | None = None,
        antes_are_dead: bool = False,
    ) -> None:
        if not 2 <= len(stacks) <= MAX_PLAYERS or min(stacks) <= 0:
            raise ValueError(f"a hand needs from 2 to {MAX_PLAYERS} players, each with chips")
        if last_blind is None:
            # Heads-up the button posts first, so between equal blinds the other player's is the last.
            order = -1 if len(stacks) == 2 else 1
            last_blind = max(range(len(blinds)), key=lambda player: (blinds[player], order * player), default=-1)
        self._currency = currency
        given = {"stack": list(stacks), "antes": list(antes), "blinds": list(blinds), "last_blind": last_blind}
        self.state = new(Hand, rules=rules, players=len(stacks), antes_are_dead=antes_are_dead, **given)
        streets.begin_hand(self.state)

    @property
    def stacks(self) -> list[int]:
        return list(map(int, self.state.stack[: self.state.players]))

    def deal(self, player: int, cards_given: Iterable[int]) -> None:
        self._each_card(partial(cards.deal_to_player, self.state, self._seated(player)), cards_given)

    def deal_board(self, cards_given: Iterable[int]) -> None:
        self._each_card(partial(cards.deal_to_board, self.state), cards_given)

    def act(self, player: int, move: Move, total: int = 0) -> None:
        """Have a player fold, call, bring in, or raise to `total`."""
        self._check(betting.act(self.state, self._seated(player), move.value, total))

    def discard(self, player: int, cards_given: Sequence[int]) -> None:
        known, unknown = card_set(cards_given), cards_given.count(UNKNOWN_CARD)
        if known.bit_count() + unknown < len(cards_given):
            self._check(Fault.CARD_NOT_HELD)
        self._check(cards.discard(self.state, self._seated(player), known, unknown))

    def show(self, player: int, cards_given: Iterable[int]) -> None:
        self._each_card(partial(cards.show, self.state, self._seated(player)), cards_given)

    def muck(self, player: int) -> None:
        self._check(cards.muck(self.state, self._seated(player)))

    def settle(self, rake: Rake) -> None:
        """Take the rake and pay the winners."""
        self._check(pots.settle(self.state, rake))

    def _each_card(self, move: Callable[[int], Fault], cards_given: Iterable[int]) -> None:
        """Make a move with each card. If any is illegal, undo them all."""
        before = snapshot(self.state)
        try:
            for card in cards_given:
                self._check(move(card))
        except IllegalMoveError:
            restore(self.state, before)
            raise

    def _seated(self, player: int) -> int:
        # Compiled code does not check bounds.
        if not 0 <= player < self.state.players:
            self._check(Fault.NOT_IN_HAND)
        return player

    def _check(self, fault: Fault) -> None:
        if fault is not Fault.NONE:
            raise IllegalMoveError(fault, reason_for(fault, self.state, self._currency))


def play_action(hand: ScriptedHand, action: str, currency: Currency) -> None:
    """Play one action in Poker Hand History notation, such as "p1 cbr 20".

    It raises IllegalMoveError for an action that breaks the rules, and ValueError for one that cannot be read.
    """
    match action.partition("#")[0].split():
        case ["d", "dh", player, cards]:
            hand.deal(_player(player), _cards(cards))
        case ["d", "db", cards]:
            hand.deal_board(_cards(cards))
        case [player, "cbr", total]:
            hand.act(_player(player), Move.RAISE, currency.parse(total))
        case [player, code] if code in _BETS:
            hand.act(_player(player), _BETS[code])
        case [player, "sd", *cards]:
            hand.discard(_player(player), _cards("".join(cards)))
        case [player, "sm"]:
            hand.muck(_player(player))
        case [player, "sm", cards]:
            hand.show(_player(player), [] if cards == "-" else _cards(cards))
        case []:
            pass
        case _:
            raise ValueError(f"{quoted(action)} is no action")


def _player(name: str) -> int:
    if not re.fullmatch(r"p[0-9]{1,2}", name):
        raise ValueError(f"{quoted(name)} is no player")
    return int(name[1:]) - 1


def _cards(text: str) -> list[int]:
    parts = re.split(r"(\?\?)", text)
    return [card for part in parts for card in ([UNKNOWN_CARD] if part == "??" else parse_cards(part))]
