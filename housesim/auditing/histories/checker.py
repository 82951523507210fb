"""Replays one recorded hand, and says all that is wrong with it."""

from collections.abc import Iterator
from dataclasses import replace
from operator import add, sub

import numpy as np

from housesim.auditing.findings import Finding, FindingKind
from housesim.auditing.histories.hand_rules import HandRules, HandRulesLookup
from housesim.auditing.histories.payouts import PayoutChecker, restatement_findings
from housesim.auditing.histories.results import Cause, HandCheckResult, HandNote, Payout, Settlement, hand_finding
from housesim.core.hand_events import Event, parts_of, unpacked
from housesim.games.poker.kernel.replay import rakes_on
from housesim.games.poker.kernel.state import UNKNOWN_CARD, Fault, Phase
from housesim.games.poker.replayer import HandTotals, Replayer
from housesim.games.poker.scripted_hand import cards_of, names_of, reason_for
from housesim.games.poker.settings import RakeMethod
from housesim.records.histories.hand import HandRecord, UnsupportedHandError

_MAX_IMPLIED_RAKE_PERCENT = 25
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


class HandChecker:
    """Checks the poker hands of one file, which must be given in order.

    Earlier hands show whether the file's winnings include uncalled bets.
    """

    def __init__(self, lookup: HandRulesLookup) -> None:
        self.lookup, self.replayer = lookup, Replayer()
        self._signs_of_counting_uncalled = 0

    def check(self, record: HandRecord) -> HandCheckResult:
        """Replay one hand, and check its posts, actions, cards, rake and payouts."""
        if record.is_canceled:
            return _check_canceled(record)
        rules, replayer = self.lookup.rules_for_hand(record), self.replayer
        try:
            replayer.begin(record, rules.by_game[record.game])
        except UnsupportedHandError as error:
            return HandCheckResult(unchecked=str(error))
        findings = _post_and_board_findings(record)
        for position, fault in replayer.play(0, len(record.events)):
            findings += filter(None, [_move_finding(record, replayer, position, fault)])
        if replayer.is_stopped or record.board_conflicts:
            findings[-1] = replace(findings[-1], message=f"{findings[-1].message}; the hand cannot be settled")
            return HandCheckResult(findings)
        result = self._settle(record, rules)
        result.findings[:0] = findings
        result.unchecked = result.unchecked or rules.unchecked
        return result

    def _settle(self, record: HandRecord, rules: HandRules) -> HandCheckResult:
        closing, results = self.replayer.close(rules.rake), record.results
        if closing is None:
            reason = reason_for(Fault.WRONG_PHASE, self.replayer.state, record.currency)
            if record.is_site_record and any(results.collected or ()):
                message = f"the pot is paid, but {reason}; the hand cannot be settled"
                return HandCheckResult([hand_finding(record, FindingKind.ILLEGAL_ACTION, "paid_early", message)])
            return HandCheckResult(unchecked=f"it stops part-way, when {reason}")
        attempts = []
        for paid in self._payment_readings(record, closing):
            attempts.append(self._check_payment(record, rules, closing, paid))
            if not attempts[-1].findings:
                return attempts[-1]
        if attempts:
            return min(attempts, key=lambda each: len(each.findings))
        return HandCheckResult(unchecked="its play is legal, but the record does not say what was paid")

    def _payment_readings(self, record: HandRecord, closing: HandTotals) -> list[list[int]]:
        """What each player got back, in each way that the record can be read, the likeliest first."""
        results, uncalled = record.results, sum(closing.uncalled)
        if results.finishing_stacks:
            return [list(map(add, map(sub, results.finishing_stacks, record.seating.stacks), closing.put_in))]
        if results.collected is None:
            return []
        apart = list(map(add, results.collected, results.uncalled or closing.uncalled))
        if results.uncalled or not uncalled or results.total_pot == closing.pot:
            return [apart]
        if results.total_pot == closing.pot + uncalled:
            return [results.collected, apart]
        surplus = sum(results.collected) + (results.rake or 0) + results.jackpot_drop - closing.pot
        if surplus == 0 or min(map(sub, results.collected, closing.uncalled)) < 0:
            self._signs_of_counting_uncalled -= 1
            return [apart]
        is_counted = surplus == uncalled or self._signs_of_counting_uncalled >= 0
        self._signs_of_counting_uncalled += surplus > 0
        if self._signs_of_counting_uncalled > 0:
            return [results.collected, apart]
        return [apart, results.collected] if is_counted else [apart]

    def _check_payment(
        self, record: HandRecord, rules: HandRules, closing: HandTotals, paid: list[int]
    ) -> HandCheckResult:
        result, results = HandCheckResult(), record.results
        rake, drop = _rake_and_drop_taken(record, rules, closing, paid, result)
        if result.unchecked:
            return result
        rake_due, drop_due = rake, drop
        fees = due_fees = sum(results.fees) if results.fees else 0
        if rules.schedule is not None:
            rake_due, drop_due = closing.rake, closing.jackpot_drop
            if rake != rake_due or drop != drop_due:
                result.findings += _rake_findings(record, rules, closing, rake, drop)
            if fees or rules.schedule.fee:
                due_fees = _fees_due(record, rules, result)
        if not closing.is_decided:
            result.unchecked = "the winner cannot be told: cards at the showdown are not known"
            result.findings += _total_findings(record, sum(closing.put_in) - rake - drop, sum(paid))
            return result
        payouts = PayoutChecker(record, rules, self.replayer, closing, paid)
        due = payouts.check(rake + drop, rake_due + drop_due, result)
        recorded = Payout(paid, rake, drop, fees, payouts.kept)
        due_payout = recorded
        if not result.findings:
            result.findings += restatement_findings(record, self.replayer, closing, paid, rake + drop)
        else:
            due = due if rake + drop == rake_due + drop_due else payouts.due(rake_due + drop_due)
            due_payout = Payout(due, rake_due, drop_due, due_fees, payouts.kept)
        is_at_cap = rake_due == rules.caps[len(paid)]
        result.settlement = Settlement(
            closing.put_in, closing.pot, closing.last_street > 0, recorded, due_payout, is_at_cap
        )
        if self.replayer.mucked_winners or results.cash_outs or results.jackpot_paid:
            signs = self.replayer.mucked_winners, results.cash_outs, results.jackpot_paid
            notes = HandNote.MUCKED_WINNER, HandNote.CASH_OUT, HandNote.JACKPOT_PAID
            result.notes += [note for note, sign in zip(notes, signs, strict=True) if sign]
        return result


