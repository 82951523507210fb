"""Cards coming into and leaving a hand: deals, discards, shows and mucks. Any of them may be unknown."""

from housesim.cards.compiled_rankings import as_set
from housesim.core.bits import count, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.poker.kernel.state import UNKNOWN_CARD, Fault, Hand, Phase
from housesim.games.poker.kernel.streets import deck_size, open_betting, starts_with_a_draw


@inline_jit
def cards_in_live_hands(hand: Hand) -> int:
    """The set of known cards that are on the board or held by players who have not folded."""
    cards = hand.board_set
    for player in range(hand.players):
        if hand.live >> player & 1:
            cards |= hand.held[player]
    return cards


@inline_jit
def card_fault(hand: Hand, card: int, own_discards: int) -> Fault:
    """Why a card cannot be dealt now, or Fault.NONE. After a reshuffle, nobody is dealt their `own_discards`."""
    if card == UNKNOWN_CARD:
        return Fault.NONE
    if card >> 2 < hand.rules.lowest_rank:
        return Fault.CARD_NOT_IN_DECK
    if not hand.seen & as_set(card):
        return Fault.NONE
    # In a draw the muck comes back once the stub has run out. Each draw so far has burned a card.
    was_reshuffled = starts_with_a_draw(hand) and hand.cards_dealt + hand.street >= deck_size(hand)
    if was_reshuffled and not as_set(card) & (cards_in_live_hands(hand) | own_discards):
        return Fault.NONE
    return Fault.CARD_ALREADY_DEALT


@inline_jit
def _as_known(card: int) -> int:
    return 0 if card == UNKNOWN_CARD else as_set(card)


@inline_jit
def deal_to_player(hand: Hand, player: int, card: int) -> Fault:
    """Deal one card to a player, or return why that is illegal. A street's face-down cards come first."""
    if hand.phase != Phase.DEALING:
        return Fault.WRONG_PHASE
    if not hand.awaiting_cards >> player & 1:
        return Fault.NO_CARD_DUE
    fault = card_fault(hand, card, hand.discards[player])
    if fault == Fault.NONE:
        hand.cards[player][hand.card_count[player]] = card
        is_up = hand.cards_due[player] <= hand.rules.up_cards[hand.street]
        give_cards(hand, player, 1, _as_known(card), _as_known(card) if is_up else 0)
        bet_once_dealt(hand)
    return fault


@inline_jit
def give_cards(hand: Hand, player: int, number: int, known: int, face_up: int) -> None:
    """Account for `number` cards just written after a player's last. `known` and `face_up` are sets of them."""
    hand.cards_dealt += number
    hand.seen |= known
    hand.held[player] |= known
    hand.showing[player] |= face_up
    hand.card_count[player] += number
    hand.cards_due[player] -= number
    hand.awaiting_cards ^= (hand.cards_due[player] == 0) << player


@inline_jit
def deal_to_board(hand: Hand, card: int) -> Fault:
    """Deal one card to the board, or return why that is illegal."""
    if hand.phase != Phase.DEALING:
        return Fault.WRONG_PHASE
    if hand.board_due == 0:
        return Fault.NO_CARD_DUE
    fault = card_fault(hand, card, 0)
    if fault == Fault.NONE:
        turn_board_card(hand, card)
        bet_once_dealt(hand)
    return fault


@inline_jit
def turn_board_card(hand: Hand, card: int) -> None:
    """Put a card on the board, without checking that it is legal."""
    hand.cards_dealt += 1
    hand.seen |= _as_known(card)
    hand.board_set |= _as_known(card)
    hand.board[hand.board_count] = card
    hand.board_count += 1
    hand.board_due -= 1


@inline_jit
def bet_once_dealt(hand: Hand) -> None:
    """Open the betting round if every card of the street has been dealt."""
    if hand.awaiting_cards == 0 and hand.board_due == 0:
        open_betting(hand)


@inline_jit
def _unknown_count(hand: Hand, player: int) -> int:
    return hand.card_count[player] - count(hand.held[player])


@lean_jit
def discard(hand: Hand, player: int, cards: int, unknown: int) -> Fault:
    """Have a player discard the set `cards`, and `unknown` more that nobody saw. With neither, they stand pat."""
    if hand.phase != Phase.DRAWING:
        return Fault.WRONG_PHASE
    if player != hand.actor:
        return Fault.OUT_OF_TURN
    first_seen = cards & ~hand.held[player]
    unknown_left = _unknown_count(hand, player) - count(first_seen) - unknown
    if unknown_left < 0:
        return Fault.CARD_NOT_HELD
    may_have_been_reshuffled = hand.cards_dealt + hand.street > deck_size(hand)
    if first_seen and first_seen & (cards_in_live_hands(hand) if may_have_been_reshuffled else hand.seen):
        return Fault.CARD_ALREADY_DEALT
    kept = 0
    for slot in range(hand.card_count[player]):
        card = hand.cards[player][slot]
        unknown_left -= card == UNKNOWN_CARD
        hand.cards[player][kept] = card
        kept += unknown_left >= 0 if card == UNKNOWN_CARD else cards & as_set(card) == 0
    hand.drew[player] = hand.cards_due[player] = hand.card_count[player] - kept
    hand.card_count[player] = kept
    hand.held[player] &= ~cards
    hand.discards[player] = cards
    hand.seen |= cards
    hand.awaiting_cards |= (hand.cards_due[player] > 0) << player
    hand.to_act ^= 1 << player
    if hand.to_act:
        hand.actor = lowest(hand.to_act)
    else:
        hand.phase = Phase.DEALING
        bet_once_dealt(hand)
    return Fault.NONE


@lean_jit
def show(hand: Hand, player: int, card: int) -> Fault:
    """Have a player show a card: one that they are known to hold, or one in place of an unknown card."""
    if card == UNKNOWN_CARD or hand.held[player] & as_set(card):
        return Fault.NONE
    if _unknown_count(hand, player) == 0:
        return Fault.CARD_NOT_HELD
    fault = card_fault(hand, card, 0)
    if fault != Fault.NONE:
        return fault
    slot = 0
    while hand.cards[player][slot] != UNKNOWN_CARD:
        slot += 1
    hand.cards[player][slot] = card
    hand.held[player] |= as_set(card)
    hand.seen |= as_set(card)
    return Fault.NONE


@lean_jit
def muck(hand: Hand, player: int) -> Fault:
    """Have a player muck at the showdown, which gives up every pot that somebody else still contests."""
    is_running_out = hand.phase == Phase.DEALING and count(hand.live & ~hand.all_in) <= 1
    if hand.phase != Phase.READY_TO_SETTLE and not is_running_out:
        return Fault.WRONG_PHASE
    if not hand.live >> player & 1:
        return Fault.NOT_IN_HAND
    for other in range(hand.players):
        hand.mucked[player] = max(hand.mucked[player], hand.mucked[other] + (other != player))
    return Fault.NONE
