"""The simulated dealer: an unbiased shuffle, made one card at a time as the cards are needed."""

from typing import Annotated

from housesim.cards.compiled_rankings import as_set
from housesim.cards.deck import DECK_SIZE
from housesim.core.bits import lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import Generator, State, keep_state, next_below, state_of
from housesim.core.structs import Struct
from housesim.games.poker.kernel.cards import cards_in_live_hands, give_cards, turn_board_card
from housesim.games.poker.kernel.holdings import read_board
from housesim.games.poker.kernel.state import Hand
from housesim.games.poker.kernel.streets import all_players, open_betting, starts_with_a_draw


class Deck(Struct):
    """The cards not yet dealt, which are the first `left` of `stub`, and the generator that picks among them."""

    generator: Generator
    stub: Annotated[list[int], DECK_SIZE]
    left: int


@inline_jit
def reset_deck(deck: Deck, hand: Hand) -> None:
    """Put every card back in the deck in order, so that a hand's deal does not depend on the hand before."""
    first = 4 * hand.rules.lowest_rank
    deck.left = DECK_SIZE - first
    for place in range(DECK_SIZE):
        deck.stub[place] = first + place


@inline_jit
def _next_card(deck: Deck, left: int, state: State) -> tuple[int, State]:
    """Draw one of the first `left` cards of the stub at random. The last of them takes its place."""
    place, state = next_below(state, left)
    card = deck.stub[place]
    deck.stub[place] = deck.stub[left - 1]
    return card, state


@lean_jit
def _reshuffle_muck(deck: Deck, hand: Hand) -> None:
    """Refill an empty stub from the muck, without this draw's discards.

    If nothing else is left, it takes the discards of the players who have already drawn.
    """
    for left_out in (hand.live, hand.awaiting_cards):
        unavailable = cards_in_live_hands(hand)
        for player in range(hand.players):
            unavailable |= hand.discards[player] if left_out >> player & 1 else 0
        for card in range(4 * hand.rules.lowest_rank, DECK_SIZE):
            if not unavailable & as_set(card):
                deck.stub[deck.left] = card
                deck.left += 1
        if deck.left:
            return


@inline_jit
def deal_street(deck: Deck, hand: Hand) -> None:
    """Deal every card that is due to the players and the board, and open the betting."""
    state = state_of(deck.generator)
    # An unseen burn changes no chances, so it is made only in draws, where it decides when the stub runs out.
    if starts_with_a_draw(hand) and deck.left:
        _, state = _next_card(deck, deck.left, state)
        deck.left -= 1
    if hand.street == 0 and not hand.rules.is_stud and hand.rules.down_cards[0] == 2:
        state = _deal_two_each(deck, hand, state)
    while hand.awaiting_cards:
        if deck.left == 0:
            _reshuffle_muck(deck, hand)
        state = _deal_due_cards(deck, hand, lowest(hand.awaiting_cards), state)
    for _ in range(hand.board_due):
        card, state = _next_card(deck, deck.left, state)
        deck.left -= 1
        turn_board_card(hand, card)
    if hand.board_set:
        read_board(hand)
    keep_state(deck.generator, state)
    open_betting(hand)


@inline_jit
def _deal_two_each(deck: Deck, hand: Hand, state: State) -> State:
    """Deal hold'em's hole cards as `_deal_due_cards` and `give_cards` would, but with no loop for each player."""
    left = deck.left
    for player in all_players(hand):
        first, state = _next_card(deck, left, state)
        second, state = _next_card(deck, left - 1, state)
        hand.cards[player][0], hand.cards[player][1], left = first, second, left - 2
        hand.held[player], hand.card_count[player], hand.cards_due[player] = as_set(first) | as_set(second), 2, 0
        hand.seen |= hand.held[player]
    hand.cards_dealt, hand.awaiting_cards, deck.left = deck.left - left, 0, left
    return state


@inline_jit
def _deal_due_cards(deck: Deck, hand: Hand, player: int, state: State) -> State:
    """Give a player all the cards that are due, or all that the stub has."""
    due, left, slot = hand.cards_due[player], deck.left, hand.card_count[player]
    number, down, known, face_up = min(due, left), due - hand.rules.up_cards[hand.street], 0, 0
    for each in range(number):
        card, state = _next_card(deck, left - each, state)
        hand.cards[player][slot + each] = card
        known |= as_set(card)
        face_up |= as_set(card) if hand.rules.is_stud and each >= down else 0
    deck.left = left - number
    give_cards(hand, player, number, known, face_up)
    return state
