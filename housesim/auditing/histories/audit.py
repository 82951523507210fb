"""Audits every hand of some histories."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date, datetime

from housesim.auditing.findings import (
    AuditPart,
    Coverage,
    Finding,
    FindingKind,
    RecordCounts,
    compared,
    frame_of,
    out_of_scope,
)
from housesim.auditing.histories.checker import HandChecker
from housesim.auditing.histories.diagnosis import Diagnosis
from housesim.auditing.histories.duplicates import DuplicateFinder, Place
from housesim.auditing.histories.hand_rules import HandRulesLookup
from housesim.auditing.histories.results import HandCheckResult, HandNote, Note, Settlement, hand_finding
from housesim.auditing.histories.schedules import InferredSchedule, infer_schedules
from housesim.auditing.histories.totals import CurrencyTotals
from housesim.auditing.histories.workers import Hand, hands_by_file
from housesim.auditing.histories.zones import house_time
from housesim.auditing.inputs import Advance, InputFile
from housesim.auditing.rule_book import RuleBook, RulesUnknownError
from housesim.auditing.win_by_shift import ShiftWin, WinByShift
from housesim.core.garbage import collecting_rarely
from housesim.core.words import counted
from housesim.records.histories.hand import HandRecord, UnreadHand
from housesim.records.text import UnreadableError

_MAX_ISOLATED_SHORTFALLS = 1000
_UNRAKED_POTS_PER_SHORTFALL = 10
_NOT_CHECKED = {
    HandNote.CASH_OUT: "The price of a cash-out",
    HandNote.JACKPOT_PAID: "The amount of a jackpot that was paid",
    HandNote.PROMOTION: "The amount of a promotion or a bonus",
    HandNote.UNSHOWN_LOSER: "The cards of a player who lost a showdown without showing them",
    HandNote.UNCALLED_NOT_SHOWN: "Whether an uncalled bet that no line returns went back",
    HandNote.TIME_FEE: "When a time charge fell due",
}


@dataclass(frozen=True, kw_only=True)
class HistoryAudit(AuditPart):
    """What an audit learned of its hand histories: the money in each currency, and the rake schedules that fit."""

    totals: Sequence[CurrencyTotals]
    rules: HandRulesLookup
    schedules: Sequence[InferredSchedule]


def audit_histories(
    files: Sequence[InputFile], rules: RuleBook | None, advance: Advance, wins: WinByShift | None = None
) -> HistoryAudit:
    """Replay and check every hand in some poker hand histories. With no poker rules, the rake is taken as recorded.

    Each cash game hand's rake and fees are added to `wins`, if that is given.
    """
    auditor = _Auditor(HandRulesLookup(rules), wins)
    with collecting_rarely(), closing(hands_by_file(files, auditor.lookup, advance)) as by_file:
        for file, hands in zip(files, by_file, strict=True):
            auditor.read(file.label, hands)
    totals = list(auditor.totals.values())
    schedules = infer_schedules(totals)
    findings = [*auditor.findings, *auditor.duplicates.gaps()]
    diagnosis = [statement for each in auditor.diagnoses.values() for statement in each.statements()]
    if auditor.lookup.rules is None or any(each.kind is FindingKind.WRONG_RAKE for each in findings):
        diagnosis += [each.statement for each in schedules if each.is_convincing]
    return HistoryAudit(
        frame_of(findings),
        auditor.counts,
        {each.currency.code: each.rake for each in totals},
        list(auditor.notes(rules)),
        diagnosis,
        list(auditor.coverage()),
        totals=totals,
        rules=auditor.lookup,
        schedules=schedules,
    )


def _unread_finding(hand: UnreadHand) -> Finding:
    kind = FindingKind.UNCHECKED if hand.is_unsupported else FindingKind.UNREADABLE
    return Finding(kind, hand.problem.file, hand.problem.line, hand.problem.message, hand.hand)


def conflict_finding(record: HandRecord, first: Place) -> Finding:
    """The finding for a hand whose id was already seen, at `first`, with different contents."""
    message = f"this hand is also at {first.file}:{first.line}, where it differs; only that one is settled"
    return hand_finding(record, FindingKind.CONFLICTING_RECORD, "copies", message)


class _Auditor:
    """Accumulates the findings, record counts and money totals of hand histories, one file at a time."""

    def __init__(self, lookup: HandRulesLookup, wins: WinByShift | None) -> None:
        self.lookup, self.duplicates = lookup, DuplicateFinder()
        self._wins = wins
        self.findings: list[Finding] = []
        self.counts: dict[str, RecordCounts] = {}
        self.totals: dict[str, CurrencyTotals] = {}
        self.diagnoses: dict[str, Diagnosis] = {}
        self._notes: Counter[Note] = Counter()
        self._first_with: dict[Note, str] = {}

    def read(self, label: str, hands: Iterator[Hand]) -> None:
        checker, has_uncalled_lines = HandChecker(self.lookup), False
        counts = self.counts.setdefault(label, RecordCounts())
        shortfalls = _Shortfalls()
        self.duplicates.open_file()
        try:
            for record, checked in hands:
                counts.read += 1
                if isinstance(record, UnreadHand):
                    self._add_unread(record, counts)
                elif seen := self.duplicates.enter(record):
                    counts.duplicate += 1
                    self._report(record, [] if seen is True else [conflict_finding(record, seen)])
                else:
                    result = checked or checker.check(record)
                    # Older files have no such lines. Where there are some, a missing one may be money that was kept.
                    if has_uncalled_lines and HandNote.UNCALLED_NOT_SHOWN in result.notes:
                        result.unchecked = "no line returns its uncalled bet, though earlier hands have such lines"
                    has_uncalled_lines = has_uncalled_lines or record.results.uncalled is not None
                    self._add(record, result, counts)
                    shortfalls.add(record, result)
            if not counts.read:
                raise UnreadableError("holds no hands; check the export")
        except UnreadableError as error:
            self.findings.append(Finding(FindingKind.UNREADABLE, label, error.line, str(error)))
        isolated = shortfalls.isolated()
        self.findings += isolated
        counts.checked, counts.unchecked = counts.checked - len(isolated), counts.unchecked + len(isolated)

    def _add_unread(self, hand: UnreadHand, counts: RecordCounts) -> None:
        if self.duplicates.has_unread(hand):
            counts.duplicate += 1
        else:
            counts.unchecked += hand.is_unsupported
            counts.rejected += not hand.is_unsupported
            self.findings.append(_unread_finding(hand))
            if self._wins:
                self._wins.rejected += 1

    def _add(self, record: HandRecord, result: HandCheckResult, counts: RecordCounts) -> None:
        code = record.currency.code
        if code not in self.totals:
            self.totals[code], self.diagnoses[code] = CurrencyTotals(record.currency), Diagnosis(record.currency)
        self.totals[code].add(record, result.settlement)
        self.diagnoses[code].add(record, result)
        if self._wins and not record.is_tournament:
            _add_rake(self._wins, record, result.settlement)
        if result.findings:
            self._report(record, result.findings)
        for note in result.notes:
            self._notes[note] += 1
            self._first_with.setdefault(note, f"{record.file}:{record.line}")
        if result.unchecked:
            counts.unchecked += 1
            self._report(
                record,
                [hand_finding(record, FindingKind.UNCHECKED, None, result.unchecked, line=result.unchecked_line)],
            )
        else:
            counts.checked += 1

    def _report(self, record: HandRecord, findings: Sequence[Finding]) -> None:
        """Add a hand's findings, with its gaming day and shift: the record's own time may be in another zone."""
        if findings and self._wins and (period := self._wins.period_at(_casino_time(record, self._wins))):
            day, shift = period
            findings = [replace(each, day=day, shift=self._wins.shift_names.get(shift)) for each in findings]
        self.findings += findings

    def notes(self, given: RuleBook | None) -> Iterator[str]:
        if self.lookup.rules is None and (given or any(totals.rake for totals in self.totals.values())):
            reason = "The rules given are not poker's" if given else "No rules were given"
            yield f"{reason}, so the rake in hand histories is taken as recorded, and is not checked."
        for note, hands in self._notes.items():
            yield f"In {counted(hands, 'hand')} ({'first ' * (hands > 1)}at {self._first_with[note]}), {note}."

    def coverage(self) -> Iterator[Coverage]:
        if hands := sum(counts.checked for counts in self.counts.values()):
            played = "with the rules of its game, and who was paid what, with its cards and pots"
            yield compared("pots", f"The play of {counted(hands, 'poker hand')}, each {played}.")
        if self.lookup.rules and hands:
            yield compared("rake", "The rake, the jackpot drop and the fees of those hands, with the house's rules.")
        elif any(totals.rake for totals in self.totals.values()):
            yield out_of_scope(
                "rake", "The rake, which is taken as recorded: no rules for poker were given.", is_in_verdict=True
            )
        for note, words in _NOT_CHECKED.items():
            if self._notes[note]:
                yield out_of_scope(
                    note.name.lower(), f"{words}, in {counted(self._notes[note], 'hand')}.", is_in_verdict=True
                )
        missing = "Missing poker hands, except where a table numbers its own hands one after another."
        yield out_of_scope("missing_poker_hands", missing)


def _add_rake(wins: WinByShift, record: HandRecord, settlement: Settlement | None) -> None:
    if settlement:
        taken = ShiftWin(settlement.recorded.rake + settlement.recorded.fees, 1, 0, settlement.recorded.jackpot_drop)
    else:
        taken = ShiftWin(record.results.rake or 0, 1, record.results.rake is None)
    wins.add_poker_hand(record.currency.code, record.table, record.time and _casino_time(record, wins), taken)


def _casino_time(record: HandRecord, wins: WinByShift) -> datetime | date | None:
    try:
        return record.time.date() if record.time and record.has_only_date else house_time(record, wins.zone)
    except RulesUnknownError:
        return None


class _Shortfalls:
    """Collects one file's hands that record no rake but have money missing from the pot.

    The missing money passes for rake unless such hands are rare among the file's unraked pots.
    """

    def __init__(self) -> None:
        self._unraked = 0
        self._found: list[Finding] = []

    def add(self, record: HandRecord, result: HandCheckResult) -> None:
        settlement = result.settlement
        if settlement is None or result.unchecked:
            return
        if HandNote.IMPLIED_RAKE not in result.notes:
            self._unraked += settlement.saw_second_round and not settlement.recorded.rake
        elif len(self._found) <= _MAX_ISOLATED_SHORTFALLS:
            missing = record.currency.format(settlement.recorded.rake)
            message = f"{missing} of the pot went to nobody, in a file whose pots are otherwise unraked"
            message += "; give --rules to settle it"
            self._found.append(hand_finding(record, FindingKind.UNCHECKED, None, message))

    def isolated(self) -> list[Finding]:
        """An unchecked entry for each such hand if they are rare in the file, and otherwise none."""
        are_isolated = len(self._found) <= min(_MAX_ISOLATED_SHORTFALLS, self._unraked // _UNRAKED_POTS_PER_SHORTFALL)
        return self._found if are_isolated else []
