"""Replays one recorded hand, and says all that is wrong with it."""

from collections.abc import Iterator
from dataclasses import replace
from operator import add, sub

from housesim.auditing.findings import Finding, FindingKind
from housesim.auditing.histories.charges import fees_due, rake_findings
from housesim.auditing.histories.hand_rules import HandRules, HandRulesLookup
from housesim.auditing.histories.moves import move_finding, site_rule_allowing
from housesim.auditing.histories.payouts import PayoutChecker
from housesim.auditing.histories.restatements import restatement_findings
from housesim.auditing.histories.results import Cause, HandCheckResult, HandNote, Note, Payout, Settlement, hand_finding
from housesim.core.hand_events import Event, event_of, parts_of
from housesim.games.poker.kernel.state import UNKNOWN_CARD, Fault
from housesim.games.poker.replayer import HandTotals, Replayer
from housesim.games.poker.scripted_hand import cards_of, players_in, reason_for
from housesim.records.histories.hand import HandRecord, ReadingNote, UnsupportedHandError
from housesim.records.histories.sites import SiteRule, Uncalled

_MAX_IMPLIED_RAKE_PERCENT = 25
_NOT_PAID = "its play is legal, but the record does not say what was paid"


class HandChecker:
    """Checks the poker hands of one file, which must be given in order.

    Earlier hands show whether the file's winnings include uncalled bets.
    """

    def __init__(self, lookup: HandRulesLookup) -> None:
        self.lookup, self.replayer = lookup, Replayer()
        self._signs_of_counting_uncalled, self._has_looked_back = 0, False

    def check(self, record: HandRecord) -> HandCheckResult:
        """Replay one hand, and check its posts, actions, cards, rake and payouts.

        If the hand is right only under another of its readings, the record adopts that reading.
        """
        if record.is_canceled:
            return _check_canceled(record)
        rules = self.lookup.rules_for_hand(record)
        result = self._check_reading(record, rules)
        if result.findings and _accuses_play(result):
            result = self._reconsider(record, rules, result)
        result.notes += record.notes
        return result

    def check_alone(self, record: HandRecord) -> HandCheckResult | None:
        """The result of a hand that is sound as it was first read, whatever hands came before it. Otherwise None."""
        events, seating, self._has_looked_back = record.events, record.seating, False
        result = self.check(record)
        is_as_read = record.events is events and record.seating is seating
        return result if is_as_read and not (result.findings or self._has_looked_back) else None

    def _reconsider(self, record: HandRecord, rules: HandRules, result: HandCheckResult) -> HandCheckResult:
        """Withdraw the findings of a hand that is right under another reading, or that is not wholly understood."""
        readings = list(record.other_readings()) if record.other_readings else []
        for reading in readings:
            reading.file, reading.names_currency = record.file, record.names_currency
            other = self._check_reading(reading, rules)
            if other.settlement and not _accuses_play(other):
                record.adopt(reading)
                other.notes.append(ReadingNote.OTHER_READING)
                return other
        if record.doubt:
            reason = f"{record.doubt.message}, and as it is read, {result.findings[0].message}"
            return HandCheckResult(unchecked=reason, unchecked_line=record.doubt.line)
        # The replayer is left at the reading that the result is of.
        return self._check_reading(record, rules) if readings else result

    def _check_reading(self, record: HandRecord, rules: HandRules) -> HandCheckResult:
        replayer, notes = self.replayer, list[Note]()
        try:
            replayer.begin(record, rules.by_game[record.game])
        except UnsupportedHandError as error:
            return HandCheckResult(unchecked=str(error))
        findings = _post_and_board_findings(record)
        for position, fault in replayer.play(0, len(record.events)):
            rule = rules.allowed(site_rule_allowing(record, replayer, position, fault))
            if rule is None:
                findings.append(move_finding(record, replayer, position, fault))
            elif rule not in (*notes, SiteRule.RAISE_NOBODY_CAN_CALL):
                notes.append(rule)
        if replayer.is_stopped or record.board_conflicts:
            findings[-1] = replace(findings[-1], message=f"{findings[-1].message}; the hand cannot be settled")
            return HandCheckResult(findings)
        closing = replayer.close(rules.rake)
        readings = self._payment_readings(record, closing) if closing else []
        if closing and readings and not closing.is_decided and self._muck_unshown_losers(record, closing, readings[0]):
            result = self._check_reading(record, rules)
            result.notes.append(HandNote.UNSHOWN_LOSER)
            return result
        result = self._settle(record, rules, closing, readings) if closing else self._unfinished(record)
        if record.site.writes_uncalled and closing and _assumes_uncalled(record, closing, result):
            result.notes.append(HandNote.UNCALLED_NOT_SHOWN)
        result.findings[:0] = findings
        result.notes += notes
        result.unchecked = result.unchecked or rules.unchecked
        return result

    def _muck_unshown_losers(self, record: HandRecord, closing: HandTotals, paid: list[int]) -> bool:
        """Add a muck for each player whose cards are unknown, if none of them won and another's cards are known.

        Many records say nothing of a player who gives up at the showdown. It returns whether any muck was added.
        """
        state, site = self.replayer.state, record.site
        claiming = [player for player in players_in(state.live) if not state.mucked[player]]
        unshown = [player for player in claiming if UNKNOWN_CARD in cards_of(state, player)]
        is_betting_over = int(state.live & ~state.all_in).bit_count() < 2
        face_up = state.live if is_betting_over else state.all_in
        must_show = record.results.cashed_out | (face_up if site.shows_all_in_hands else 0)
        if not site.is_software or not 0 < len(unshown) < len(claiming):
            return False
        if any(paid[player] > closing.uncalled[player] or must_show >> player & 1 for player in unshown):
            return False
        record.events = record.events + [event_of(Event.MUCK, player) for player in unshown]
        record.event_lines = [*record.event_lines, *[record.event_lines[-1]] * len(unshown)]
        return True

    def _unfinished(self, record: HandRecord) -> HandCheckResult:
        reason = reason_for(Fault.WRONG_PHASE, self.replayer.state, record.currency)
        if record.site.is_software and any(record.results.collected or ()):
            message = f"the pot is paid, but {reason}; the hand cannot be settled"
            return HandCheckResult([hand_finding(record, FindingKind.ILLEGAL_ACTION, "paid_early", message)])
        return HandCheckResult(unchecked=f"it stops part-way, when {reason}")

    def _settle(
        self, record: HandRecord, rules: HandRules, closing: HandTotals, readings: list[list[int]]
    ) -> HandCheckResult:
        attempts = []
        for paid in readings:
            if record.results.may_be_cut_short and sum(paid) < _all_money(record, closing):
                continue
            attempts.append(self._check_payment(record, rules, closing, paid))
            if not attempts[-1].findings:
                return attempts[-1]
        return min(attempts, key=lambda each: len(each.findings)) if attempts else HandCheckResult(unchecked=_NOT_PAID)

    def _payment_readings(self, record: HandRecord, closing: HandTotals) -> list[list[int]]:
        """What each player got back, in each way that the record can be read, the likeliest first."""
        results = record.results
        if not results.finishing_stacks:
            return [] if results.collected is None else self._readings_of_winnings(record, closing, results.collected)
        paid = list(map(add, map(sub, results.finishing_stacks, record.seating.stacks), closing.put_in))
        if not results.unknown_stacks:
            return [paid]
        # An unknown stack shows no payment, so the winnings stand in for it. Without them, only a loser's is known.
        if results.collected:
            others = self._readings_of_winnings(record, closing, results.collected)
        else:
            shares = self.replayer.share(0, False, 1)
            is_known = closing.is_decided and not any(shares[each] for each in players_in(results.unknown_stacks))
            others = [closing.uncalled] if is_known else []
        return [
            [(other if results.unknown_stacks >> at & 1 else paid)[at] for at in range(len(paid))] for other in others
        ]

    def _readings_of_winnings(self, record: HandRecord, closing: HandTotals, collected: list[int]) -> list[list[int]]:
        results, uncalled, habit = record.results, sum(closing.uncalled), record.site.uncalled
        apart = list(map(add, collected, results.uncalled or closing.uncalled))
        if results.uncalled or not uncalled:
            return [apart]
        if habit is Uncalled.IN_WINNINGS:
            return [collected]
        if habit is Uncalled.APART:
            is_a_blind = not any(parts_of(each)[0] in (Event.RAISE_TO, Event.RAISE_BY) for each in record.events)
            is_in = sum(collected) > closing.pot if closing.last_street else sum(collected) == closing.pot + uncalled
            return [collected if is_a_blind and is_in else apart]
        if results.total_pot in (closing.pot, closing.pot + uncalled):
            return [apart] if results.total_pot == closing.pot else [collected, apart]
        self._has_looked_back = True
        surplus = sum(collected) + (results.rake or 0) + results.jackpot_drop - closing.pot
        signs = self._signs_of_counting_uncalled + (habit is Uncalled.USUALLY_IN_WINNINGS)
        if min(map(sub, collected, closing.uncalled)) < 0 or (surplus == 0 and signs <= 0):
            self._signs_of_counting_uncalled -= 1
            return [apart]
        self._signs_of_counting_uncalled += surplus > 0
        if signs + (surplus > 0) > 0:
            # With no surplus, either there is no rake or it happens to equal the uncalled bet.
            return [collected, apart] if surplus or closing.last_street else [apart, collected]
        return [apart, collected] if surplus == uncalled or signs >= 0 else [apart]

    def _check_payment(
        self, record: HandRecord, rules: HandRules, closing: HandTotals, paid: list[int]
    ) -> HandCheckResult:
        result, results = HandCheckResult(), record.results
        rake, drop = results.rake, results.jackpot_drop
        if rake is None:
            rake, drop = self._implied_rake_and_drop(record, rules, closing, paid, result)
        if result.unchecked:
            return result
        rake_due, drop_due = rake, drop
        fees = due_fees = sum(results.fees) if results.fees else 0
        if rules.schedule is not None:
            rake_due, drop_due = closing.rake, closing.jackpot_drop
            if rake != rake_due or drop != drop_due:
                result.findings += rake_findings(record, rules, closing, rake, drop)
            if fees or rules.schedule.fee:
                due_fees = fees_due(record, rules, result)
        if not closing.is_decided:
            result.unchecked = "the winner cannot be told: cards at the showdown are not known"
            result.findings += _total_findings(record, _all_money(record, closing) - rake - drop, sum(paid))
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
        promotions = record.seating.promotion + results.bonuses
        if any(signs := (self.replayer.mucked_winners, results.cash_outs, results.jackpot_paid, promotions)):
            notes = HandNote.MUCKED_WINNER, HandNote.CASH_OUT, HandNote.JACKPOT_PAID, HandNote.PROMOTION
            result.notes += [note for note, sign in zip(notes, signs, strict=True) if sign]
        return result

    def _implied_rake_and_drop(
        self, record: HandRecord, rules: HandRules, closing: HandTotals, paid: list[int], result: HandCheckResult
    ) -> tuple[int, int]:
        """The rake and the jackpot drop of a hand that records no rake: what is missing from the pot."""
        results, money = record.results, record.currency.format
        won = list(map(sub, paid, closing.uncalled))
        # Chips that vanish from a stack were never in the pot.
        missing = closing.pot - sum(won if min(won) >= 0 else (max(0, each) for each in won)) - results.jackpot_drop
        if missing <= 0:
            return 0, results.jackpot_drop
        is_too_much = missing * 100 > closing.pot * _MAX_IMPLIED_RAKE_PERCENT
        if (is_too_much or results.cashed_out) and closing.is_decided:
            shares = self.replayer.share(0, False, 1)
            if any(shares[player] for player in players_in(results.cashed_out)):
                result.unchecked = "the house keeps a pot that was cashed out, and the record gives no rake"
            elif any(share and each <= 0 for share, each in zip(shares, won, strict=True)):
                # No rake takes all that a winner is due.
                return closing.rake, results.jackpot_drop or closing.jackpot_drop
        if rules.schedule is not None:
            drop = 0 if results.jackpot_drop else min(missing, closing.jackpot_drop)
            return missing - drop, results.jackpot_drop + drop
        if is_too_much or not (closing.last_street or record.site.rakes_first_round):
            why = (
                "which is too much to be taken for rake" if is_too_much else "and the site rakes no pot before the flop"
            )
            result.unchecked = result.unchecked or (
                f"{money(missing)} of a pot of {money(closing.pot)} went to nobody, {why}; give --rules to settle it"
            )
        else:
            result.notes.append(HandNote.IMPLIED_RAKE)
        return missing, results.jackpot_drop


def _accuses_play(result: HandCheckResult) -> bool:
    """Whether a hand has a finding other than on its rake."""
    return any(finding.kind is not FindingKind.WRONG_RAKE for finding in result.findings)


def _assumes_uncalled(record: HandRecord, closing: HandTotals, result: HandCheckResult) -> bool:
    """Whether an uncalled bet was taken as returned, though no line and no winnings show it."""
    results, settlement = record.results, result.settlement
    is_unseen = any(closing.uncalled) and not results.uncalled
    return bool(is_unseen and settlement and settlement.recorded.to_players != results.collected)


def _all_money(record: HandRecord, closing: HandTotals) -> int:
    return sum(closing.put_in) + record.seating.promotion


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
