"""How one table's house win differs from another's, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from housesim.banked.distribution import totals_by
from housesim.banked.exact import TableMath
from housesim.banked.simulation import Run
from housesim.banked.table import HouseTable
from housesim.banked.wagers import net_of
from housesim.engine.runner import batch_ends
from housesim.engine.statistics import batch_standard_error


@dataclass(frozen=True)
class Effect:
    """What changing one aspect adds to the house's win per hand, in the smallest unit of money."""

    aspect: str
    before: HouseTable
    after: HouseTable
    house_win: Fraction


class Difference:
    """`other` less `base`, where both runs dealt the same cards."""

    def __init__(self, base: Run, other: Run) -> None:
        self.exact = other.math.house_win - base.math.house_win
        self.is_cap_simulated = base.table.is_cap_simulated or other.table.is_cap_simulated
        self.of_shared_cap = other.shared_cap_gain() - base.shared_cap_gain()
        self.simulated = Fraction(other.house_win - base.house_win, base.hands)
        gaps = {hands: other.house_win_after(hands) - base.house_win_after(hands) for hands in batch_ends(base.hands)}
        # Batches know nothing of a prize that is too rare to have been dealt.
        needed = max(estimate.hands_needed for run in (base, other) for estimate in run.estimates.values())
        error = batch_standard_error(gaps) if base.hands >= needed else None
        self.standard_error = None if error == 0 and self.exact != self.simulated else error
        self.effects = []
        before = base.math
        for aspect, table in _steps_between(base.table, other.table):
            after = TableMath(table)
            self.effects.append(Effect(aspect, before.table, table, after.house_win - before.house_win))
            before = after
        self.is_sampled = base.math.is_sampled or other.math.is_sampled
        """Whether `exact` rests on a bet that could not be counted."""
        self.has_fractions = base.math.has_fractions and other.math.has_fractions
        self.rule_effects = list(_rule_effects(self.effects[-2].before, other.table))
        """In a shoe game, the part of the other rules' effect that each changed drawing rule has."""


def _rule_effects(table: HouseTable, goal: HouseTable) -> Iterator[Effect]:
    old, new = table.rules.drawing, goal.rules.drawing
    if not (old and new) or type(old) is not type(new):
        return
    before = TableMath(table)
    for key in (each for each in type(old).model_fields if getattr(old, each) != getattr(new, each)):
        old = old.changed(**{key: getattr(new, key)})
        after = TableMath(table.with_rules(table.rules.with_drawing(old)))
        yield Effect(key, before.table, after.table, after.house_win - before.house_win)
        before = after


def _steps_between(start: HouseTable, goal: HouseTable) -> Iterator[tuple[str, HouseTable]]:
    """One table changed into another, an aspect at a time. Until the seats change, they keep all their side bets."""
    old, new = start.rules, goal.rules
    if old.definition.as_yaml != new.definition.as_yaml:
        yield from {"fold_rule": start, "paytables": start, "other_rules": goal, "seats": goal}.items()
        return
    shared = [(bet, new.bet(bet.name)) for bet in old.bets if bet.name in new.bet_indexes]
    folded = old.with_bets(*(replace(bet, is_forfeited=other.is_forfeited) for bet, other in shared))
    kept = [
        bet
        for bet in folded.side_bets
        if bet.is_offered and not (bet.name in new.bet_indexes and new.bet(bet.name).is_offered)
    ]
    bets = {bet.name: bet for bet in new.bets} | {bet.name: bet for bet in kept}
    meter = old.meter if any(bet.is_progressive for bet in kept) else new.meter
    definition = replace(new.definition, bets=tuple(bets.values()))
    ruled = replace(new, definition=definition, bets=definition.bets, meter=meter)
    ruled = ruled.with_bets(
        *(replace(bets[bet.name], limit=other.limit, may_be_alone=other.may_be_alone) for bet, other in shared)
    )
    as_before = (
        replace(bets[bet.name], limit=bet.limit, may_be_alone=bet.may_be_alone, tie_counts_as=bet.tie_counts_as)
        for bet, _ in shared
    )
    paid = replace(old, definition=definition, bets=ruled.with_bets(*as_before).bets, meter=meter)
    paid = paid.with_drawing(old.drawing) if old.drawing else paid
    yield from {
        "fold_rule": start.with_rules(folded),
        "paytables": start.with_rules(paid),
        "other_rules": start.with_rules(ruled),
    }.items()
    yield "seats", goal


@dataclass(frozen=True)
class FoldedWinner:
    """A hand that wins a side bet, its chance, and what a player loses by folding it where the bet is forfeited."""

    hand: str
    chance: Fraction
    cost: int


class FoldRuleCost:
    """What players lose, and the house gains, when a table forfeits a side bet on a fold instead of paying it."""

    def __init__(self, table: HouseTable, side_bet: str) -> None:
        self.table, self.bet = table, table.rules.bet(side_bet)
        self._stays, self._forfeited = (
            table.with_rules(table.rules.with_bets(replace(self.bet, is_forfeited=each))) for each in (False, True)
        )
        self.as_played = TableMath(self._forfeited).house_win - TableMath(self._stays).house_win
        self.stays, self.forfeited = (TableMath(each.played_optimally()) for each in (self._stays, self._forfeited))
        self.under_optimal_play = self.forfeited.house_win - self.stays.house_win
        betting = [seat for seat in table.seats if table.decides(seat) and side_bet in table.seat_bets[seat]]
        self.winners_by_bet = {table.seat_bets[seat][side_bet]: self._folded_winners(seat) for seat in betting}
        self.seats_that_play_otherwise = [
            seat for seat in betting if self.stays.seats[seat].endings != self.forfeited.seats[seat].endings
        ]

    def _folded_winners(self, seat: int) -> list[FoldedWinner]:
        stays, bets, names = self._stays, self._stays.seat_bets[seat], self._stays.names
        if stays.fold_path is None:
            return []
        counts = totals_by((stays.outcomes[each] for each in stays.outcome_if_folded), stays.deals_by_outcome(seat))
        folds = sorted(counts.items(), key=lambda each: names.place(self.bet.name, each[0]))
        kinds = [
            (
                names.payout_row(self.bet.spot, fold),
                net_of(fold.settled(stays.rules, bets)) - net_of(fold.settled(self._forfeited.rules, bets)),
            )
            for fold, _ in folds
        ]
        deals = totals_by(kinds, (count for _, count in folds))
        winners = (FoldedWinner(name, count / stays.deals, cost) for (name, cost), count in deals.items() if cost)
        return sorted(winners, key=lambda winner: -winner.cost)


def differing_fold_rules(tables: Sequence[HouseTable]) -> list[str]:
    """The side bets that all these tables know, and that some of them forfeit on a fold and others do not."""
    known = (
        bet.name for bet in tables[0].rules.side_bets if all(bet.name in each.rules.bet_indexes for each in tables)
    )
    return [name for name in known if len({table.rules.bet(name).is_forfeited for table in tables}) > 1]
