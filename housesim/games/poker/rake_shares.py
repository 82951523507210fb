"""Rakes a replayed hand again under any schedule, and says how much of that each winner pays."""

import math
from collections.abc import Sequence
from operator import sub
from typing import NamedTuple

from housesim.core.jit import lean_jit
from housesim.core.structs import as_record_array
from housesim.games.poker.kernel.pots import NO_CAP, deduct
from housesim.games.poker.kernel.replay import RecordArray
from housesim.games.poker.replayer import Replayer


class Deductions(NamedTuple):
    """What a schedule takes from one hand's pots."""

    rake: int
    jackpot_drop: int
    is_at_cap: bool


@lean_jit
def deductions_under(replays: RecordArray, rakes: RecordArray) -> tuple[int, int, bool]:
    """The fields of Deductions, for a replayed hand whose pots have been formed."""
    hand = replays[0].hand
    deduct(hand, rakes[0])
    return hand.rake, hand.jackpot_drop, hand.rake_is_capped


def without_caps(rake: RecordArray) -> RecordArray:
    """A copy of a schedule that has no cap for any number of players."""
    uncapped = rake.copy()
    uncapped["caps"] = NO_CAP
    return uncapped


class FinishedHand:
    """The hand that a replayer has just closed. It is good until the replayer begins another."""

    def __init__(self, replayer: Replayer, is_decided: bool) -> None:
        self._replayer, self._replays = replayer, as_record_array(replayer.replay)
        self._unraked = self._winnings(0, False) if is_decided else []
        self._winners = [player for player, won in enumerate(self._unraked) if won]

    def deductions(self, rake: RecordArray) -> Deductions:
        """What a schedule takes from this hand."""
        return Deductions(*deductions_under(self._replays, rake))

    def payers(self, rake: int, drop: int, from_each_pot: bool) -> list[tuple[int | None, int, int]]:
        """Each winner, with what the rake and the jackpot drop cost that player. None is a winner who is not known."""
        if len(self._winners) < 2:
            return [(next(iter(self._winners), None), rake, drop)]
        raked = self._winnings(rake, from_each_pot)
        net = self._winnings(rake + drop, from_each_pot) if drop else raked
        return [(each, self._unraked[each] - raked[each], raked[each] - net[each]) for each in self._winners]

    def was_raked_from_each_pot(self, deduction: int, paid: Sequence[int], if_in_doubt: bool) -> bool:
        """Whether what the players were `paid` is nearer to a rake from each pot than to one from the main pot."""
        if len(self._winners) < 2 or len(pots := self._replayer.pot_amounts()) < 2:
            return if_in_doubt
        won = list(map(sub, paid, map(int, self._replayer.state.uncalled)))
        chip = math.gcd(deduction, *pots, *won)
        main, each = (sum(map(abs, map(sub, won, self._replayer.share(deduction, way, chip)))) for way in (False, True))
        return if_in_doubt if each == main else each < main

    def _winnings(self, deduction: int, from_each_pot: bool) -> list[int]:
        # Split to the cent, so that the luck of an odd chip is not taken for rake.
        return self._replayer.share(deduction, from_each_pot, 1)
