"""Judges a recorded move that breaks the rules: it is either the site's own rule, or a finding."""

from operator import sub

from housesim.auditing.findings import Finding, FindingKind
from housesim.auditing.histories.results import hand_finding
from housesim.core.hand_events import Event, parts_of, unpacked
from housesim.games.poker.kernel.state import UNKNOWN_CARD, Fault, Hand, Phase
from housesim.games.poker.replayer import FAULTS_OF_SIZE, Replayer
from housesim.games.poker.scripted_hand import cards_of, names_of, players_in, reason_for
from housesim.records.histories.hand import HandRecord
from housesim.records.histories.sites import SiteRule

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
    """One packed event of a hand in words, without the player's name: "folds", "calls $2.00"."""
    kind, _, value = parts_of(event)
    if not value and kind in _WORDS_FOR_NOTHING:
        return _WORDS_FOR_NOTHING[kind]
    cards = " ".join(names_of(unpacked(value))) if kind >= Event.DISCARD else ""
    return _WORDS[kind].format(chips=record.currency.format(value), cards=cards)


def site_rule_allowing(record: HandRecord, replayer: Replayer, position: int, fault: Fault) -> SiteRule | None:
    """The rule of the hand's site under which an event that breaks housesim's rules is legal, if it has one."""
    kind, player, chips = parts_of(record.events[position])
    state, rule = replayer.state, None
    if kind is Event.FOLD:
        earlier = map(parts_of, record.events[:position])
        has_bet = any(who == player and each <= Event.RAISE_BY for each, who, _ in earlier)
        rule = SiteRule.FOLDS_ABSENT_PLAYER if replayer.has_no_turn_left(player) and not has_bet else None
    elif kind in (Event.RAISE_TO, Event.RAISE_BY):
        total = chips + int(state.bet[player]) if kind is Event.RAISE_BY else chips
        if state.price < total <= state.bet[player] + state.stack[player]:
            rule = _rule_for_raise(record, state, player, total, fault)
    return rule if rule in record.site.rules else None


def _rule_for_raise(record: HandRecord, state: Hand, player: int, total: int, fault: Fault) -> SiteRule | None:
    if fault is Fault.NOBODY_CAN_CALL:
        return SiteRule.RAISE_NOBODY_CAN_CALL
    if fault not in FAULTS_OF_SIZE:
        return None
    price, size, game = int(state.price), int(state.raise_size), record.game
    all_ins = [int(state.bet[each]) for each in players_in(state.live & state.all_in)]
    is_all_in = total == state.bet[player] + state.stack[player]
    if game.betting == "limit":
        # The site completes the short bet, or raises it by a whole bet.
        is_fixed = total == price + size or (total < price + size and (total % size == 0 or is_all_in))
        if is_fixed and any(bet % size for bet in all_ins):
            return SiteRule.AFTER_SHORT_ALL_IN
        is_heads_up = fault is Fault.BETTING_CAPPED and int(state.live).bit_count() == 2
        return SiteRule.NO_CAP_HEADS_UP if is_heads_up and (total == price + size or (is_fixed and is_all_in)) else None
    largest = 2 * price - int(state.bet[player]) + int(state.pot) if game.betting == "pot-limit" else total
    if fault is Fault.TOO_LARGE:
        return SiteRule.POT_COUNTS_FULL_BLINDS if total <= largest + _missing_blinds(record, state) else None
    if price in all_ins and price > state.full_bet and (is_all_in or state.full_bet + size <= total <= largest):
        return SiteRule.AFTER_SHORT_ALL_IN
    is_over_straddle = state.street == 0 and size == max(record.seating.blinds) > game.big_bet
    is_legal = fault is Fault.TOO_SMALL and is_over_straddle and total >= price + game.big_bet
    return SiteRule.RAISE_OVER_STRADDLE if is_legal else None


def _missing_blinds(record: HandRecord, state: Hand) -> int:
    """What the pot lacks in the first round because a blind is short, or because no small blind was posted."""
    seating = record.seating
    if state.street:
        return 0
    stacks = map(sub, seating.stacks, seating.antes)
    short = sum(max(0, blind - stack) for blind, stack in zip(seating.blinds, stacks, strict=True))
    return short + (-(-record.game.big_bet // 2) if sum(map(bool, seating.blinds)) == 1 else 0)


def move_finding(record: HandRecord, replayer: Replayer, position: int, fault: Fault) -> Finding:
    """The finding for an illegal event."""
    kind, player, _ = parts_of(record.events[position])
    names = record.seating.names
    who = None if kind in DEALERS_EVENTS else player
    move = move_in_words(record, record.events[position])
    message = f"{move if who is None else f'{names[who]} {move}'}, but {_reason(record, replayer, player, fault)}"
    line = record.event_lines[position] if record.event_lines else None
    return hand_finding(
        record,
        FindingKind.IMPOSSIBLE_CARDS if fault in _CARD_FAULTS else FindingKind.ILLEGAL_ACTION,
        fault.name.lower(),
        message,
        line=line,
        player=who,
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
