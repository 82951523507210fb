"""Checks what each poker player was paid against that player's share of the pots."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import add, sub

from housesim.auditing.findings import Finding, FindingKind
from housesim.auditing.histories.hand_rules import HandRules
from housesim.auditing.histories.results import Cause, HandCheckResult, HandNote, hand_finding
from housesim.core.words import listed
from housesim.games.poker.replayer import HandTotals, PotWinners, Replayer
from housesim.records.histories.hand import HandRecord
from housesim.records.histories.sites import Uncalled
from housesim.records.histories.values import CHIPS

_WHOLE_CHIP = 10**CHIPS.places
_CHIPS = sorted(size * 10**power for size in (1, 5, 25) for power in range(12))
_SMALL_COIN = 5


def pot_name(pot: int, pots: int) -> str:
    """The name of the pot of this index, in a hand with `pots` of them: the pot, the main pot or side pot N."""
    return "the pot" if pots == 1 else f"side pot {pot}" if pot else "the main pot"


class PayoutChecker:
    """Checks the payouts of one replayed hand. `paid` is all that each player got back, an uncalled bet included."""

    def __init__(
        self, record: HandRecord, rules: HandRules, replayer: Replayer, closing: HandTotals, paid: list[int]
    ) -> None:
        self._record, self._rules, self._replayer, self._closing, self._paid = record, rules, replayer, closing, paid
        self._chip = rules.chip or (1 if record.currency is not CHIPS or math.gcd(*paid) % _WHOLE_CHIP else _WHOLE_CHIP)
        self.kept = 0
        """What the house keeps for the players who cashed out, as of the latest `due`."""

    def due(self, deduction: int | list[int], from_each_pot: bool | None = None, chip: int = 0) -> list[int]:
        """What each player should get back, an uncalled bet included, after the rake and jackpot drop.

        `deduction` is their total, or an amount for each pot. This also updates `kept`.
        """
        each_pot = self._rules.from_each_pot if from_each_pot is None else from_each_pot
        won = self._replayer.share(deduction, each_pot, chip or self._chip)
        if cashed_out := self._record.results.cashed_out:
            self.kept = sum(amount for player, amount in enumerate(won) if cashed_out >> player & 1)
            won = [0 if cashed_out >> player & 1 else amount for player, amount in enumerate(won)]
        return list(map(add, won, self._closing.uncalled))

    def check(self, deduction: int, scheduled: int, result: HandCheckResult) -> list[int]:
        """Add any payout findings or notes to `result`, and return what each player was due.

        `deduction` is the recorded rake and jackpot drop. Payments that fit the `scheduled` deduction are right too:
        then only the record of the rake is wrong.
        """
        paid, rules = self._paid, self._rules
        if self.due(deduction) == paid or (scheduled != deduction and self.due(scheduled) == paid):
            return paid
        stated = None if rules.names_rake_source else self._stated_deductions(deduction)
        source = deduction if stated is None else stated
        if stated is not None and self.due(stated) == paid:
            result.notes.append(HandNote.RAKE_SPREAD)
        elif rules.chip is None and self._differs_by_odd_chips(source):
            result.notes.append(HandNote.ODD_CHIPS)
        elif rules.chip is None and stated is None and self._differs_by_rake_source(deduction):
            result.notes.append(HandNote.RAKE_SPREAD)
        else:
            cause = self._cause(source, deduction)
            due = self.due(source)
            result.findings += self._findings(due, cause)
            return due
        return paid

    def _stated_deductions(self, deduction: int) -> list[int] | None:
        net_pots, pots = self._record.results.net_pots, self._replayer.pot_amounts()
        if len(net_pots) != len(pots) or len(pots) < 2:
            return None
        deductions = list(map(sub, pots, net_pots))
        return deductions if min(deductions) >= 0 and min(net_pots) >= 0 and sum(deductions) == deduction else None

    def _winnings(self, deduction: int | list[int]) -> list[int | None] | None:
        """Each player's recorded winnings, with None for one who cashed out. None if they cannot be what is due."""
        due, cashed_out = self.due(deduction), self._record.results.cashed_out
        won = list(map(sub, self._paid, self._closing.uncalled))
        if not cashed_out:
            return [*won] if sum(self._paid) == sum(due) else None
        if any(amount for player, amount in enumerate(won) if cashed_out >> player & 1):
            return None
        return [None if cashed_out >> player & 1 else amount for player, amount in enumerate(won)]

    def _chips(self) -> list[int]:
        return _possible_chips(self._record, [*self._closing.put_in, *self._paid])

    def _differs_by_odd_chips(self, deduction: int | list[int]) -> bool:
        won, net_pots, shares = self._winnings(deduction), self._replayer.net_pots(), self._replayer.shares()
        return won is not None and any(_fits_odd_chips(won, net_pots, shares, chip) for chip in self._chips())

    def _differs_by_rake_source(self, deduction: int) -> bool:
        won, pots = self._winnings(deduction), self._replayer.pot_amounts()
        if won is None or not deduction or len(pots) < 2:
            return False
        return _fits_another_rake_source(won, pots, self._replayer.shares(), deduction, max(self._chips()))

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
        if self._differs_by_odd_chips(source):
            return Cause.ODD_CHIP
        if self._differs_by_rake_source(deduction):
            return Cause.RAKE_FROM_OTHER_POT
        if any(due_to_win[player] and not won[player] for player in lows):
            return Cause.LOW_UNPAID
        is_any_unpaid = any(owed and not paid for paid, owed in zip(won, due_to_win, strict=True))
        return Cause.WRONG_WINNER if is_any_unpaid else Cause.WRONG_SHARES

    def _findings(self, due: list[int], cause: Cause) -> Iterator[Finding]:
        money, names = self._record.currency.format, self._record.seating.names
        for player, (paid, owed, uncalled) in enumerate(zip(self._paid, due, self._closing.uncalled, strict=True)):
            if paid != owed:
                # An uncalled bet that went back is no part of the dispute.
                returned = uncalled if paid >= uncalled and cause is not Cause.UNCALLED_KEPT else 0
                paid, owed = paid - returned, owed - returned
                grounds = self._entitlement(player) + (
                    f", and has {money(uncalled)} uncalled" if uncalled > returned else ""
                )
                if returned and self._record.site.uncalled in (Uncalled.IN_WINNINGS, Uncalled.USUALLY_IN_WINNINGS):
                    grounds += f"; both amounts leave out an uncalled bet of {money(returned)}"
                message = f"{names[player]} was paid {money(paid)} and is due {money(owed)}: that player {grounds}"
                kind = FindingKind.OVERPAID if paid > owed else FindingKind.UNDERPAID
                yield hand_finding(
                    self._record,
                    kind,
                    "payout",
                    message,
                    player=player,
                    wager="pot",
                    expected=owed,
                    actual=paid,
                    cause=cause,
                )

    def _entitlement(self, player: int) -> str:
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


