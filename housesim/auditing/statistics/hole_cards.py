"""Players whose decisions track the dealer's hidden cards.

Only a decision that departs from best play says anything. An honest player's departures, however foolish, do not
depend on the dealer's cards: so bold plays meet no weaker dealer, and timid folds no stronger, than chance gives.
"""

from collections.abc import Iterator

import numpy as np

from housesim.auditing.arrays import changes, distinct
from housesim.auditing.logs.docket import Docket
from housesim.auditing.logs.versions import Versions
from housesim.auditing.statistics.luck import Expectations
from housesim.auditing.statistics.trials import Trial, upper_tail
from housesim.cards.packed import NO_CARDS, in_order

FEWEST_DEPARTURES = 30
HOLE_CARD_TEST = "Decisions against the dealer's hidden cards"

_SEATS = 1 << 10


def hole_card_trials(docket: Docket, versions: Versions, luck: Expectations) -> Iterator[Trial]:
    columns = docket.rows
    places = np.flatnonzero(luck.boldness)
    rows, boldness = luck.cases.rows[places], luck.boldness[places]
    # Where players are not named, a seat at a table stands for one.
    seats = len(docket.log.players.written) + columns.table[rows].astype(np.int64) * _SEATS + columns.seat[rows]
    who = np.where(columns.player[rows] != 0, columns.player[rows], seats)
    order = np.argsort(who, kind="stable")
    dealers = in_order(columns.dealer_cards[rows[order]])
    # Two seats of one player in one deal are not two pieces of evidence.
    kept = order[(dealers != NO_CARDS) & changes(who[order], dealers) & ~docket.is_impossible[rows[order]]]
    rows, boldness = rows[kept], boldness[kept]
    players, player = distinct(who[kept])
    gain, variance, third = (np.zeros(len(players)) for _ in range(3))
    for version, values in enumerate(luck.values):
        under = versions.of_row[rows] == version
        each = values.residuals(docket.cards_at(rows[under]))
        gain += np.bincount(player[under], each.departure * boldness[under], len(players))
        variance += np.bincount(player[under], each.variance, len(players))
        third += np.bincount(player[under], each.third_moment * boldness[under], len(players))
    bold, timid = (np.bincount(player[boldness == sign], minlength=len(players)) for sign in (1, -1))
    tested = np.flatnonzero((bold + timid >= FEWEST_DEPARTURES) & (variance > 0))
    scores = gain[tested] / np.sqrt(variance[tested])
    chances = upper_tail(scores, third[tested] / variance[tested] ** 1.5)
    for code, score, chance in zip(tested, scores, chances, strict=True):
        evidence = (
            f"{timid[code]:,} folds of hands worth playing and {bold[code]:,} plays of hands worth folding fit the "
            f"dealer's hidden cards by {gain[code]:+,.0f} {versions.referees[0].rules.unit.label}s "
            "more than chance would "
            f"({score:+.1f} standard deviations)"
        )
        yield Trial(HOLE_CARD_TEST, *_named(docket, int(players[code])), float(chance), evidence)


def _named(docket: Docket, who: int) -> tuple[str, str | None]:
    players = docket.log.players.written
    if who < len(players):
        return "player", players[who]
    table, seat = divmod(who - len(players), _SEATS)
    name = docket.log.tables.written[table]
    where = [*([f"in seat {seat - 1}"] if seat else []), *([f"at {name}"] if name else [])]
    return "seat", " ".join(["the player", *where])
