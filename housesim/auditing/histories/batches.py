"""Checks the plainest poker hands many at a time: those of legal play, with one pot that is rightly paid to one player.

The result for such a hand is the one that HandChecker gives. Every other hand is left to HandChecker.
"""

from collections.abc import Sequence
from dataclasses import fields
from operator import attrgetter

from housesim.auditing.histories.hand_rules import HandRules, HandRulesLookup
from housesim.auditing.histories.results import HandCheckResult, Payout, Settlement
from housesim.games.poker.replayer import ReplayBatch
from housesim.records.histories.hand import HandRecord, Results, UnreadHand, UnsupportedHandError
from housesim.records.histories.reading import FEWEST_IN_BATCH
from housesim.records.histories.sites import BY_THE_BOOK

_COMPARED = ("collected", "finishing_stacks", "rake", "jackpot_drop")
_other_results = attrgetter(*(each.name for each in fields(Results) if each.name not in _COMPARED))
_NO_OTHER_RESULTS = _other_results(Results())


def check_plain_hands(
    hands: Sequence[HandRecord | UnreadHand], lookup: HandRulesLookup
) -> list[HandCheckResult | None]:
    """The result of each hand that is sound and has one pot and one winner. None for those left to HandChecker."""
    checked: list[HandCheckResult | None] = [None] * len(hands)
    batch, included = ReplayBatch(), list[tuple[int, HandRecord, HandRules]]()
    for place, record in enumerate(hands):
        if isinstance(record, HandRecord) and _records_only_stacks_and_rake(record):
            rules, results = lookup.rules_for_hand(record), record.results
            if not (rules.unchecked or (rules.schedule and rules.schedule.fee)):
                try:
                    batch.add(
                        record, rules.by_game[record.game], rules.rake, (results.rake or 0) + results.jackpot_drop
                    )
                except UnsupportedHandError:
                    continue
                included.append((place, record, rules))
    if len(included) < FEWEST_IN_BATCH:
        return checked
    for (place, record, rules), due in zip(included, batch.settle(), strict=True):
        if due is None:
            continue
        pot, rake_due, drop_due, last_street, put_in, won, paid, finishing_stacks = due
        results = record.results
        rake, drop = results.rake or 0, results.jackpot_drop
        is_paid = results.finishing_stacks == finishing_stacks and results.collected in (None, won, paid)
        if is_paid and rake + drop <= pot and (rules.schedule is None or (rake == rake_due and drop == drop_due)):
            payout = Payout(paid, rake, drop, 0)
            settlement = Settlement(put_in, pot, last_street > 0, payout, payout, rake == rules.caps[len(paid)])
            checked[place] = HandCheckResult([], [], None, settlement)
    return checked


def _records_only_stacks_and_rake(record: HandRecord) -> bool:
    is_usual = record.site is BY_THE_BOOK and _other_results(record.results) == _NO_OTHER_RESULTS
    has_more = record.posted_bets or record.board_conflicts or record.notes or record.seating.promotion
    return is_usual and record.results.finishing_stacks is not None and not (has_more or record.is_canceled)
