"""Recorded events in words, and what is wrong with those that the state machine refuses."""

from housesim.auditing.findings import FindingKind
from housesim.auditing.histories.judgement import Flaw
from housesim.core.hand_events import Event, parts_of, unpacked
from housesim.games.poker.kernel.state import UNKNOWN_CARD, Fault, Phase
from housesim.games.poker.replayer import Replayer
from housesim.games.poker.scripted_hand import cards_of, names_of, reason_for
from housesim.records.histories.hand import HandRecord

DEALERS_EVENTS = (Event.BOARD, Event.OTHER_BOARD, Event.DEAL_UNSEEN)

_CARD_FAULTS = (Fault.NO_CARD_DUE, Fault.CARD_NOT_IN_DECK, Fault.CARD_ALREADY_DEALT, Fault.CARD_NOT_HELD)
_WORDS = {
    Event.FOLD: "folds",
    Event.CALL: "checks or calls",
    Event.CALL_FOR: "calls {chips}",
    Event.RAISE_TO: "bets or raises to {chips}",
    Event.RAISE_BY: "bets or raises, adding {chips}",
    Event.BRING_IN: "brings in",
    Event.DISCARD: "discards {cards}",
    Event.MUCK: "mucks",
    Event.BOARD: "the board gets {cards}",
    Event.OTHER_BOARD: "another board is run with {cards}",
    Event.DEAL: "is dealt {cards}",
    Event.DEAL_UNSEEN: "the other cards are dealt unseen",
    Event.SHOW: "shows {cards}",
    Event.HOLDS: "is said to hold {cards}",
}
_WORDS_FOR_NOTHING = {Event.CALL_FOR: "checks", Event.DISCARD: "stands pat", Event.SHOW: "shows the cards dealt"}


def move_in_words(record: HandRecord, event: int) -> str:
    kind, _, value = parts_of(event)
    if not value and kind in _WORDS_FOR_NOTHING:
        return _WORDS_FOR_NOTHING[kind]
    cards = " ".join(names_of(unpacked(value))) if kind >= Event.DISCARD else ""
    return _WORDS[kind].format(chips=record.currency.format(value), cards=cards)


def flaw_in_move(record: HandRecord, replayer: Replayer, position: int, fault: Fault) -> Flaw | None:
    """None for a raise that nobody can call, where the site's software allows one: it goes straight back."""
    kind, player, chips = parts_of(record.events[position])
    state, names = replayer.state, record.seating.names
    if fault is Fault.NOBODY_CAN_CALL and record.is_site_record:
        total = chips + state.bet[player] if kind is Event.RAISE_BY else chips
        if state.price < total <= state.bet[player] + state.stack[player]:
            return None
    who = None if kind in DEALERS_EVENTS else player
    move = move_in_words(record, record.events[position])
    message = f"{move if who is None else f'{names[who]} {move}'}, but {_reason(record, replayer, player, fault)}"
    line = record.event_lines[position] if record.event_lines else None
    return Flaw(
        FindingKind.IMPOSSIBLE_CARDS if fault in _CARD_FAULTS else FindingKind.ILLEGAL_ACTION, message, line, who
    )


def _reason(record: HandRecord, replayer: Replayer, player: int, fault: Fault) -> str:
    state, card = replayer.state, int(replayer.replay.card)
    waiting_for = record.seating.names[state.actor] if state.phase in (Phase.BETTING, Phase.DRAWING) else None
    if fault is Fault.OUT_OF_TURN:
        return f"it is {waiting_for}'s turn" if state.live >> player & 1 else "that player has folded"
    if fault is Fault.CARD_NOT_HELD:
        held = " ".join(names_of(cards_of(state, player)))
        return f"the cards dealt were {held}" if held else "no cards were dealt"
    reason = reason_for(fault, state, record.currency)
    if fault is Fault.WRONG_PHASE and waiting_for:
        return f"{reason}: it is {waiting_for}'s turn"
    if fault is Fault.BETTING_CAPPED:
        return f"{reason}; if the house allows more, set rules.most_bets"
    if card != UNKNOWN_CARD:
        return reason.replace("that card", names_of([card])[0])
    return reason.replace("that card", "one of those cards")
