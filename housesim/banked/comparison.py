"""How one table's house win differs from another's, and why."""

from dataclasses import dataclass
from fractions import Fraction

from housesim.banked.exact import TableMath
from housesim.banked.simulation import Run
from housesim.engine.runner import batch_ends
from housesim.engine.statistics import batch_standard_error


@dataclass(frozen=True)
class Effect:
    """What changing one aspect adds to the house's win per hand, in the smallest unit of money."""

    aspect: str
    differs: bool
    house_win: Fraction


class Difference:
    """`other` less `base`, where both runs dealt the same cards."""

    def __init__(self, base: Run, other: Run) -> None:
        self.exact = other.math.house_win - base.math.house_win
        self.shares_a_cap = base.table.shares_a_cap or other.table.shares_a_cap
        self.of_shared_cap = other.shared_cap_gain() - base.shared_cap_gain()
        self.simulated = Fraction(other.house_win - base.house_win, base.hands)
        gaps = {hands: other.house_win_after(hands) - base.house_win_after(hands) for hands in batch_ends(base.hands)}
        # Batches know nothing of a prize that is too rare to have been dealt.
        needed = max(estimate.hands_needed for run in (base, other) for estimate in run.estimates.values())
        error = batch_standard_error(gaps) if base.hands >= needed else None
        self.standard_error = None if error == 0 and self.exact != self.simulated else error
        self.effects = []
        before = base.math
        for aspect, table in base.table.steps_towards(other.table):
            after = TableMath(table)
            differs = _description(after) != _description(before)
            self.effects.append(Effect(aspect, differs, after.house_win - before.house_win))
            before = after


def _description(math: TableMath) -> object:
    table = math.table
    return table.rules_in_words(), table.seat_bets, [table.strategy_name(seat) for seat in table.seats]
