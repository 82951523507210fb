"""Holds what each player was paid against his share of the pots."""

import math
from collections.abc import Iterator
from operator import add, sub

from housesim.auditing.findings import FindingKind
from housesim.auditing.histories.judgement import Cause, Flaw, Habit, Judgement
from housesim.auditing.histories.splits import differs_by_odd_chips, differs_by_rake_source, possible_chips
from housesim.auditing.histories.terms import Terms
from housesim.core.words import listed
from housesim.games.poker.replayer import HandTotals, Replayer
from housesim.records.histories.hand import HandRecord
from housesim.records.histories.values import CHIPS

_WHOLE_CHIP = 10**CHIPS.places


def pot_name(pot: int, pots: int) -> str:
    return "the pot" if pots == 1 else f"side pot {pot}" if pot else "the main pot"


class Awards:
    """`paid` is all that each player got back from the table, an uncalled bet included."""

    def __init__(
        self, record: HandRecord, terms: Terms, replayer: Replayer, closing: HandTotals, paid: list[int]
    ) -> None:
        self._record, self._terms, self._replayer, self._closing, self._paid = record, terms, replayer, closing, paid
        self._chip = terms.chip or (1 if record.currency is not CHIPS or math.gcd(*paid) % _WHOLE_CHIP else _WHOLE_CHIP)
        self.kept = 0
        """What the house keeps for the players who cashed out, as of the latest `due`."""

    def due(self, deduction: int | list[int], from_each_pot: bool | None = None, chip: int = 0) -> list[int]:
        each_pot = self._terms.from_each_pot if from_each_pot is None else from_each_pot
        won = self._replayer.share(deduction, each_pot, chip or self._chip)
        if cashed_out := self._record.results.cashed_out:
            self.kept = sum(amount for player, amount in enumerate(won) if cashed_out >> player & 1)
            won = [0 if cashed_out >> player & 1 else amount for player, amount in enumerate(won)]
        return list(map(add, won, self._closing.uncalled))

    def check(self, deduction: int, scheduled: int, judgement: Judgement) -> list[int]:
        """Give what was due after the recorded `deduction`.

        Payments that fit the `scheduled` one are right too: then only the record of the rake is wrong.
        """
        paid, terms = self._paid, self._terms
        if self.due(deduction) == paid or (scheduled != deduction and self.due(scheduled) == paid):
            return paid
        stated = None if terms.names_rake_source else self._stated_deductions(deduction)
        source = deduction if stated is None else stated
        if stated is not None and self.due(stated) == paid:
            judgement.habits.append(Habit.RAKE_SPREAD)
        elif terms.chip is None and self._is_odd_chip_habit(source):
            judgement.habits.append(Habit.ODD_CHIPS)
        elif terms.chip is None and stated is None and self._is_rake_source_habit(deduction):
            judgement.habits.append(Habit.RAKE_SPREAD)
        else:
            cause = self._cause(source, deduction)
            due = self.due(source)
            judgement.flaws += self._flaws(due, cause)
            return due
        return paid

    def _stated_deductions(self, deduction: int) -> list[int] | None:
        net_pots, pots = self._record.results.net_pots, self._replayer.pot_amounts()
        if len(net_pots) != len(pots) or len(pots) < 2:
            return None
        deductions = list(map(sub, pots, net_pots))
        return deductions if min(deductions) >= 0 and min(net_pots) >= 0 and sum(deductions) == deduction else None

    def _winnings(self, deduction: int | list[int]) -> list[int | None] | None:
        """As recorded, or None if they do not add up to what is due."""
        due, cashed_out = self.due(deduction), self._record.results.cashed_out
        won = list(map(sub, self._paid, self._closing.uncalled))
        if not cashed_out:
            return [*won] if sum(self._paid) == sum(due) else None
        if any(amount for player, amount in enumerate(won) if cashed_out >> player & 1):
            return None
        return [None if cashed_out >> player & 1 else amount for player, amount in enumerate(won)]

    def _chips(self) -> list[int]:
        return possible_chips(self._record, [*self._closing.put_in, *self._paid])

    def _is_odd_chip_habit(self, deduction: int | list[int]) -> bool:
        won, net_pots, shares = self._winnings(deduction), self._replayer.net_pots(), self._replayer.shares()
        return won is not None and any(differs_by_odd_chips(won, net_pots, shares, chip) for chip in self._chips())

    def _is_rake_source_habit(self, deduction: int) -> bool:
        won, pots = self._winnings(deduction), self._replayer.pot_amounts()
        if won is None or not deduction or len(pots) < 2:
            return False
        return differs_by_rake_source(won, pots, self._replayer.shares(), deduction, max(self._chips()))

    def _cause(self, source: int | list[int], deduction: int) -> Cause:
        due, uncalled = self.due(source), self._closing.uncalled
        won, due_to_win = list(map(sub, self._paid, uncalled)), list(map(sub, due, uncalled))
        lows = {player for share in self._replayer.shares() for player in share.lows}
        if any(uncalled) and list(map(sub, due, self._paid)) == uncalled:
            return Cause.UNCALLED_KEPT
        if any(paid > 0 and not owed for paid, owed in zip(won, due_to_win, strict=True)):
            return Cause.WRONG_WINNER
        if sum(won) != sum(due_to_win):
            return Cause.PAID_SHORT if sum(won) < sum(due_to_win) else Cause.PAID_OVER
        if self._is_odd_chip_habit(source):
            return Cause.ODD_CHIP
        if self._is_rake_source_habit(deduction):
            return Cause.RAKE_FROM_OTHER_POT
        if any(due_to_win[player] and not won[player] for player in lows):
            return Cause.LOW_UNPAID
        is_any_unpaid = any(owed and not paid for paid, owed in zip(won, due_to_win, strict=True))
        return Cause.WRONG_WINNER if is_any_unpaid else Cause.WRONG_SHARES

    def _flaws(self, due: list[int], cause: Cause) -> Iterator[Flaw]:
        money, names = self._record.currency.format, self._record.seating.names
        for player, (paid, owed, uncalled) in enumerate(zip(self._paid, due, self._closing.uncalled, strict=True)):
            if paid != owed:
                # An uncalled bet that went back is no part of the dispute.
                returned = uncalled if paid >= uncalled and cause is not Cause.UNCALLED_KEPT else 0
                paid, owed = paid - returned, owed - returned
                grounds = self._grounds(player) + (
                    f", and has {money(uncalled)} uncalled" if uncalled > returned else ""
                )
                message = f"{names[player]} was paid {money(paid)} and is due {money(owed)}: that player {grounds}"
                kind = FindingKind.OVERPAID if paid > owed else FindingKind.UNDERPAID
                yield Flaw(kind, message, None, player, "pot", owed, paid, cause)

    def _grounds(self, player: int) -> str:
        if self._record.results.cashed_out >> player & 1:
            return "cashed out, and so takes nothing from the pot"
        if not self._replayer.state.live >> player & 1:
            return "folded"
        shares, claims = self._replayer.shares(), []
        for share in shares:
            pot = pot_name(share.pot, self._closing.pot_count) + f" on board {share.board + 1}" * (shares[-1].board > 0)
            for half, winners in (("high", share.highs), ("low", share.lows)):
                if player in winners:
                    verb = "wins" if len(winners) == 1 else "shares"
                    claims.append(f"{verb} the {half} half of {pot}" if share.lows else f"{verb} {pot}")
        return listed(claims) if claims else "wins no pot"
