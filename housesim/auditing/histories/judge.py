"""Replays one recorded hand, and says all that is wrong with it."""

from collections.abc import Iterator
from operator import add, sub

from housesim.auditing.findings import FindingKind
from housesim.auditing.histories.awards import Awards
from housesim.auditing.histories.house_take import fees_due, rake_flaws
from housesim.auditing.histories.judgement import Cause, Flaw, Habit, Judgement, Payout, Settlement
from housesim.auditing.histories.moves import flaw_in_move
from housesim.auditing.histories.restatements import restatement_flaws
from housesim.auditing.histories.terms import Terms, TermsBook
from housesim.core.hand_events import Event, parts_of
from housesim.games.poker.kernel.state import Fault
from housesim.games.poker.replayer import HandTotals, Replayer
from housesim.games.poker.scripted_hand import reason_for
from housesim.records.histories.hand import HandRecord, UnsupportedHandError

_MOST_IMPLIED_RAKE_PERCENT = 25


class Judge:
    """For the hands of one file, in order: they show whether its winnings count an uncalled bet."""

    def __init__(self, book: TermsBook) -> None:
        self.book, self.replayer = book, Replayer()
        self._signs_of_counting_uncalled = 0

    def judge(self, record: HandRecord) -> Judgement:
        if record.is_cancelled:
            return _cancelled(record)
        terms, replayer = self.book.terms_for(record), self.replayer
        try:
            replayer.begin(record, terms.rules[record.game])
        except UnsupportedHandError as error:
            return Judgement(unchecked=str(error))
        flaws = list(_flaws_as_read(record)) if record.wrong_posts or record.contradictions else []
        for position, fault in replayer.play(0, len(record.events)):
            flaws += filter(None, [flaw_in_move(record, replayer, position, fault)])
        if replayer.is_stopped or record.contradictions:
            flaws[-1] = flaws[-1]._replace(message=f"{flaws[-1].message}; the hand cannot be settled")
            return Judgement(flaws)
        judgement = self._settle(record, terms)
        judgement.flaws[:0] = flaws
        judgement.unchecked = judgement.unchecked or terms.unchecked
        return judgement

    def _settle(self, record: HandRecord, terms: Terms) -> Judgement:
        closing, results = self.replayer.close(terms.rake), record.results
        if closing is None:
            reason = reason_for(Fault.WRONG_PHASE, self.replayer.state, record.currency)
            if record.is_site_record and any(results.collected or ()):
                message = f"the pot is paid, but {reason}; the hand cannot be settled"
                return Judgement([Flaw(FindingKind.ILLEGAL_ACTION, message)])
            return Judgement(unchecked=f"it stops part-way, when {reason}")
        judgements = []
        for paid in self._accounts_of_payment(record, closing):
            judgements.append(self._hold_against(record, terms, closing, paid))
            if not judgements[-1].flaws:
                return judgements[-1]
        if judgements:
            return min(judgements, key=lambda each: len(each.flaws))
        return Judgement(unchecked="its play is legal, but the record does not say what was paid")

    def _accounts_of_payment(self, record: HandRecord, closing: HandTotals) -> list[list[int]]:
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

    def _hold_against(self, record: HandRecord, terms: Terms, closing: HandTotals, paid: list[int]) -> Judgement:
        judgement, results = Judgement(), record.results
        rake, drop = _taken(record, terms, closing, paid, judgement)
        if judgement.unchecked:
            return judgement
        rake_due, drop_due = rake, drop
        fees = due_fees = sum(results.fees) if results.fees else 0
        if terms.schedule is not None:
            rake_due, drop_due = closing.rake, closing.jackpot_drop
            if rake != rake_due or drop != drop_due:
                judgement.flaws += rake_flaws(record, terms, closing, rake, drop)
            if fees or terms.schedule.fee:
                due_fees = fees_due(record, terms, judgement)
        if not closing.is_decided:
            judgement.unchecked = "the winner cannot be told: cards at the showdown are not known"
            judgement.flaws += _total_flaws(record, sum(closing.put_in) - rake - drop, sum(paid))
            return judgement
        awards = Awards(record, terms, self.replayer, closing, paid)
        due = awards.check(rake + drop, rake_due + drop_due, judgement)
        recorded = Payout(paid, rake, drop, fees, awards.kept)
        due_payout = recorded
        if not judgement.flaws:
            judgement.flaws += restatement_flaws(record, self.replayer, closing, paid, rake + drop)
        else:
            due = due if rake + drop == rake_due + drop_due else awards.due(rake_due + drop_due)
            due_payout = Payout(due, rake_due, drop_due, due_fees, awards.kept)
        is_at_cap = rake_due == terms.caps[len(paid)]
        judgement.settlement = Settlement(
            closing.put_in, closing.pot, closing.last_street > 0, recorded, due_payout, is_at_cap
        )
        if self.replayer.mucked_winners or results.cash_outs or results.jackpot_paid:
            signs = self.replayer.mucked_winners, results.cash_outs, results.jackpot_paid
            habits = Habit.MUCKED_WINNER, Habit.CASH_OUT, Habit.JACKPOT_PAID
            judgement.habits += [habit for habit, sign in zip(habits, signs, strict=True) if sign]
        return judgement


