"""Links a dealer to the players who get more of that dealer's overpayments than chance would give them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, rel_entr

from housesim.auditing.arrays import Numbers, Reals, at_rows, changes, counts_of, rows_by_key
from housesim.auditing.findings import first_few
from housesim.auditing.logs.settled_rows import SettledRows
from housesim.auditing.logs.settler import example_rows, pair_codes
from housesim.auditing.logs.state import LogAuditState
from housesim.core.words import counted
from housesim.records.sheets.coded import take

_P_VALUE = 0.01
_MIN_OVERPAYMENTS = 3
_TIMES_AS_OFTEN = 2


class Errors(NamedTuple):
    """Some wrongly paid rows, and all the rows in which such an error could have been made. Both are sorted."""

    rows: Numbers
    occasions: Numbers


def favors(state: LogAuditState, cases: SettledRows, explained: Sequence[Errors]) -> list[str]:
    """A sentence on each dealer whose overpayments go to certain players, the most money first.

    Each `explained` mistake is tested apart, since a wrong paytable favors whoever makes that bet.
    """
    wrong = cases.only(cases.values(lambda case: bool(case.differences)))
    gains = wrong.values(lambda case: case.overpaid - case.underpaid, object)
    if np.count_nonzero(gains > 0) < _MIN_OVERPAYMENTS:
        return []
    unexplained = np.setdiff1d(wrong.rows, np.concatenate([wrong.rows[:0], *(each.rows for each in explained)]))
    tests = [
        test
        for each in (Errors(unexplained, cases.rows), *explained)
        for test in _tests(state, np.intersect1d(each.rows, wrong.rows[gains > 0]), each.occasions)
    ]
    favored: defaultdict[int, set[int]] = defaultdict(set)
    for dealer, players, log_chance in tests:
        if log_chance < np.log(_P_VALUE / len(tests)):
            favored[dealer].update(players)
    links = [link for each in favored.items() if (link := _link(state, cases.rows, wrong.rows, gains, *each))]
    return [words for _, words in sorted(links, reverse=True)]


def _tests(state: LogAuditState, overpaid: Numbers, occasions: Numbers) -> Iterator[tuple[int, list[int], float]]:
    """Each dealer who overpaid enough to be tested, with the likeliest favorites and the log of the chance of that."""
    columns, size = state.rows, len(state.log.players.written)
    # A player's several hands in one deal are one piece of evidence.
    overpaid = np.sort(overpaid[example_rows(pair_codes(state.deal[overpaid], columns.player[overpaid]))])
    by_dealer = dict(rows_by_key(at_rows(columns.dealer, occasions)))
    all_errors, all_hands = (counts_of(take(columns.player, each), size) for each in (overpaid, occasions))
    for dealer, places in rows_by_key(columns.dealer[overpaid]):
        if dealer and len(places) >= _MIN_OVERPAYMENTS:
            own, dealt = overpaid[places], take(occasions, by_dealer[dealer])
            errors, hands = (counts_of(take(columns.player, each), size) for each in (own, dealt))
            # A player whom every dealer overpays says nothing about this one.
            is_suspect = errors * (all_hands - hands) >= _TIMES_AS_OFTEN * (all_errors - errors) * hands
            is_suspect &= (errors >= _MIN_OVERPAYMENTS) & (np.arange(size) > 0)
            expected = _expected_errors(state, own, dealt, hands / len(dealt))
            yield dealer, *_least_likely_group(errors, expected, np.flatnonzero(is_suspect))


def _expected_errors(state: LogAuditState, overpaid: Numbers, dealt: Numbers, shares: Reals) -> Reals:
    """How many of a dealer's overpayments each player would get by chance. `shares` are of all the hands `dealt`.

    An error might have gone to any seat of its deal, so a bad hour accuses nobody who merely sat through it. With one
    player at the table, it might have gone to any hand of that dealer's.
    """
    deals, errors = np.unique(state.deal[overpaid], return_counts=True)
    seated = dealt[np.isin(take(state.deal, dealt), deals)]
    deal, players = np.searchsorted(deals, state.deal[seated]), state.rows.player[seated]
    is_alone = np.bincount(deal[changes(deal, players)]) == 1
    to_each_seat = errors / np.bincount(deal) * ~is_alone
    return np.asarray(np.bincount(players, to_each_seat[deal], len(shares)) + errors[is_alone].sum() * shares)


def _least_likely_group(errors: Numbers, expected: Reals, suspects: Numbers) -> tuple[list[int], float]:
    """The players whose errors together are the least likely, and the log of Chernoff's bound on that chance.

    The bound allows for every group that might have been picked, and gives each further member half the weight.
    """
    if not len(suspects):
        return [], 0
    suspects = suspects[np.argsort(expected[suspects] / errors[suspects], kind="stable")]
    total, players, sizes = errors.sum(), np.count_nonzero(expected), np.arange(1, len(suspects) + 1)
    got = errors[suspects].cumsum()
    due = np.minimum(expected[suspects].cumsum(), got)
    groups = gammaln(players + 1) - gammaln(sizes + 1) - gammaln(players - sizes + 1) + sizes * np.log(2)
    chances = groups - rel_entr(got, due) - rel_entr(total - got, total - due)
    return suspects[: chances.argmin() + 1].tolist(), float(chances.min())


def _link(
    state: LogAuditState, checked: Numbers, wrong: Numbers, gains: Numbers, dealer: int, players: set[int]
) -> tuple[int, str] | None:
    """What a dealer overpaid these players, and the sentence. A player who lost as much by other errors is left out."""
    columns, money, names = state.rows, state.currency.format, state.log.players.written
    is_own = columns.dealer[wrong] == dealer
    gains, gainers = gains[is_own], columns.player[wrong[is_own]]
    by_player = {player: gains[gainers == player] for player in players}
    overpaid = {player: each[each > 0] for player, each in by_player.items() if each.sum() > 0}
    if not overpaid:
        return None
    ranked = sorted(overpaid, key=lambda player: (-overpaid[player].sum(), names[player]))
    who = [
        f"{names[each]} ({money(overpaid[each].sum())} in {counted(len(overpaid[each]), 'hand')})" for each in ranked
    ]
    total = sum(each.sum() for each in overpaid.values())
    share = np.isin(columns.player[checked[columns.dealer[checked] == dealer]], ranked).mean()
    noun, they = ("players", "They") if len(who) > 1 else ("player", "That player")
    return total, (
        f"Dealer {state.log.dealers.written[dealer]}'s overpayments go to {noun} {first_few(who)}: {money(total)} of "
        f"the {money(gains[gains > 0].sum())} that this dealer overpaid. {they} had {share:.1%} of the dealer's hands."
    )
