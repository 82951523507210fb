"""The results that a seat's round of blackjack can have, and the codes by which the kernel finds them."""

from enum import Enum, auto
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from housesim.cards.sets import Numbers
from housesim.games.blackjack.hands import SCORES, Ending, ending_of
from housesim.games.blackjack.rules import MAX_HANDS, HandAction


class Kind(NamedTuple):
    """How one hand ended."""

    ending: Ending
    is_doubled: bool

    @property
    def action(self) -> HandAction:
        by_ending = {
            Ending.BUST: HandAction.BUST,
            Ending.SURRENDER: HandAction.SURRENDER,
            Ending.EVEN_MONEY: HandAction.EVEN_MONEY,
        }
        return HandAction.DOUBLE if self.is_doubled else by_ending.get(self.ending, HandAction.STAND)

    @property
    def among_split_hands(self) -> "Kind":
        """All the ways to lose are paid alike, so a split's result does not tell them apart."""
        return self if self.ending in (Ending.WIN, Ending.PUSH) else Kind(Ending.LOSE, self.is_doubled)


class Insured(Enum):
    """What came of a seat's insurance."""

    NO = 0
    LOST = auto()
    WON = auto()


class SeatResult(NamedTuple):
    """How a seat's hands ended, in no particular order."""

    hands: tuple[Kind, ...]
    insured: Insured


KINDS = tuple(Kind(ending, is_doubled) for is_doubled in (False, True) for ending in Ending)
KIND_BY_SCORES = np.array(
    [[[KINDS.index(Kind(ending_of(x, y), bool(z))) for y in range(SCORES)] for x in range(SCORES)] for z in range(2)],
    np.uint8,
)
"""`[doubled, score, dealer's score]`: an index into KINDS."""
SPLIT_KINDS = tuple(dict.fromkeys(kind.among_split_hands for kind in KINDS))
# A result's code is the sum of its hands'. Split hands count in base five, and a hand that is alone comes after those.
CODES = np.array(
    [
        [(MAX_HANDS + 1) ** len(SPLIT_KINDS) + number for number in range(len(KINDS))],
        [(MAX_HANDS + 1) ** SPLIT_KINDS.index(kind.among_split_hands) for kind in KINDS],
    ],
    np.int32,
)
"""`[is split, kind]`."""


@cache
def all_results(most_hands: int, has_insurance: bool) -> tuple[list[SeatResult], Numbers]:
    """Every result, and `[insured, code]`: the index of each."""
    splits = (each for size in range(2, most_hands + 1) for each in combinations_with_replacement(SPLIT_KINDS, size))
    hands = [*((kind,) for kind in KINDS), *splits]
    results = [
        SeatResult(each, insured) for insured, each in product(Insured if has_insurance else [Insured.NO], hands)
    ]
    by_code = np.zeros((len(Insured), CODES.max() + 1), np.uint16)
    for number, (each, insured) in enumerate(results):
        by_code[insured.value, sum(CODES[int(len(each) > 1), KINDS.index(kind)] for kind in each)] = number
    return results, by_code
