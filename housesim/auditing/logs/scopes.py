"""Where and when a mistake was made: at which tables, by which dealers, and from which hand."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from housesim.auditing.arrays import Flags, Numbers
from housesim.auditing.logs.docket import Docket
from housesim.core.words import listed
from housesim.records.sheets.times import NO_TIME

_MOST_NAMES = 3
_CHANCE_OF_A_FALSE_LIMIT = 0.01
_LONGEST_COUNTED_ID = 6


@dataclass(frozen=True)
class Scope:
    words: list[str]
    spared: int
    """The rows within it that the mistake would have changed, and did not."""


def narrowest_scope(docket: Docket, wrong: Numbers, spared: Numbers) -> Scope:
    """A limit is named only if too many rows outside it were paid rightly for that to be chance."""
    limits = dict(_limits(docket, wrong, spared))
    chosen: set[str] = set()
    is_within = np.ones(len(spared), np.bool_)
    while is_within.any() and len(chosen) < len(limits):
        words = min((each for each in limits if each not in chosen), key=lambda each: (limits[each] & is_within).sum())
        before, after = int(is_within.sum()), int((limits[words] & is_within).sum())
        if _log_ways(after, len(wrong)) - _log_ways(before, len(wrong)) > math.log(_CHANCE_OF_A_FALSE_LIMIT):
            break
        chosen.add(words)
        is_within &= limits[words]
    return Scope([words for words in limits if words in chosen], int(is_within.sum()))


def _log_ways(spared: int, wrong: int) -> float:
    """Of placing all the wrong rows but one, which any limit is drawn to hold."""
    return math.lgamma(spared + wrong) - math.lgamma(spared + 1) - math.lgamma(wrong)


def _limits(docket: Docket, wrong: Numbers, spared: Numbers) -> Iterator[tuple[str, Flags]]:
    columns, log = docket.rows, docket.log
    for words, codes, names in (("at table", columns.table, log.tables), ("under dealer", columns.dealer, log.dealers)):
        met = np.unique(codes[wrong])
        if len(met) <= _MOST_NAMES and met.all():
            named = listed(sorted(str(names.written[code]) for code in met))
            yield f"{words}{'s' * (len(met) > 1)} {named}", np.isin(codes[spared], met)
    is_timed = (columns.time[wrong] != NO_TIME).all() and not any(sheet.has_dates_alone for sheet in log.sheets)
    is_numbered = (columns.digits[wrong] != 0).all() and len(np.unique(columns.series[wrong])) == 1
    order = columns.time if is_timed else columns.number if is_numbered else docket.deal
    first, last = (wrong[order[wrong] == pick(order[wrong])][place] for pick, place in ((np.min, 0), (np.max, -1)))
    yield f"from {_hand_in_words(docket, first)} on", order[spared] >= order[first]
    yield f"up to {_hand_in_words(docket, last)}", order[spared] <= order[last]


def _hand_in_words(docket: Docket, row: int) -> str:
    place = docket.log.describe([row]).row(0, named=True)
    hand = place["hand"]
    is_count = hand and hand.isascii() and hand.isdigit() and hand[0] != "0" and len(hand) <= _LONGEST_COUNTED_ID
    words = f"hand {int(hand):,}" if is_count else f"hand {hand}" if hand else f"line {place['line']:,}"
    return f"{words} ({place['time']:%Y-%m-%d %H:%M})" if place["time"] else words