def _rake_and_drop_taken(
    record: HandRecord, rules: HandRules, closing: HandTotals, paid: list[int], result: HandCheckResult
) -> tuple[int, int]:
    """The rake and the jackpot drop: as recorded or, with no record of them, what is missing from the pot."""
    results = record.results
    if results.rake is not None:
        return results.rake, results.jackpot_drop
    won = list(map(sub, paid, closing.uncalled))
    # Chips that vanish from a stack were never in the pot.
    missing = max(0, closing.pot - sum(won if min(won) >= 0 else (max(0, each) for each in won)) - results.jackpot_drop)
    if rules.schedule is not None:
        drop = 0 if results.jackpot_drop else min(missing, closing.jackpot_drop)
        return missing - drop, results.jackpot_drop + drop
    if missing * 100 > closing.pot * _MAX_IMPLIED_RAKE_PERCENT:
        money = record.currency.format
        result.unchecked = (
            f"{money(missing)} of a pot of {money(closing.pot)} went to nobody, which is too much to be taken for "
            "rake; give --rules to settle it"
        )
    elif missing:
        result.notes.append(HandNote.IMPLIED_RAKE)
    return missing, results.jackpot_drop


def _total_findings(record: HandRecord, due: int, paid: int) -> Iterator[Finding]:
    if paid > due or (paid < due and not record.results.cashed_out):
        money = record.currency.format
        kind, cause = (
            (FindingKind.OVERPAID, Cause.PAID_OVER) if paid > due else (FindingKind.UNDERPAID, Cause.PAID_SHORT)
        )
        message = f"the players got back {money(paid)} in all, and are due {money(due)}"
        yield hand_finding(record, kind, "total_paid", message, wager="pot", expected=due, actual=paid, cause=cause)


def _post_and_board_findings(record: HandRecord) -> list[Finding]:
    findings = []
    for bet in record.posted_bets:
        if bet.posted != bet.usual:
            money, who = record.currency.format, record.seating.names[bet.player]
            message = f"{who} posts {money(bet.posted)}, but the {bet.wager.replace('_', ' ')} is {money(bet.usual)}"
            finding = hand_finding(record, FindingKind.ILLEGAL_WAGER, "post", message, line=bet.line, player=bet.player)
            findings.append(replace(finding, wager=str(bet.wager), expected=bet.usual, actual=bet.posted))
    if record.board_conflicts:
        first = record.board_conflicts[0]
        message = f"{first.message}, which is not what was dealt"
        findings.append(hand_finding(record, FindingKind.IMPOSSIBLE_CARDS, "board", message, line=first.line))
    return findings


