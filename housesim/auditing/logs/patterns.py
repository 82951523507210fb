"""Other things that findings have in common: one dealer, player or table, or one fault of the export."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import bdtrc

from housesim.auditing.arrays import Numbers
from housesim.auditing.findings import FindingKind
from housesim.auditing.logs.cases import Cases
from housesim.auditing.logs.corrections import Correction
from housesim.auditing.logs.docket import Docket, State
from housesim.core.words import counted, listed, quoted

_CHANCE_OF_A_FALSE_LEAD = 0.01
_FEWEST_FINDINGS = 3
_MONEY_WORDS = ("bonus", "prime", "progressive", "jackpot", "side", "bet", "tip", "toke", "fee", "status", "void")


def excesses_of(cases: Cases) -> Counter[int]:
    """How many rows were wrong by each amount."""
    excesses: Counter[int] = Counter()
    for case, rows in zip(cases.each, cases.counts(), strict=True):
        if rows and case.differences:
            excesses[case.overpaid - case.underpaid] += rows
    return excesses


def concentrations(docket: Docket, cases: Cases, explained: Sequence[Numbers]) -> Iterator[str]:
    """Among all the wrong payouts, and then among those that no mistake accounts for."""
    wrong = cases.only(cases.values(lambda case: bool(case.differences)))
    others = wrong.only(~np.isin(wrong.rows, np.concatenate(explained))) if explained else wrong
    how_many = f"the {len(others.rows):,} other" if explained else f"{len(wrong.rows):,}"
    named = dict(_standing_out(docket, cases.rows, wrong.rows, f"{len(wrong.rows):,}"))
    yield from named.values()
    yield from (words for name, words in _standing_out(docket, cases.rows, others.rows, how_many) if name not in named)
    for excess, rows in excesses_of(others).most_common(1):
        if excess and rows >= _FEWEST_FINDINGS and rows * 2 > len(others.rows):
            amount = f"{docket.currency.format(abs(excess))} {'over' if excess > 0 else 'short'}"
            yield f"{rows:,} of {how_many} wrongly paid hands are exactly {amount}."


def _standing_out(docket: Docket, checked: Numbers, wrong: Numbers, how_many: str) -> Iterator[tuple[str, str]]:
    """The dealers, players and tables that have far more than their share."""
    if len(wrong) < _FEWEST_FINDINGS:
        return
    log, most_named = docket.log, 0
    for noun, names in (("dealer", log.dealers), ("player", log.players), ("table", log.tables)):
        codes = getattr(docket.rows, noun)
        rows, errors = (np.bincount(codes[each], minlength=len(names.written)) for each in (checked, wrong))
        shares = rows / len(checked)
        chances = bdtrc(errors - 1, len(wrong), shares) * np.count_nonzero(rows)
        stands_out = (chances < _CHANCE_OF_A_FALSE_LEAD) & (errors >= max(_FEWEST_FINDINGS, len(wrong) / 4))
        # A table is not worth naming for what one person did at it.
        stands_out &= errors > most_named * 1.25 * (noun == "table")
        for code in sorted(np.flatnonzero(stands_out[1:]) + 1, key=lambda code: (-errors[code], names.written[code])):
            most_named = max(most_named, errors[code])
            name = f"{noun.capitalize()} {names.written[code]}"
            yield (
                name,
                (
                    f"{name} accounts for {errors[code]:,} of {how_many} wrongly "
                    f"paid hands, and for {shares[code]:.1%} of all the hands checked."
                ),
            )


def faults_of_the_export(docket: Docket, cases: Cases, corrections: Sequence[Correction]) -> Iterator[str]:
    sheets = docket.log.sheets
    is_wrong = cases.values(lambda case: bool(case.differences))
    unread = dict.fromkeys(name for sheet in sheets for name in sheet.unread_columns)
    if is_wrong.any() and (
        names := [quoted(name) for name in unread if any(word in name.lower() for word in _MONEY_WORDS)]
    ):
        yield (
            f"The log has {'a column' if len(names) == 1 else 'columns'} that the audit did not read: {listed(names)}. "
            "If that money is part of what was paid, or those words void a hand, the wrong payouts may not be real."
        )
    wrong = cases.only(is_wrong)
    due = (
        dict(zip(wrong.rows.tolist(), wrong.values(lambda case: case.due, object), strict=True)) if corrections else {}
    )
    restating = sum(
        each.before.corrected(docket.payments[docket.rows.terms[each.row]], True).total == due.get(each.target)
        for each in corrections
        if each.target in due
    )
    if restating:
        yield (
            f"In {restating:,} of {counted(len(corrections), 'correction')}, the amount is the whole sum that was due, "
            "and not an adjustment. If this log restates its results, write 'corrections: restate' in a --columns file."
        )
    conflicts = sum((found["kind"] == FindingKind.CONFLICTING_RECORD).sum() for found in docket.found)
    if conflicts >= max(_FEWEST_FINDINGS, np.count_nonzero(docket.state != State.DUPLICATE) / 4):
        yield (
            f"{conflicts:,} rows conflict with others. If the hand numbers start again at each table or on each day, "
            "the log needs a table and a time column; or audit each file alone."
        )
