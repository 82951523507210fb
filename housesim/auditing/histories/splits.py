"""Tells a split that differs by a site's habit from one that is wrong."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from housesim.games.poker.replayer import PotWinners
from housesim.records.histories.hand import HandRecord

_CHIPS = sorted(size * 10**power for size in (1, 5, 25) for power in range(12))
_SMALL_COIN = 5


def possible_chips(record: HandRecord, amounts: Sequence[int]) -> list[int]:
    """The chips that this hand may have been played with: each of `amounts` is made of them.

    Some sites split in fives although their stacks hold single cents.
    """
    seating = record.seating
    forced = min(filter(None, (*seating.antes, *seating.blinds, record.game.bring_in, record.game.small_bet)))
    in_play, in_stacks = math.gcd(*amounts), math.gcd(*seating.stacks)
    return [
        chip for chip in _CHIPS if chip <= forced and not (in_play % chip or (chip > _SMALL_COIN and in_stacks % chip))
    ]


def differs_by_odd_chips(
    won: Sequence[int | None], net_pots: Sequence[int], shares: Sequence[PotWinners], chip: int
) -> bool:
    """Whether each player has even shares in whole chips, and no more than those pots' odd chips besides.

    None is a player whose winnings do not count.
    """
    least, most = [0] * len(won), [0] * len(won)
    for pot, amount in enumerate(net_pots):
        parts = [(player, amount * part) for player, part in _parts(pot, shares)]
        odd_chips = amount - sum(even // chip * chip for _, even in parts)
        for player, even in parts:
            least[player] += even // chip * chip
            most[player] += even // chip * chip
        for player in {player for player, even in parts if even % chip}:
            most[player] += odd_chips
    return all(each is None or low <= each <= high for low, each, high in zip(least, won, most, strict=True))


def differs_by_rake_source(
    won: Sequence[int | None], pots: Sequence[int], shares: Sequence[PotWinners], deduction: int, chip: int
) -> bool:
    """Whether the rake could have come out of the pots so as to give `won`.

    Nobody has more than a share with no rake, and those with the same part in every pot have the same.
    """
    parts = [[Fraction()] * len(pots) for _ in won]
    for pot in range(len(pots)):
        for player, part in _parts(pot, shares):
            parts[player][pot] += part
    alike: dict[tuple[Fraction, ...], int] = {}
    for each, own in zip(won, parts, strict=True):
        if each is not None:
            slack = chip * sum(0 < part < 1 for part in own)
            whole = sum(part * amount for part, amount in zip(own, pots, strict=True))
            is_unlike = abs(alike.setdefault(tuple(own), each) - each) > slack
            if is_unlike or not whole - deduction * max(own) - slack <= each <= whole + slack:
                return False
    return True


def _parts(pot: int, shares: Sequence[PotWinners]) -> Iterator[tuple[int, Fraction]]:
    boards = [share for share in shares if share.pot == pot]
    for share in boards:
        for winners in filter(None, (share.highs, share.lows)):
            ways = len(boards) * (2 if share.lows else 1) * len(winners)
            yield from ((player, Fraction(1, ways)) for player in winners)