def _check_canceled(record: HandRecord) -> HandCheckResult:
    """Check that a canceled hand took no rake and paid nobody more than they posted.

    Every post is taken to go back, whether or not the record says so.
    """
    result, results, money = HandCheckResult(notes=[HandNote.CANCELED]), record.results, record.currency.format
    if any(parts_of(event)[0] <= Event.BRING_IN for event in record.events):
        result.unchecked = "it was canceled during the betting, and the record does not say what was handed back"
        return result
    nothing = [0] * len(record.seating.names)
    paid = map(max, map(add, results.collected or nothing, results.uncalled or nothing), results.summary or nothing)
    for player, (got, posted) in enumerate(zip(paid, record.seating.dead_posts, strict=True)):
        if got > posted:
            name = record.seating.names[player]
            message = f"{name} was paid {money(got)} in a canceled hand, and posted {money(posted)}"
            result.findings.append(
                hand_finding(
                    record,
                    FindingKind.OVERPAID,
                    "payout",
                    message,
                    player=player,
                    wager="pot",
                    expected=posted,
                    actual=got,
                )
            )
    if results.rake:
        message = f"a rake of {money(results.rake)} was taken from a canceled hand"
        result.findings.append(
            hand_finding(record, FindingKind.WRONG_RAKE, "rake", message, wager="rake", expected=0, actual=results.rake)
        )
    return result


def _rake_findings(
    record: HandRecord, rules: HandRules, closing: HandTotals, rake: int, drop: int
) -> Iterator[Finding]:
    money, pot = record.currency.format, closing.pot
    if rake != closing.rake:
        cause = _rake_cause(record, rules, closing, rake)
        message = f"the rake on a pot of {money(pot)} was {money(rake)}, and {money(closing.rake)} is due"
        if cause in (Cause.OVER_CAP, Cause.NO_FLOP, Cause.UNCALLED_RAKED, Cause.NO_RAKE_DUE):
            message += f": {cause[0].lower()}{cause[1:]}"
        yield hand_finding(
            record,
            FindingKind.WRONG_RAKE,
            "rake",
            message,
            wager="rake",
            expected=closing.rake,
            actual=rake,
            cause=cause,
        )
    if drop != closing.jackpot_drop:
        due = closing.jackpot_drop
        message = f"the jackpot drop from a pot of {money(pot)} was {money(drop)}, and {money(due)} is due"
        yield hand_finding(
            record,
            FindingKind.WRONG_RAKE,
            "jackpot_drop",
            message,
            wager="jackpot_drop",
            expected=due,
            actual=drop,
            cause=Cause.WRONG_DROP,
        )


def _rake_cause(record: HandRecord, rules: HandRules, closing: HandTotals, rake: int) -> Cause:
    assert rules.schedule is not None
    cap = rules.caps[len(record.seating.stacks)]
    if rake < closing.rake:
        return Cause.TOO_LITTLE_RAKE
    if not (rules.schedule.percent or rules.schedule.steps):
        return Cause.NO_RAKE_DUE
    if rules.schedule.no_flop_no_drop and not closing.last_street:
        return Cause.NO_FLOP
    if cap is not None and rake > cap == closing.rake:
        return Cause.OVER_CAP
    pots = np.array([closing.pot + sum(closing.uncalled)])
    rakes_on(pots, len(record.seating.stacks), rules.rake[0], pots)
    return Cause.UNCALLED_RAKED if pots[0] == rake else Cause.TOO_MUCH_RAKE


def _fees_due(record: HandRecord, rules: HandRules, result: HandCheckResult) -> int:
    """Check each player's seat fee, and return the total due."""
    schedule, fees, names = rules.schedule, record.results.fees, record.seating.names
    assert schedule is not None
    fee, money = schedule.fee or 0, record.currency.format
    if schedule.method is RakeMethod.TIME:
        result.notes.append(HandNote.TIME_FEE)
    elif fees is None and fee:
        result.unchecked = "the rules charge a fee for each hand, and the record shows no fees"
    total = 0
    for player, taken in enumerate(fees or ()):
        due = max(1, taken // fee) * fee if schedule.method is RakeMethod.TIME and taken and fee else fee
        due = 0 if schedule.method is RakeMethod.TIME and not taken else due
        total += due
        if taken != due:
            message = f"{names[player]} paid a fee of {money(taken)}, and {money(due)} is due"
            result.findings.append(
                hand_finding(
                    record,
                    FindingKind.WRONG_RAKE,
                    "fee",
                    message,
                    player=player,
                    wager="fee",
                    expected=due,
                    actual=taken,
                    cause=Cause.WRONG_FEE,
                )
            )
    return total


def move_in_words(record: HandRecord, event: int) -> str:
    """One packed event of a hand in words, without the player's name: "folds", "calls $2.00"."""
    kind, _, value = parts_of(event)
    if not value and kind in _WORDS_FOR_NOTHING:
        return _WORDS_FOR_NOTHING[kind]
    cards = " ".join(names_of(unpacked(value))) if kind >= Event.DISCARD else ""
    return _WORDS[kind].format(chips=record.currency.format(value), cards=cards)


def _move_finding(record: HandRecord, replayer: Replayer, position: int, fault: Fault) -> Finding | None:
    """The finding for an illegal event. None for a raise that nobody can call, which a site's software may allow."""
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
