"""Reads hand histories, and gives each cash game pot to the totals or says why it is left out."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple
from zoneinfo import ZoneInfo

from housesim.accounting.rake.totals import RakeTotals, RecordedPot, RecordedTake, TimedHand, add_table_time
from housesim.auditing.histories.checker import HandChecker
from housesim.auditing.histories.duplicates import DuplicateFinder
from housesim.auditing.histories.hand_rules import HandRulesLookup
from housesim.auditing.histories.results import HandCheckResult
from housesim.auditing.histories.zones import house_time
from housesim.auditing.inputs import Advance, Input
from housesim.auditing.rule_book import RuleBook, RulesUnknownError
from housesim.core.money import CURRENCIES, Currency
from housesim.games.poker.rake_shares import FinishedHand
from housesim.games.poker.replayer import Replayer
from housesim.records.formats import HistoryFormat
from housesim.records.histories.hand import HandRecord, UnreadHand, UnsupportedHandError
from housesim.records.histories.reading import read_hands
from housesim.records.text import UnreadableError

_UTC = ZoneInfo("UTC")
_NO_CURRENCY = "it names no currency, and other hands do; give its file by itself"
_NO_RAKE = "the record does not show its rake"


class Use(StrEnum):
    """What became of a hand that was read. Each hand has exactly one of these."""

    USED = "used"
    TOURNAMENT = "tournament"
    CANCELED = "canceled"
    DUPLICATE = "duplicate"
    LEFT_OUT = "left_out"


@dataclass(frozen=True)
class LeftOut:
    """A hand that is not in the totals, with the reason. One that `is_file` is a file, or the rest of one."""

    file: str
    line: int | None
    hand: str | None
    reason: str
    is_file: bool = False


@dataclass(frozen=True)
class RakeComparison:
    """What some schedules would have taken from the hands in `inputs`, beside what was recorded."""

    inputs: Sequence[Input]
    schedules: Sequence[RuleBook]
    totals: RakeTotals
    without_recorded_rake: RakeTotals
    """The hands that are left out only because their record shows no rake to compare with."""
    is_currency_assumed: bool
    """Whether the hands in `totals` name no currency, and are taken to be in that of the schedules."""
    uses: Mapping[str, Counter[Use]]
    """By the label of each input."""
    left_out: Sequence[LeftOut]

    @property
    def currency(self) -> Currency:
        return self.schedules[0].settings.currency

    @property
    def is_complete(self) -> bool:
        """Whether there are hands, none is left out, and every total is known."""
        whole = self.totals.whole()
        return bool(whole.hands) and not self.left_out and not any(take.unknown for take in whole.takes)


def compare_schedules(inputs: Sequence[Input], schedules: Sequence[RuleBook], advance: Advance) -> RakeComparison:
    """Apply `schedules`, which share one currency, to every cash game hand in `inputs`."""
    reader = _Reader(schedules)
    for each in inputs:
        reader.read(each, advance)
    return reader.comparison(inputs)


class _Omissions(NamedTuple):
    """What a hand's record does not say. Only hands that omit the same are added up together."""

    currency: bool
    rake: bool


