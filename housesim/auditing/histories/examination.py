"""Audits every hand of some histories."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

from housesim.auditing.coverage import Coverage, compared, out_of_scope
from housesim.auditing.examination import Advance, Examination, InputFile, RecordCounts, RecordKind
from housesim.auditing.findings import Finding, FindingKind, frame_of
from housesim.auditing.hand_takings import HandTakings, Taken
from housesim.auditing.histories.diagnosis import Diagnosis
from housesim.auditing.histories.judge import Judge
from housesim.auditing.histories.judgement import Habit, Judgement, Settlement
from housesim.auditing.histories.register import Place, Register
from housesim.auditing.histories.schedules import InferredSchedule, infer_schedules
from housesim.auditing.histories.takings import Takings
from housesim.auditing.histories.terms import TermsBook, house_time
from housesim.auditing.rule_book import RuleBook, RulesUnknownError
from housesim.core.words import counted
from housesim.records.histories.detection import HistoryFormat
from housesim.records.histories.hand import HandRecord, UnreadHand
from housesim.records.histories.reading import read_hands
from housesim.records.text import UnreadableError

_MOST_STRAY_SHORTFALLS = 1000
_UNRAKED_POTS_PER_STRAY = 10
_NOT_CHECKED = {
    Habit.CASH_OUT: "The price of a cash-out",
    Habit.JACKPOT_PAID: "The amount of a jackpot that was paid",
    Habit.TIME_FEE: "When a time charge fell due",
}


@dataclass(frozen=True)
class HistoryResults:
    """What an audit learned of its hand histories: the money in each currency, and the rake schedules that fit."""

    takings: Sequence[Takings]
    rules: TermsBook
    schedules: Sequence[InferredSchedule]


def examine_histories(
    files: Sequence[InputFile], rules: RuleBook | None, advance: Advance, for_the_count: HandTakings | None = None
) -> Examination:
    """Each hand's rake is added to `for_the_count`, if there is a count to hold it against."""
    audit = _Audit(TermsBook(rules), for_the_count)
    for file in files:
        audit.read(file, advance)
    takings = list(audit.takings.values())
    results = HistoryResults(takings, audit.book, infer_schedules(takings))
    findings = [*audit.findings, *audit.register.gaps()]
    diagnosis = [statement for each in audit.diagnoses.values() for statement in each.statements()]
    if audit.book.rules is None or any(each.kind is FindingKind.WRONG_RAKE for each in findings):
        diagnosis += [each.statement for each in results.schedules if each.is_convincing]
    return Examination(
        frame_of(findings),
        audit.counts,
        {each.currency.code: each.rake for each in takings},
        list(audit.notes(rules)),
        diagnosis,
        list(audit.coverage()),
        results,
        RecordKind.HAND_HISTORY,
    )


def unread_finding(file: str, hand: UnreadHand) -> Finding:
    kind = FindingKind.UNCHECKED if hand.is_unsupported else FindingKind.UNREADABLE
    return Finding(kind, file, hand.problem.line, hand.problem.words, hand.hand)


def finding_on(file: str, record: HandRecord, kind: FindingKind, message: str) -> Finding:
    return Finding(
        kind, file, record.line, message, record.hand, record.time, record.table, currency=record.currency.code
    )


def conflict_finding(file: str, record: HandRecord, first: Place) -> Finding:
    message = f"this hand is also at {first.file}:{first.line}, where it differs; only that one is settled"
    return finding_on(file, record, FindingKind.CONFLICTING_RECORD, message)


