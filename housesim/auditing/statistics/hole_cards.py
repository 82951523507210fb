"""Players whose decisions track the dealer's hidden cards.

Only a decision that departs from best play says anything. An honest player's departures, however foolish, do not
depend on the dealer's cards: so bold plays meet no weaker dealer, and timid folds no stronger, than chance gives.
"""

from collections.abc import Iterator

import numpy as np

from housesim.auditing.arrays import changes, distinct
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.logs.versions import RuleVersions
from housesim.auditing.statistics.row_expectations import RowExpectations
from housesim.auditing.statistics.significance import TestResult, upper_tail
from housesim.cards.packed import NO_CARDS, in_order

MIN_DEPARTURES = 30
HOLE_CARD_TEST = "Decisions against the dealer's hidden cards"

_SEATS = 1 << 10


def hole_card_tests(
    state: LogAuditState, versions: RuleVersions, expectations: RowExpectations
) -> Iterator[TestResult]:
    """Test whether each player's departures from best play do better against the dealer's hidden cards than chance.

    A player needs MIN_DEPARTURES of them to be tested. Where players are not named, each seat is tested.
    """
    columns = state.rows
    places = np.flatnonzero(expectations.misplay)
    rows, misplay = expectations.cases.rows[places], expectations.misplay[places]
    # Where players are not named, a seat at a table stands for one.
    seats = len(state.log.players.written) + columns.table[rows].astype(np.int64) * _SEATS + columns.seat[rows]
    who = np.where(columns.player[rows] != 0, columns.player[rows], seats)
    order = np.argsort(who, kind="stable")
    dealers = in_order(columns.dealer_cards[rows[order]])
    # Two seats of one player in one deal are not two pieces of evidence.
    kept = order[(dealers != NO_CARDS) & changes(who[order], dealers) & ~state.is_impossible[rows[order]]]
    rows, misplay = rows[kept], misplay[kept]
    players, player = distinct(who[kept])
    gain, variance, third = (np.zeros(len(players)) for _ in range(3))
    for version, values in enumerate(expectations.values):
        under = versions.of_row[rows] == version
        each = values.residuals(state.cards_at(rows[under]))
        gain += np.bincount(player[under], each.departure * misplay[under], len(players))
        variance += np.bincount(player[under], each.variance, len(players))
        third += np.bincount(player[under], each.third_moment * misplay[under], len(players))
    loose, tight = (np.bincount(player[misplay == sign], minlength=len(players)) for sign in (1, -1))
    tested = np.flatnonzero((loose + tight >= MIN_DEPARTURES) & (variance > 0))
    scores = gain[tested] / np.sqrt(variance[tested])
    chances = upper_tail(scores, third[tested] / variance[tested] ** 1.5)
    for code, score, chance in zip(tested, scores, chances, strict=True):
        evidence = (
            f"{tight[code]:,} folds of hands worth playing and {loose[code]:,} plays of hands worth folding fit the "
            f"dealer's hidden cards by {gain[code]:+,.0f} {versions.settlers[0].rules.base_bet.label}s "
            "more than chance would "
            f"({score:+.1f} standard deviations)"
        )
        yield _result(state, int(players[code]), float(chance), evidence)


def _result(state: LogAuditState, who: int, chance: float, evidence: str) -> TestResult:
    players = state.log.players.written
    if who < len(players):
        return TestResult(HOLE_CARD_TEST, "player", players[who], chance, evidence)
    table, seat = divmod(who - len(players), _SEATS)
    name = state.log.tables.written[table]
    where = [*([f"in seat {seat - 1}"] if seat else []), *([f"at {name}"] if name else [])]
    member = " ".join(["the player", *where])
    return TestResult(HOLE_CARD_TEST, "seat", member, chance, evidence, name, seat - 1 if seat else None)