def _taken(
    record: HandRecord, terms: Terms, closing: HandTotals, paid: list[int], judgement: Judgement
) -> tuple[int, int]:
    """The rake and the jackpot drop: as recorded or, with no record of them, what is missing from the pot."""
    results = record.results
    if results.rake is not None:
        return results.rake, results.jackpot_drop
    won = list(map(sub, paid, closing.uncalled))
    # Chips that vanish from a stack were never in the pot.
    missing = max(0, closing.pot - sum(won if min(won) >= 0 else (max(0, each) for each in won)) - results.jackpot_drop)
    if terms.schedule is not None:
        drop = 0 if results.jackpot_drop else min(missing, closing.jackpot_drop)
        return missing - drop, results.jackpot_drop + drop
    if missing * 100 > closing.pot * _MOST_IMPLIED_RAKE_PERCENT:
        money = record.currency.format
        judgement.unchecked = (
            f"{money(missing)} of a pot of {money(closing.pot)} went to nobody, which is too much to be taken for "
            "rake; give --rules to settle it"
        )
    elif missing:
        judgement.habits.append(Habit.IMPLIED_RAKE)
    return missing, results.jackpot_drop


def _total_flaws(record: HandRecord, due: int, paid: int) -> Iterator[Flaw]:
    if paid > due or (paid < due and not record.results.cashed_out):
        money = record.currency.format
        kind, cause = (
            (FindingKind.OVERPAID, Cause.PAID_OVER) if paid > due else (FindingKind.UNDERPAID, Cause.PAID_SHORT)
        )
        message = f"the players got back {money(paid)} in all, and are due {money(due)}"
        yield Flaw(kind, message, None, None, "pot", due, paid, cause)


def _flaws_as_read(record: HandRecord) -> Iterator[Flaw]:
    money = record.currency.format
    for line, player, wager, due, posted in record.wrong_posts:
        name = wager.replace("_", " ")
        message = f"{record.seating.names[player]} posts {money(posted)}, but the {name} is {money(due)}"
        yield Flaw(FindingKind.ILLEGAL_WAGER, message, line, player, wager, due, posted)
    for line, words in record.contradictions[:1]:
        yield Flaw(FindingKind.IMPOSSIBLE_CARDS, f"{words}, which is not what was dealt", line)


def _cancelled(record: HandRecord) -> Judgement:
    """Every post goes back, whether or not the record spells that out."""
    judgement, results, money = Judgement(habits=[Habit.CANCELLED]), record.results, record.currency.format
    if any(parts_of(event)[0] <= Event.BRING_IN for event in record.events):
        judgement.unchecked = "it was cancelled during the betting, and the record does not say what was handed back"
        return judgement
    nothing = [0] * len(record.seating.names)
    paid = map(max, map(add, results.collected or nothing, results.uncalled or nothing), results.summary or nothing)
    for player, (got, posted) in enumerate(zip(paid, record.seating.dead_posts, strict=True)):
        if got > posted:
            name = record.seating.names[player]
            message = f"{name} was paid {money(got)} in a cancelled hand, and posted {money(posted)}"
            judgement.flaws.append(Flaw(FindingKind.OVERPAID, message, None, player, "pot", posted, got))
    if results.rake:
        message = f"a rake of {money(results.rake)} was taken from a cancelled hand"
        judgement.flaws.append(Flaw(FindingKind.WRONG_RAKE, message, None, None, "rake", 0, results.rake))
    return judgement
