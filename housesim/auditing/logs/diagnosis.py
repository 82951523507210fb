"""Names the mistakes that account for many wrong payouts at once, with the evidence for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from housesim.auditing.arrays import Flags, Numbers
from housesim.auditing.logs.cases import Cases, settle_rows
from housesim.auditing.logs.docket import Docket
from housesim.auditing.logs.mistakes import Mistake, PayoutMismatch, other_pays, other_rules
from housesim.auditing.logs.patterns import excesses_of
from housesim.auditing.logs.scopes import Scope, narrowest_scope
from housesim.auditing.logs.versions import Versions
from housesim.banked.wagers import Payout, Spot
from housesim.core.words import counted

_MOST_DIAGNOSES = 6
_ROWS_TRIED = 400
_FEWEST_ROWS = 2
_FEWEST_ROWS_IF_RARE = 3


@dataclass(frozen=True)
class Explanation:
    rows: Numbers
    words: str


def explain_payouts(docket: Docket, versions: Versions, cases: Cases) -> list[Explanation]:
    """Each wrong row is given to one mistake at most: the one that accounts for most of those that are left."""
    wrong = left = cases.only(cases.values(lambda case: bool(case.differences)))
    explanations: list[Explanation] = []
    tried: set[str] = set()
    while len(left.rows) >= _FEWEST_ROWS and len(tried) < _MOST_DIAGNOSES:
        sample = left.only(np.unique(np.linspace(0, len(left.rows) - 1, _ROWS_TRIED).astype(np.intp)))
        fits = [
            (int(_is_right(settle_rows(docket, versions, sample.rows, mistake)).sum()), mistake)
            for mistake in _suspects(versions, sample)
            if mistake.cause not in tried
        ]
        count, mistake = max(fits, key=lambda fit: fit[0])
        if count < _FEWEST_ROWS:
            break
        tried.add(mistake.cause)
        is_explained = _is_right(settle_rows(docket, versions, left.rows, mistake))
        explained = left.only(is_explained)
        # The rows that were paid rightly, although this mistake would have changed them.
        right = cases.rows[cases.values(lambda case: not case.differences)]
        spared = right[settle_rows(docket, versions, right, mistake).values(lambda case: bool(case.differences))]
        scope = narrowest_scope(docket, explained.rows, spared)
        is_common = len(explained.rows) >= max(_FEWEST_ROWS_IF_RARE, len(wrong.rows) / 4)
        # Two rows can be fenced in by any limits, and a flat slip fits some odds for some bets.
        is_steady = scope.spared <= len(explained.rows) and (
            len(explained.rows) >= _FEWEST_ROWS_IF_RARE or not scope.words
        )
        excesses = excesses_of(explained)
        is_a_flat_slip = len(excesses) == 1 and excesses_of(left)[min(excesses)] > 2 * len(explained.rows)
        if (is_steady or is_common) and not is_a_flat_slip:
            explanations.append(Explanation(explained.rows, _in_words(docket, mistake, explained, wrong, scope)))
            left = left.only(~is_explained)
    return explanations


def _is_right(cases: Cases) -> Flags:
    return cases.values(lambda case: not (case.differences or case.obstacle))


def _suspects(versions: Versions, wrong: Cases) -> Iterator[Mistake]:
    """Of two that fit equally, the earlier is taken."""
    mismatches = [
        PayoutMismatch(case.situation, case.lines, sum(each.excess for each in case.differences), rows)
        for case, rows in zip(wrong.each, wrong.counts(), strict=True)
        if rows and not case.payment.is_void
    ]
    referee = versions.referees[0]
    yield from other_rules(referee.rules)
    yield from other_pays(mismatches, referee.rules)
    columns = "if so, name the column rightly in a --columns file"
    yield Mistake(
        "hands with a stake due back", "the log gives winnings without the stakes", repaid=partial(_unstaked, None)
    )
    yield Mistake("hands with a result", "net is the house's result, not the player's", repaid=_reversed)
    yield Mistake("hands with a stake", f"net holds all that was handed back ({columns})", repaid=_staked_twice)
    for spot in referee.rules.spots:
        if spot.takes_stake:
            yield Mistake(f"winning {spot.label} bets", "the stake is not handed back", repaid=partial(_unstaked, spot))


def _unstaked(spot: Spot | None, lines: Sequence[Payout]) -> list[Payout]:
    return [
        replace(line, stake_returned=0) if spot is None or (line.spot == spot and line.winnings) else line
        for line in lines
    ]


def _reversed(lines: Sequence[Payout]) -> list[Payout]:
    return [replace(line, stake_returned=line.staked, winnings=-line.net) for line in lines]


def _staked_twice(lines: Sequence[Payout]) -> list[Payout]:
    return [replace(line, winnings=line.winnings + line.staked) for line in lines]


def _in_words(docket: Docket, mistake: Mistake, explained: Cases, wrong: Cases, scope: Scope) -> str:
    count, money = len(explained.rows), docket.currency.format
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
    chances = counted(count + scope.spared, "hand")
    within = " in that span" if scope.words else ""
    habit = (
        f"That happened in {count:,} of the {chances}" if scope.spared else f"That happened in each of the {chances}"
    )
    cause = " ".join([mistake.cause, *scope.words])
    return f"{share} {noun} are {mistake.subject}: {cause}. {habit}{within} where it could; {amounts}."
