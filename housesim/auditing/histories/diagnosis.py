"""Names the cause that several findings share, with its evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from housesim.auditing.findings import Finding, FindingKind
from housesim.auditing.histories.results import Cause, HandCheckResult, Settlement
from housesim.auditing.histories.schedules import infer_schedule
from housesim.auditing.histories.totals import RakedPots
from housesim.core.money import Currency
from housesim.core.words import counted, quoted
from housesim.records.histories.hand import HandRecord

_RARE = 0.01
"""A pattern is named only if chance would give it less often than this."""
_ANY, _AT_CAP, _FIRST_ROUND, _RAKED = 0, 1, 2, 4
"""Bit flags that describe a hand. Hands are counted by their combination of flags."""
_HANDS_AT_RISK = {
    Cause.OVER_CAP: (_AT_CAP, "hands that reached the cap"),
    Cause.NO_FLOP: (_FIRST_ROUND, "hands that ended in their first round"),
    Cause.TOO_MUCH_RAKE: (_RAKED, "raked hands"),
    Cause.TOO_LITTLE_RAKE: (_RAKED, "raked hands"),
}
_WITH_A_SCHEDULE = (Cause.OVER_CAP, Cause.TOO_MUCH_RAKE, Cause.TOO_LITTLE_RAKE, Cause.NO_RAKE_DUE)


class _Case(NamedTuple):
    """One hand with one cause. `earlier` counts the hands before it that could have had that cause."""

    place: str
    table: str | None
    earlier: int
    earlier_at_table: int
    over: int
    under: int
    gainers: list[str]


def _count_with(kind: int, hands: list[int]) -> int:
    """How many hands have all the flags in `kind`, given the counts by combination of flags."""
    return sum(number for sort, number in enumerate(hands) if sort & kind == kind)


class Diagnosis:
    """Groups the findings of one currency's poker hands by cause, to say where and when each cause occurs."""

    def __init__(self, currency: Currency) -> None:
        self._currency = currency
        self._hands = [0] * 8
        self._hands_by_table: dict[str | None, list[int]] = defaultdict(lambda: [0] * 8)
        self._cases: dict[Cause, list[_Case]] = defaultdict(list)
        self._pots: dict[Cause, RakedPots] = defaultdict(Counter)

    def add(self, record: HandRecord, result: HandCheckResult) -> None:
        """Count one checked hand, and record the causes of its findings. A hand that was not settled is skipped."""
        settlement = result.settlement
        if settlement is None:
            return
        for cause in dict.fromkeys(finding.cause for finding in result.findings) if result.findings else ():
            if cause:
                self._add_case(
                    record, settlement, Cause(cause), [each for each in result.findings if each.cause == cause]
                )
        is_raked = settlement.recorded.rake + settlement.due.rake > 0
        sort = settlement.is_at_cap * _AT_CAP + (not settlement.saw_second_round) * _FIRST_ROUND + is_raked * _RAKED
        self._hands[sort] += 1
        self._hands_by_table[record.table][sort] += 1

    def _add_case(self, record: HandRecord, settlement: Settlement, cause: Cause, findings: list[Finding]) -> None:
        kind = _HANDS_AT_RISK.get(cause, (_ANY,))[0]
        differences = [(finding.actual or 0) - (finding.expected or 0) for finding in findings]
        time = f", {record.time:%Y-%m-%d %H:%M}" if record.time and not record.has_only_date else ""
        gainers = [each.player for each in findings if each.kind is FindingKind.OVERPAID and each.player is not None]
        case = _Case(
            f"{f'hand {record.hand}' if record.hand else 'the hand'} ({record.file}:{record.line}{time})",
            record.table,
            _count_with(kind, self._hands),
            _count_with(kind, self._hands_by_table[record.table]),
            sum(each for each in differences if each > 0),
            -sum(each for each in differences if each < 0),
            gainers,
        )
        self._cases[cause].append(case)
        if cause in _WITH_A_SCHEDULE:
            rake = settlement.recorded.rake
            self._pots[cause][settlement.pot, len(settlement.put_in), settlement.saw_second_round, rake] += 1

    def statements(self) -> Iterator[str]:
        """A paragraph for each cause found in more than one hand, most common first: its cost, place and pattern."""
        for cause, cases in sorted(self._cases.items(), key=lambda item: -len(item[1])):
            if len(cases) > 1:
                yield " ".join(
                    [self._extent(cause, cases), *self._where_and_when(cause, cases), *self._pattern(cause, cases)]
                )

    def _extent(self, cause: Cause, cases: list[_Case]) -> str:
        money = self._currency.format
        sums = (sum(case.over for case in cases), "too much"), (sum(case.under for case in cases), "too little")
        amounts = " and ".join(f"{money(units)} {words}" for units, words in sums if units)
        return f"{cause} in {counted(len(cases), 'hand')}: {amounts} in all."

    def _where_and_when(self, cause: Cause, cases: list[_Case]) -> Iterator[str]:
        kind, hands = _HANDS_AT_RISK.get(cause, (_ANY, "hands"))
        total, earlier, table = _count_with(kind, self._hands), cases[0].earlier, cases[0].table
        at_table = _count_with(kind, self._hands_by_table[table])
        if table and all(case.table == table for case in cases) and (at_table / total) ** len(cases) < _RARE:
            yield f"All are at table {quoted(table)}; elsewhere, none of {total - at_table:,} {hands} is affected."
            total, earlier = at_table, cases[0].earlier_at_table
        if (1 - earlier / total) ** len(cases) < _RARE:
            yield (
                f"It starts at {cases[0].place}: it affects none of the {earlier:,} {hands} before, "
                f"and {len(cases):,} of the {total - earlier:,} from then on."
            )
        else:
            yield f"That is {len(cases):,} of {total:,} {hands}; the first is {cases[0].place}."

    def _pattern(self, cause: Cause, cases: list[_Case]) -> Iterator[str]:
        gainers = Counter(name for case in cases for name in case.gainers)
        for name, hands in gainers.most_common(1):
            if hands > 2 and 3 * hands > 2 * len(cases):
                yield f"The player {quoted(name)} gained in {hands:,} of them."
        rakes = {rake for *_, rake in self._pots[cause]}
        fit = infer_schedule(self._pots[cause], self._currency)
        if cause is Cause.OVER_CAP and rakes:
            yield f"The most taken was {self._currency.format(max(rakes))}."
        if fit and len(rakes) > 1 and 10 * fit.fitting >= 9 * fit.hands:
            yield f"{fit.fitting:,} of them fit this schedule: {fit.words}."