class _Audit:
    def __init__(self, book: TermsBook, for_the_count: HandTakings | None) -> None:
        self.book, self.register = book, Register()
        self._for_the_count = for_the_count
        self.findings: list[Finding] = []
        self.counts: dict[str, RecordCounts] = {}
        self.takings: dict[str, Takings] = {}
        self.diagnoses: dict[str, Diagnosis] = {}
        self._habits: Counter[Habit] = Counter()
        self._first_with: dict[Habit, str] = {}

    def read(self, file: InputFile, advance: Advance) -> None:
        assert isinstance(file.format, HistoryFormat)
        label, judge = file.label, Judge(self.book)
        counts = self.counts.setdefault(label, RecordCounts())
        shortfalls = _Shortfalls(label)
        self.register.open_file()
        try:
            for record in read_hands(file.path, file.format, advance):
                counts.read += 1
                if isinstance(record, UnreadHand):
                    self._take_unread(label, record, counts)
                elif seen := self.register.enter(label, record):
                    counts.duplicate += 1
                    self.findings += [] if seen is True else [conflict_finding(label, record, seen)]
                else:
                    judgement = judge.judge(record)
                    self._take(label, record, judgement, counts)
                    shortfalls.add(record, judgement)
            if not counts.read:
                raise UnreadableError("holds no hands; check the export")
        except UnreadableError as error:
            self.findings.append(Finding(FindingKind.UNREADABLE, label, error.line, str(error)))
        strays = shortfalls.strays()
        self.findings += strays
        counts.checked, counts.unchecked = counts.checked - len(strays), counts.unchecked + len(strays)

    def _take_unread(self, file: str, hand: UnreadHand, counts: RecordCounts) -> None:
        if self.register.has_unread(hand):
            counts.duplicate += 1
        else:
            counts.unchecked += hand.is_unsupported
            counts.rejected += not hand.is_unsupported
            self.findings.append(unread_finding(file, hand))
            if self._for_the_count:
                self._for_the_count.rejected += 1

    def _take(self, file: str, record: HandRecord, judgement: Judgement, counts: RecordCounts) -> None:
        code = record.currency.code
        if code not in self.takings:
            self.takings[code], self.diagnoses[code] = Takings(record.currency), Diagnosis(record.currency)
        self.takings[code].add(record, judgement.settlement)
        self.diagnoses[code].add(file, record, judgement)
        if self._for_the_count and not record.is_tournament:
            _add_rake(self._for_the_count, record, judgement.settlement)
        for flaw in judgement.flaws:
            self.findings.append(flaw.finding(file, record))
        for habit in judgement.habits:
            self._habits[habit] += 1
            self._first_with.setdefault(habit, f"{file}:{record.line}")
        if judgement.unchecked:
            counts.unchecked += 1
            self.findings.append(finding_on(file, record, FindingKind.UNCHECKED, judgement.unchecked))
        else:
            counts.checked += 1

    def notes(self, given: RuleBook | None) -> Iterator[str]:
        if self.book.rules is None and (given or any(takings.rake for takings in self.takings.values())):
            reason = "The rules given are not poker's" if given else "No rules were given"
            yield f"{reason}, so the rake in hand histories is taken as recorded, and is not checked."
        for habit, hands in self._habits.items():
            yield f"In {counted(hands, 'hand')} ({'first ' * (hands > 1)}at {self._first_with[habit]}), {habit}."

    def coverage(self) -> Iterator[Coverage]:
        if hands := sum(counts.checked for counts in self.counts.values()):
            played = "with the rules of its game, and who was paid what, with its cards and pots"
            yield compared("pots", f"The play of {counted(hands, 'poker hand')}, each {played}.")
        if self.book.rules and hands:
            yield compared("rake", "The rake, the jackpot drop and the fees of those hands, with the house's rules.")
        elif any(takings.rake for takings in self.takings.values()):
            yield out_of_scope(
                "rake", "The rake, which is taken as recorded: no rules for poker were given.", leads=True
            )
        for habit, words in _NOT_CHECKED.items():
            if self._habits[habit]:
                yield out_of_scope(
                    habit.name.lower(), f"{words}, in {counted(self._habits[habit], 'hand')}.", leads=True
                )
        missing = "Missing poker hands, except where a table numbers its own hands one after another."
        yield out_of_scope("missing_poker_hands", missing)


def _add_rake(takings: HandTakings, record: HandRecord, settlement: Settlement | None) -> None:
    if settlement:
        taken = Taken(settlement.recorded.rake + settlement.recorded.fees, 1, 0, settlement.recorded.jackpot_drop)
    else:
        taken = Taken(record.results.rake or 0, 1, record.results.rake is None)
    at: datetime | date | None = None
    with suppress(RulesUnknownError):
        at = record.time.date() if record.time and record.has_only_date else house_time(record, takings.zone)
    takings.add_poker_hand(record.currency.code, record.table, at, taken)


class _Shortfalls:
    """With no rake on record, money missing from a pot passes for rake only in a file that is raked throughout."""

    def __init__(self, file: str) -> None:
        self._file, self._unraked = file, 0
        self._found: list[Finding] = []

    def add(self, record: HandRecord, judgement: Judgement) -> None:
        settlement = judgement.settlement
        if settlement is None or judgement.unchecked:
            return
        if Habit.IMPLIED_RAKE not in judgement.habits:
            self._unraked += settlement.saw_second_round and not settlement.recorded.rake
        elif len(self._found) <= _MOST_STRAY_SHORTFALLS:
            missing = record.currency.format(settlement.recorded.rake)
            message = f"{missing} of the pot went to nobody, in a file whose pots are otherwise unraked"
            message += "; give --rules to settle it"
            self._found.append(finding_on(self._file, record, FindingKind.UNCHECKED, message))

    def strays(self) -> list[Finding]:
        are_stray = len(self._found) <= min(_MOST_STRAY_SHORTFALLS, self._unraked // _UNRAKED_POTS_PER_STRAY)
        return self._found if are_stray else []