def _possible_chips(record: HandRecord, amounts: Sequence[int]) -> list[int]:
    """The chips that this hand may have been played with: each of `amounts` is made of them.

    Some sites split in fives although their stacks hold single cents.
    """
    seating = record.seating
    forced = min(filter(None, (*seating.antes, *seating.blinds, record.game.bring_in, record.game.small_bet)))
    in_play, in_stacks = math.gcd(*amounts), math.gcd(*seating.stacks)
    small_enough = _CHIPS[: bisect_right(_CHIPS, forced)]
    return [chip for chip in small_enough if not (in_play % chip or (chip > _SMALL_COIN and in_stacks % chip))]


def _fits_odd_chips(
    won: Sequence[int | None], net_pots: Sequence[int], shares: Sequence[PotWinners], chip: int
) -> bool:
    """Whether each player has even shares in whole chips, and no more than those pots' odd chips besides.

    None is a player whose winnings do not count.
    """
    least, most = [0] * len(won), [0] * len(won)
    for pot, amount in enumerate(net_pots):
        parts = [(player, *divmod(amount, ways * chip)) for player, ways in _parts(pot, shares)]
        odd_chips = amount - chip * sum(chips for _, chips, _ in parts)
        for player, chips, _ in parts:
            least[player] += chips * chip
            most[player] += chips * chip
        for player in {player for player, _, left in parts if left}:
            most[player] += odd_chips
    return all(each is None or low <= each <= high for low, each, high in zip(least, won, most, strict=True))


def _fits_another_rake_source(
    won: Sequence[int | None], pots: Sequence[int], shares: Sequence[PotWinners], deduction: int, chip: int
) -> bool:
    """Whether the rake could have come out of the pots so as to give `won`.

    Nobody has more than a share with no rake, and those with the same part in every pot have the same.
    """
    parts = [[Fraction()] * len(pots) for _ in won]
    for pot in range(len(pots)):
        for player, ways in _parts(pot, shares):
            parts[player][pot] += Fraction(1, ways)
    alike: dict[tuple[Fraction, ...], int] = {}
    for each, own in zip(won, parts, strict=True):
        if each is not None:
            slack = chip * sum(0 < part < 1 for part in own)
            whole = sum(part * amount for part, amount in zip(own, pots, strict=True))
            is_unlike = abs(alike.setdefault(tuple(own), each) - each) > slack
            if is_unlike or not whole - deduction * max(own) - slack <= each <= whole + slack:
                return False
    return True


def _parts(pot: int, shares: Sequence[PotWinners]) -> Iterator[tuple[int, int]]:
    """Each winner of a part of a pot, with how many such parts make the whole."""
    boards = [share for share in shares if share.pot == pot]
    for share in boards:
        for winners in filter(None, (share.highs, share.lows)):
            ways = len(boards) * (2 if share.lows else 1) * len(winners)
            yield from ((player, ways) for player in winners)
