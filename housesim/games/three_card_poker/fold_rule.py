"""What the fold rule is worth, for a comparison of tables that differ in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from housesim.banked.distribution import totals_by
from housesim.banked.exact import TableMath
from housesim.banked.table import Bets, Remarks, net_of
from housesim.document.model import Block, Section
from housesim.document.tables import Column, Kind, Table
from housesim.games.three_card_poker.hands import HAND_COUNT, Category, all_hands
from housesim.games.three_card_poker.outcomes import Action, Outcome
from housesim.games.three_card_poker.settings import FoldRule
from housesim.games.three_card_poker.settlement import ANTE, PAIR_PLUS

if TYPE_CHECKING:
    from housesim.games.three_card_poker.table import ThreeCardTable

_COLUMNS = (
    Column("hand", "Folded hand"),
    Column("hands", f"Hands in {HAND_COUNT:,}", Kind.COUNT),
    Column("cost", "Cost to the player", Kind.MONEY),
)


@dataclass(frozen=True)
class FoldedWinner:
    hand: str
    hands: int
    cost: int


class FoldRuleCost:
    """What players lose, and the house gains, when a table forfeits Pair Plus on a fold instead of paying it."""

    def __init__(self, table: "ThreeCardTable", name: str) -> None:
        self.name = name
        self._currency = table.currency
        self._stays = table.with_fold_rule(FoldRule.STAYS)
        self._forfeited = table.with_fold_rule(FoldRule.FORFEITED)
        self.as_played = TableMath(self._forfeited).house_win - TableMath(self._stays).house_win
        self.under_optimal_play = (
            TableMath(self._forfeited.played_optimally()).house_win
            - TableMath(self._stays.played_optimally()).house_win
        )
        self.winners_by_bet = {
            bets[PAIR_PLUS.name]: self._folded_winners(bets)
            for bets in table.seat_bets
            if ANTE.name in bets and PAIR_PLUS.name in bets
        }

    def _folded_winners(self, bets: Bets) -> list[FoldedWinner]:
        folds = [Outcome(category, Action.FOLD) for category in reversed(Category)]
        costs = [net_of(self._stays.settle(fold, bets)) - net_of(self._forfeited.settle(fold, bets)) for fold in folds]
        names = map(self._stays.hand_name, folds)
        counts = totals_by(zip(names, costs, strict=True), np.bincount(all_hands().category)[::-1].tolist())
        return [FoldedWinner(name, int(hands), cost) for (name, cost), hands in counts.items() if cost]

    def data(self) -> dict[str, Any]:
        currency = self._currency
        return {
            "config": self.name,
            "cost_under_optimal_play_exact": currency.exact(self.under_optimal_play),
            "cost_as_played_exact": currency.exact(self.as_played),
            "folded_winners": [
                {"bet": currency.decimal(bet), "hand": winner.hand, "cost": currency.decimal(winner.cost)}
                for bet, winners in self.winners_by_bet.items()
                for winner in winners
            ],
        }

    def blocks(self) -> list[Block]:
        currency = self._currency
        return [
            Table(
                "folded_winners",
                f"With the paytable of {self.name} and a Pair Plus bet of {currency.format(bet)}",
                _COLUMNS,
                [(winner.hand, winner.hands, currency.decimal(winner.cost)) for winner in winners],
                note=f"On average, a winner folded at random costs {currency.format_mean(_mean(winners))}.",
                scopes=[{"config": self.name, "bet": currency.decimal(bet)}],
            )
            for bet, winners in self.winners_by_bet.items()
        ]


def fold_rule_remarks(tables: Sequence["ThreeCardTable"], names: Sequence[str]) -> Remarks:
    if len({table.settings.rules.on_fold for table in tables}) == 1:
        return Remarks({"fold_rule": []}, [], [])
    costs = [FoldRuleCost(table, name) for table, name in zip(tables, names, strict=True)]
    summary = _summary(costs, tables[0])
    introduction = (
        "Where Pair Plus is forfeited on a fold, a player who folds a winning hand (by mistake, on a time-out, or for "
        "want of chips for the Play) loses the stake and the winnings that the other rule would have paid."
    )
    blocks = [block for cost in costs for block in cost.blocks()]
    sections = [Section("What the fold rule costs", [introduction, *blocks])] if blocks else []
    return Remarks({"fold_rule": [cost.data() for cost in costs]}, summary, sections)


def _summary(costs: Sequence[FoldRuleCost], table: "ThreeCardTable") -> list[str]:
    currency = table.currency
    each_winner = [winner.cost for cost in costs for winners in cost.winners_by_bet.values() for winner in winners]
    if not each_winner:
        return ["The fold rule costs nothing here: no seat bets Pair Plus beside an Ante."]
    sentences = [
        f"Under optimal play, forfeiting costs the players of {cost.name} "
        f"{currency.format_mean(cost.under_optimal_play)} a hand."
        for cost in costs
        if cost.under_optimal_play
    ] or ["The fold rule costs nothing under optimal play, because no Pair Plus winner is folded."]
    sentences.append(
        f"Where Pair Plus is forfeited, each winning hand that is folded costs the player from "
        f"{currency.format(min(each_winner))} to {currency.format(max(each_winner))}, by the hand."
    )
    sentences += [
        f"As the seats of {cost.name} play, forfeiting costs them {currency.format_mean(cost.as_played)} a hand."
        for cost in costs
        if cost.as_played != cost.under_optimal_play
    ]
    return sentences


def _mean(winners: Sequence[FoldedWinner]) -> Fraction:
    return Fraction(sum(winner.cost * winner.hands for winner in winners), sum(winner.hands for winner in winners))