class _Reader:
    """Gathers the parts of a RakeComparison, one file at a time."""

    def __init__(self, schedules: Sequence[RuleBook]) -> None:
        self._books, self._schedules = schedules, [HandRulesLookup(each) for each in schedules]
        self._as_recorded, self._duplicates = HandRulesLookup(None), DuplicateFinder()
        self._is_in_chips = schedules[0].settings.currency is CURRENCIES["chips"]
        self._totals: defaultdict[_Omissions, RakeTotals] = defaultdict(lambda: RakeTotals(len(schedules)))
        self._omitting: defaultdict[_Omissions, list[tuple[str, int, str | None]]] = defaultdict(list)
        self._tables: defaultdict[str | None, list[TimedHand]] = defaultdict(list)
        self._uses: defaultdict[str, Counter[Use]] = defaultdict(Counter)
        self._left_out: list[LeftOut] = []

    def read(self, file: Input, advance: Advance) -> None:
        uses, checker = self._uses[file.label], HandChecker(self._as_recorded)
        self._duplicates.open_file()
        try:
            if not isinstance(file.format, HistoryFormat):
                raise file.fault or UnreadableError("is not a poker hand history in a format that housesim reads")
            before = uses.total()
            for record in read_hands(file.path, file.label, file.format, advance, self._schedules[0].currency):
                uses[self._use_of(record, checker)] += 1
            if uses.total() == before:
                raise UnreadableError("holds no hands; check the export")
        except UnreadableError as error:
            self._left_out.append(LeftOut(file.label, error.line, None, str(error), is_file=True))

    def comparison(self, inputs: Sequence[Input]) -> RakeComparison:
        """The totals of the hands whose records say the most. The others are left out, and never mixed with them."""
        for hands in self._tables.values():
            add_table_time(hands)
        used = min(self._totals, default=_Omissions(False, False))
        self._omitting.pop(used, None)
        for omissions, places in self._omitting.items():
            reason = _NO_CURRENCY if omissions.currency > used.currency else _NO_RAKE
            for place in places:
                self._left_out.append(LeftOut(*place, reason))
                self._uses[place[0]].update({Use.USED: -1, Use.LEFT_OUT: 1})
        totals = self._totals[used]
        del self._totals[used]
        no_rake = self._totals[used._replace(rake=True)]
        return RakeComparison(inputs, self._books, totals, no_rake, used.currency, self._uses, self._left_out)

    def _use_of(self, record: HandRecord | UnreadHand, checker: HandChecker) -> Use:
        if isinstance(record, UnreadHand):
            if self._duplicates.has_unread(record):
                return Use.DUPLICATE
            problem = record.problem
            left_out = LeftOut(problem.file or "", problem.line, record.hand, f"it cannot be read: {problem.message}")
        elif (seen := self._duplicates.enter(record)) is True:
            return Use.DUPLICATE
        elif record.is_tournament or record.is_canceled:
            return Use.TOURNAMENT if record.is_tournament else Use.CANCELED
        elif seen:
            left_out = _left_out(record, f"it is also at {seen.file}:{seen.line}, where it differs")
        elif reason := self._add(record, checker):
            left_out = _left_out(record, reason)
            if time := _table_time(record):
                self._tables[record.table].append(TimedHand(time))
        else:
            return Use.USED
        self._left_out.append(left_out)
        return Use.LEFT_OUT

    def _add(self, record: HandRecord, checker: HandChecker) -> str | None:
        """Add a cash game hand to the totals, or say why it cannot be."""
        checked = checker.check(record)
        schedules = [lookup.rules_for_hand(record) for lookup in self._schedules]
        if reason := next((each.unchecked for each in schedules if each.unchecked), None):
            return f"a schedule cannot be applied: {reason.removeprefix('its rake is not checked: ')}"
        replayer, each_pot = checker.replayer, schedules[0].from_each_pot
        pot = _settled_pot(record, checked, replayer, each_pot) or self._unpaid_pot(record, checked, replayer, each_pot)
        if pot is None:
            why = checked.unchecked or checked.findings[-1].message.removesuffix("; the hand cannot be settled")
            return f"it cannot be settled: {why}"
        omissions = _Omissions(not (record.names_currency or self._is_in_chips), pot.taken is None)
        totals = self._totals[omissions]
        if timed := totals.add(pot, schedules, _table_time(record)):
            self._tables[record.table].append(timed)
        totals.implied += pot.taken is not None and record.results.rake is None
        totals.with_findings += bool(checked.findings)
        if any(omissions):
            self._omitting[omissions].append((record.file, record.line, record.hand))
        return None

    def _unpaid_pot(
        self, record: HandRecord, checked: HandCheckResult, replayer: Replayer, each_pot: bool
    ) -> RecordedPot | None:
        """The pot of a hand whose play is legal and whole, but whose winner, payouts or rake the record lacks."""
        rules, results = self._as_recorded.rules_for_hand(record), record.results
        try:
            replayer.begin(record, rules.by_game[record.game])
        except UnsupportedHandError:
            return None
        if checked.findings or any(True for _ in replayer.play(0, len(record.events))):
            return None
        closing = replayer.close(rules.rake)
        is_paid = results.collected or results.finishing_stacks
        if closing is None or (closing.is_decided and is_paid and results.rake is not None):
            return None
        taken = None if results.rake is None else RecordedTake(results.rake, results.jackpot_drop, each_pot)
        hand = FinishedHand(replayer, bool(closing.is_decided) and _fits(taken, closing.pot))
        return RecordedPot(record, hand, closing.pot, closing.last_street > 0, _is_showdown(replayer), taken)


def _settled_pot(
    record: HandRecord, checked: HandCheckResult, replayer: Replayer, each_pot: bool
) -> RecordedPot | None:
    """The pot of a settled hand. Its rake came from `each_pot` or not, unless the payouts show otherwise."""
    if (settlement := checked.settlement) is None:
        return None
    recorded = settlement.recorded
    taken = RecordedTake(recorded.rake, recorded.jackpot_drop)
    hand = FinishedHand(replayer, _fits(taken, settlement.pot))
    if hand.was_raked_from_each_pot(recorded.rake + recorded.jackpot_drop, recorded.to_players, each_pot):
        taken = taken._replace(from_each_pot=True)
    return RecordedPot(record, hand, settlement.pot, settlement.saw_second_round, _is_showdown(replayer), taken)


def _fits(taken: RecordedTake | None, pot: int) -> bool:
    """Whether the pot could pay what the record says was taken. If not, nobody can say which players did."""
    return taken is None or taken.rake + taken.jackpot_drop <= pot


def _is_showdown(replayer: Replayer) -> bool:
    return int(replayer.state.live).bit_count() > 1


def _left_out(record: HandRecord, reason: str) -> LeftOut:
    return LeftOut(record.file, record.line, record.hand, reason)


def _table_time(record: HandRecord) -> datetime | None:
    """A hand's time, if it has that and a table. It is in UTC where it can be, since exports differ in their zones."""
    if record.table is None or record.has_only_date:
        return None
    with suppress(RulesUnknownError):
        return house_time(record, _UTC)
    return record.time
