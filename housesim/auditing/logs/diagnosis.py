"""Names the mistakes that account for many wrong payouts at once, with the evidence for each."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import bdtrc

from housesim.auditing.arrays import Flags, Numbers, at_rows, counts_of
from housesim.auditing.findings import FindingKind
from housesim.auditing.logs.deals import Correction
from housesim.auditing.logs.favors import Errors
from housesim.auditing.logs.mistakes import Mistake, PayoutMismatch, paytable_mistakes, rule_mistakes
from housesim.auditing.logs.settled_rows import SettledRows, settle_rows
from housesim.auditing.logs.state import LogAuditState, RowStatus
from housesim.auditing.logs.versions import RuleVersions
from housesim.banked.wagers import Payout, Spot
from housesim.core.words import counted, listed, quoted
from housesim.records.sheets.times import NO_TIME

_MAX_DIAGNOSES = 6
_ROWS_TRIED = 400
_RIGHT_ROWS_TRIED = 5_000
_MIN_ROWS = 2
_MIN_ROWS_IF_RARE = 3
_MAX_NAMES = 3
_SCOPE_P_VALUE = 0.01
_LONGEST_COUNTED_ID = 6
_CONCENTRATION_P_VALUE = 0.01
_MIN_FINDINGS = 3
_MONEY_WORDS = ("bonus", "progressive", "jackpot", "side", "bet", "tip", "toke", "fee", "status", "void")


@dataclass(frozen=True)
class Explanation:
    """The wrongly paid rows that one mistake accounts for, and the sentences that report it."""

    errors: Errors
    words: str


@dataclass(frozen=True)
class Scope:
    """The tables, dealers or span of hands to which a mistake is confined. `words` is empty if it is not confined."""

    words: list[str]
    unaffected: Numbers
    """The rows within it that the mistake would have changed, and did not."""


def explain_payouts(state: LogAuditState, versions: RuleVersions, cases: SettledRows) -> list[Explanation]:
    """Find the systematic mistakes, such as a wrong paytable, that account for the wrong payouts.

    Each wrong row is given to one mistake at most. The mistake that accounts for the most remaining rows goes first.
    """
    wrong = left = cases.only(cases.values(lambda case: bool(case.differences)))
    explanations: list[Explanation] = []
    tried: set[str] = set()
    while len(left.rows) >= _MIN_ROWS and len(tried) < _MAX_DIAGNOSES:
        sample = left.only(np.unique(np.linspace(0, len(left.rows) - 1, _ROWS_TRIED).astype(np.intp)))
        fits = [
            (int(_is_right(settle_rows(state, versions, sample.rows, mistake)).sum()), mistake)
            for mistake in _candidate_mistakes(versions, sample, any(each.is_from_net for each in state.payments.forms))
            if mistake.cause not in tried
        ]
        if (most := max(count for count, _ in fits)) < _MIN_ROWS:
            break
        right = cases.rows[cases.values(lambda case: not case.differences)]
        mistake = _least_contradicted(state, versions, right, [each for count, each in fits if count == most])
        tried.add(mistake.cause)
        is_explained = _is_right(settle_rows(state, versions, left.rows, mistake))
        explained = left.only(is_explained)
        scope = narrowest_scope(state, explained.rows, _unaffected(state, versions, right, mistake))
        is_common = len(explained.rows) >= max(_MIN_ROWS_IF_RARE, len(wrong.rows) / 4)
        # Some narrow scope fits any two rows, and an error of a fixed amount matches some odds at some bet sizes.
        is_steady = len(scope.unaffected) <= len(explained.rows) and (
            len(explained.rows) >= _MIN_ROWS_IF_RARE or not scope.words
        )
        excesses = excesses_of(explained)
        is_a_fixed_error = len(excesses) == 1 and excesses_of(left)[min(excesses)] > 2 * len(explained.rows)
        if (is_steady or is_common) and not is_a_fixed_error:
            errors = Errors(explained.rows, np.union1d(explained.rows, scope.unaffected))
            explanations.append(Explanation(errors, _in_words(state, mistake, explained, wrong, scope)))
            left = left.only(~is_explained)
    return explanations


def _unaffected(state: LogAuditState, versions: RuleVersions, right: Numbers, mistake: Mistake) -> Numbers:
    """The rows that were paid rightly, although this mistake would have changed them."""
    return np.asarray(right[settle_rows(state, versions, right, mistake).values(lambda case: bool(case.differences))])


def _least_contradicted(
    state: LogAuditState, versions: RuleVersions, right: Numbers, mistakes: Sequence[Mistake]
) -> Mistake:
    """Of mistakes that fit the wrong rows equally, the first that a sample of the `right` ones contradicts least."""
    sample = right[:: len(right) // _RIGHT_ROWS_TRIED + 1]
    if len(mistakes) == 1 or not len(sample):
        return mistakes[0]
    return min(mistakes, key=lambda each: len(_unaffected(state, versions, sample, each)))


def _is_right(cases: SettledRows) -> Flags:
    return cases.values(lambda case: not (case.differences or case.unchecked))


def _candidate_mistakes(versions: RuleVersions, wrong: SettledRows, is_any_from_net: bool) -> Iterator[Mistake]:
    """The mistakes to try on some wrong payouts, in order of preference among those that fit equally well."""
    met = [(wrong.each[code], int(wrong.counts[code])) for code in np.flatnonzero(wrong.counts).tolist()]
    mismatches = [
        PayoutMismatch(case.situation, case.lines, sum(each.excess for each in case.differences), rows)
        for case, rows in met
        if not case.payment.is_void
    ]
    settler = versions.settlers[0]
    yield from rule_mistakes(settler.rules)
    yield from paytable_mistakes(mismatches, settler.rules)
    columns = "if so, name the column rightly in a --columns file"
    yield Mistake(
        "hands with a stake due back",
        "the log gives winnings without the stakes (if so, write 'paid_is: winnings' in a --columns file)",
        repaid=partial(_without_stakes, None),
    )
    if is_any_from_net:
        side = "net is the house's result, not the player's (if so, write 'net_is: house' in a --columns file)"
        yield Mistake("hands with a result", side, repaid=_reversed)
        yield Mistake("hands with a stake", f"net holds all that was handed back ({columns})", repaid=_staked_twice)
    for spot in settler.rules.spots:
        if spot.takes_stake:
            yield Mistake(
                f"winning {spot.label} bets", "the stake is not handed back", repaid=partial(_without_stakes, spot)
            )


def _without_stakes(spot: Spot | None, lines: Sequence[Payout]) -> list[Payout]:
    return [
        replace(line, stake_returned=0) if spot is None or (line.spot == spot and line.winnings) else line
        for line in lines
    ]


def _reversed(lines: Sequence[Payout]) -> list[Payout]:
    return [replace(line, stake_returned=line.staked, winnings=-line.net) for line in lines]


def _staked_twice(lines: Sequence[Payout]) -> list[Payout]:
    return [replace(line, winnings=line.winnings + line.staked) for line in lines]


def _in_words(state: LogAuditState, mistake: Mistake, explained: SettledRows, wrong: SettledRows, scope: Scope) -> str:
    count, money = len(explained.rows), state.currency.format
    over, under = (
        explained.sums(np.zeros(count, np.uint8), 1, amount)[0]
        for amount in (lambda case: case.overpaid, lambda case: case.underpaid)
    )
    noun = "wrong payouts" if over and under else "overpayments" if over else "underpayments"
    alike = int(wrong.values(lambda case: bool((over and case.overpaid) or (under and case.underpaid))).sum())
    share = f"{count:,} of the {alike:,}" if count < alike else "Both" if count == 2 else f"All {count:,}"
    amounts = " and ".join(
        f"{money(units)} {word}" for word, units in (("overpaid", over), ("underpaid", under)) if units
    )
    chances = counted(count + len(scope.unaffected), "hand")
    within = " in that span" if scope.words else ""
    frequency = (
        f"That happened in {count:,} of the {chances}"
        if len(scope.unaffected)
        else f"That happened in each of the {chances}"
    )
    cause = " ".join([mistake.cause, *scope.words])
    return f"{share} {noun} are {mistake.subject}: {cause}. {frequency}{within} where it could; {amounts}."


def narrowest_scope(state: LogAuditState, wrong: Numbers, unaffected: Numbers, with_spans: bool = True) -> Scope:
    """The tables, dealers and span of hands that separate the `wrong` rows from the `unaffected` ones.

    A limit is named only if too many rows outside it were paid correctly for that to be chance.
    """
    limits = dict(_tables_and_dealers(state, wrong, unaffected)) | dict(
        _spans(state, wrong, unaffected) if with_spans else ()
    )
    chosen: set[str] = set()
    is_within = np.ones(len(unaffected), np.bool_)
    while is_within.any() and len(chosen) < len(limits):
        words = min((each for each in limits if each not in chosen), key=lambda each: (limits[each] & is_within).sum())
        before, after = int(is_within.sum()), int((limits[words] & is_within).sum())
        if _log_ways(after, len(wrong)) - _log_ways(before, len(wrong)) > math.log(_SCOPE_P_VALUE):
            break
        chosen.add(words)
        is_within &= limits[words]
    return Scope([words for words in limits if words in chosen], unaffected[is_within])


def _log_ways(unaffected: int, wrong: int) -> float:
    """The log of the number of ways to place all the wrong rows but one among the unaffected rows.

    One is left out because every limit is chosen to contain it.
    """
    return math.lgamma(unaffected + wrong) - math.lgamma(unaffected + 1) - math.lgamma(wrong)


def _tables_and_dealers(state: LogAuditState, wrong: Numbers, unaffected: Numbers) -> Iterator[tuple[str, Flags]]:
    columns, log = state.rows, state.log
    for words, codes, names in (("at table", columns.table, log.tables), ("under dealer", columns.dealer, log.dealers)):
        met = np.unique(codes[wrong])
        if len(met) <= _MAX_NAMES and met.all():
            named = listed(sorted(str(names.written[code]) for code in met))
            yield f"{words}{'s' * (len(met) > 1)} {named}", np.isin(codes[unaffected], met)


def _spans(state: LogAuditState, wrong: Numbers, unaffected: Numbers) -> Iterator[tuple[str, Flags]]:
    columns, log = state.rows, state.log
    is_timed = (columns.time[wrong] != NO_TIME).all() and not any(sheet.has_only_dates for sheet in log.sheets)
    is_numbered = (columns.digits[wrong] != 0).all() and len(np.unique(columns.series[wrong])) == 1
    order = columns.time if is_timed else columns.number if is_numbered else state.deal
    first, last = (wrong[order[wrong] == pick(order[wrong])][place] for pick, place in ((np.min, 0), (np.max, -1)))
    yield f"from {_hand_in_words(state, first)} on", order[unaffected] >= order[first]
    yield f"up to {_hand_in_words(state, last)}", order[unaffected] <= order[last]


def _hand_in_words(state: LogAuditState, row: int) -> str:
    place = state.log.describe([row]).row(0, named=True)
    hand = place["hand"]
    is_count = hand and hand.isascii() and hand.isdigit() and hand[0] != "0" and len(hand) <= _LONGEST_COUNTED_ID
    words = f"hand {int(hand):,}" if is_count else f"hand {hand}" if hand else f"line {place['line']:,}"
    return f"{words} ({place['time']:%Y-%m-%d %H:%M})" if place["time"] else words


def habits(state: LogAuditState, cases: SettledRows) -> Iterator[str]:
    """A sentence on each way of drawing or playing against the rules that comes more than once."""
    for cause, rows in state.habits.items():
        if cause and (deals := len(np.unique(state.deal[rows]))) >= _MIN_ROWS:
            # The other rows may have given no occasion for it, so a span of hands says nothing.
            scope = narrowest_scope(state, rows, np.setdiff1d(cases.rows, rows), with_spans=False)
            yield f"In {counted(deals, 'hand')}, {' '.join([cause, *scope.words])}."


def excesses_of(cases: SettledRows) -> Counter[int]:
    """How many rows were wrong by each amount."""
    wrong = cases.only(cases.values(lambda case: bool(case.differences)))
    return Counter(wrong.values(lambda case: case.overpaid - case.underpaid, object).tolist())


def concentrations(state: LogAuditState, cases: SettledRows, explained: Sequence[Numbers]) -> Iterator[str]:
    """Sentences on the dealers, players, tables or amount in which the wrong payouts are concentrated.

    It looks at all the wrong payouts, and then at those that are not among the `explained` rows.
    """
    wrong = cases.only(cases.values(lambda case: bool(case.differences)))
    others = wrong.only(~np.isin(wrong.rows, np.concatenate(explained))) if explained else wrong
    how_many = f"the {len(others.rows):,} other" if explained else f"{len(wrong.rows):,}"
    named = dict(_overrepresented(state, cases.rows, wrong.rows, f"{len(wrong.rows):,}"))
    yield from named.values()
    yield from (
        words for name, words in _overrepresented(state, cases.rows, others.rows, how_many) if name not in named
    )
    for excess, rows in excesses_of(others).most_common(1):
        if excess and rows >= _MIN_FINDINGS and rows * 2 > len(others.rows):
            amount = f"{state.currency.format(abs(excess))} {'over' if excess > 0 else 'short'}"
            yield f"{rows:,} of {how_many} wrongly paid hands are exactly {amount}."


def _overrepresented(
    state: LogAuditState, checked: Numbers, wrong: Numbers, how_many: str
) -> Iterator[tuple[str, str]]:
    """Each dealer, player or table with far more than its share of the wrong payouts: its name and a sentence."""
    if len(wrong) < _MIN_FINDINGS:
        return
    log, most_named = state.log, 0
    for noun, names in (("dealer", log.dealers), ("player", log.players), ("table", log.tables)):
        codes = getattr(state.rows, noun)
        rows, errors = (counts_of(at_rows(codes, each), len(names.written)) for each in (checked, wrong))
        shares = rows / len(checked)
        chances = bdtrc(errors - 1, len(wrong), shares) * np.count_nonzero(rows)
        stands_out = (chances < _CONCENTRATION_P_VALUE) & (errors >= max(_MIN_FINDINGS, len(wrong) / 4))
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


def export_problems(state: LogAuditState, cases: SettledRows, corrections: Sequence[Correction]) -> Iterator[str]:
    """Sentences on signs that the export, and not the table, is at fault.

    The signs are unread money columns, corrections that restate a payout, and many conflicting rows.
    """
    sheets = state.log.sheets
    is_wrong = cases.values(lambda case: bool(case.differences))
    unread = dict.fromkeys(name for sheet in sheets for name in sheet.unread_columns)
    words = [*_MONEY_WORDS, *(bet.name for bet in state.definition.bets if bet.is_side_bet)]
    if is_wrong.any() and (names := [quoted(name) for name in unread if any(word in name.lower() for word in words)]):
        yield (
            f"The log has {'a column' if len(names) == 1 else 'columns'} that the audit did not read: {listed(names)}. "
            "If that money is part of what was paid, or those words void a hand, the wrong payouts may not be real."
        )
    wrong = cases.only(is_wrong)
    due = (
        dict(zip(wrong.rows.tolist(), wrong.values(lambda case: case.due, object), strict=True)) if corrections else {}
    )
    restating = sum(
        each.before.corrected(state.payments[state.rows.row_amounts[each.row]], True).total == due.get(each.target)
        for each in corrections
        if each.target in due
    )
    if restating:
        yield (
            f"In {restating:,} of {counted(len(corrections), 'correction')}, the amount is the whole sum that was due, "
            "and not an adjustment. If this log restates its results, write 'corrections: restate' in a --columns file."
        )
    conflicts = sum((found["kind"] == FindingKind.CONFLICTING_RECORD).sum() for found in state.found)
    if conflicts >= max(_MIN_FINDINGS, np.count_nonzero(state.status != RowStatus.DUPLICATE) / 4):
        yield (
            f"{conflicts:,} rows conflict with others. If the hand numbers start again at each table or on each day, "
            "the log needs a table and a time column; or audit each file alone."
        )
