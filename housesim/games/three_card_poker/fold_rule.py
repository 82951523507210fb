"""What each side wager's fold rule is worth, for a comparison of tables that differ in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from housesim.banked.distribution import totals_by
from housesim.banked.exact import TableMath
from housesim.banked.table import Remarks
from housesim.banked.wagers import Bets, Wager, net_of
from housesim.document.model import Block, Facts, Section
from housesim.document.tables import Column, Kind, Table, plain_number
from housesim.games.three_card_poker.hands import DEALER_HANDS, HAND_COUNT
from housesim.games.three_card_poker.settings import FoldRule
from housesim.games.three_card_poker.settlement import ANTE, SIDE_WAGERS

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
    hands: Fraction
    """A mean, where the dealer's cards count too."""
    cost: int


class FoldRuleCost:
    """What players lose, and the house gains, when a table forfeits a wager on a fold instead of paying it."""

    def __init__(self, table: "ThreeCardTable", name: str, wager: Wager) -> None:
        self.name, self.wager = name, wager
        self._currency = table.currency
        self._stays, self._forfeited = (table.with_fold_rule(rule, wager) for rule in FoldRule)
        self.as_played = TableMath(self._forfeited).house_win - TableMath(self._stays).house_win
        stays, forfeited = (TableMath(each.played_optimally()) for each in (self._stays, self._forfeited))
        self.under_optimal_play = forfeited.house_win - stays.house_win
        betting = [seat for seat, bets in enumerate(table.seat_bets) if ANTE.name in bets and wager.name in bets]
        self.winners_by_bet = {
            table.seat_bets[seat][wager.name]: self._folded_winners(table.seat_bets[seat]) for seat in betting
        }
        self.changed_play = {
            seat: {FoldRule.STAYS: stays, FoldRule.FORFEITED: forfeited}
            for seat in betting
            if stays.seats[seat].counts != forfeited.seats[seat].counts
        }

    def _folded_winners(self, bets: Bets) -> list[FoldedWinner]:
        stays, forfeited = self._stays, self._forfeited
        folds = {outcome: deals for outcome, deals in zip(stays.outcomes, stays.if_folded(), strict=True) if deals}
        kinds = [
            (
                stays.payout_row(self.wager.spots[0], fold),
                net_of(stays.settle(fold, bets)) - net_of(forfeited.settle(fold, bets)),
            )
            for fold in folds
        ]
        counts = totals_by(kinds, folds.values())
        winners = (FoldedWinner(name, deals / DEALER_HANDS, cost) for (name, cost), deals in counts.items() if cost)
        return sorted(winners, key=lambda winner: -winner.cost)

    def data(self) -> dict[str, Any]:
        currency = self._currency
        return {
            "config": self.name,
            "wager": self.wager.name,
            "cost_under_optimal_play_exact": currency.exact(self.under_optimal_play),
            "cost_as_played_exact": currency.exact(self.as_played),
            "folded_winners": [
                {"bet": currency.decimal(bet), "hand": winner.hand, "cost": currency.decimal(winner.cost)}
                for bet, winners in self.winners_by_bet.items()
                for winner in winners
            ],
            "changes_to_optimal_play": [
                {"seat": seat + 1, **{rule.value: _optimal_play(math, seat) for rule, math in maths.items()}}
                for seat, maths in self.changed_play.items()
            ],
        }

    def blocks(self) -> Iterator[Block]:
        currency, label = self._currency, self.wager.label
        plays = {
            tuple(math.table.strategy_in_words(seat) for math in maths.values()): seat
            for seat, maths in reversed(self.changed_play.items())
        }
        for (stays, forfeited), seat in reversed(plays.items()):
            title = f"Optimal play with the bets of seat {seat + 1} of {self.name}"
            yield Facts(title, {f"If {label} stays": stays, f"If {label} is forfeited": forfeited})
        for bet, winners in self.winners_by_bet.items():
            if winners:
                yield Table(
                    "folded_winners",
                    f"With the paytable of {self.name} and a {label} bet of {currency.format(bet)}",
                    _COLUMNS,
                    [(winner.hand, winner.hands, currency.decimal(winner.cost)) for winner in winners],
                    note=f"On average, a winner folded at random costs {currency.format_mean(_mean(winners))}.",
                    scopes=[{"config": self.name, "wager": self.wager.name, "bet": currency.decimal(bet)}],
                )


def _optimal_play(math: TableMath, seat: int) -> dict[str, Any]:
    hands = plain_number(math.seats[seat].play_rate * HAND_COUNT)
    return {"strategy": math.table.strategy_in_words(seat), "hands_played": hands}


def fold_rule_remarks(tables: Sequence["ThreeCardTable"], names: Sequence[str]) -> Remarks:
    data, summary, sections = [], [], []
    rules = [table.settings.rules.on_fold for table in tables]
    differing = [wager for wager in SIDE_WAGERS if len({each.of(wager.name) for each in rules}) > 1]
    for wager in differing:
        costs = [FoldRuleCost(table, name, wager) for table, name in zip(tables, names, strict=True)]
        data += [cost.data() for cost in costs]
        summary += _summary(costs, tables[0], wager.label, is_only=len(differing) == 1)
        introduction = (
            f"Where {wager.label} is forfeited on a fold, a player who folds a winning hand (by choice, by mistake, on "
            "a time-out, or for want of chips for the Play) loses the stake and the winnings that the other rule "
            "would have paid."
        )
        if blocks := [block for cost in costs for block in cost.blocks()]:
            sections.append(Section(f"What the fold rule costs: {wager.label}", [introduction, *blocks]))
    return Remarks({"fold_rule": data}, summary, sections)


def _summary(costs: Sequence[FoldRuleCost], table: "ThreeCardTable", label: str, is_only: bool) -> list[str]:
    currency, rule = table.currency, "The fold rule" if is_only else f"The fold rule for {label}"
    each_winner = [winner.cost for cost in costs for winners in cost.winners_by_bet.values() for winner in winners]
    if not each_winner:
        return [f"{rule} costs nothing here: no seat bets {label} beside an Ante."]
    sentences = [
        f"Under optimal play, forfeiting {label} costs the players of {cost.name} "
        f"{currency.format_mean(cost.under_optimal_play)} a hand"
        + (", and changes which hands are worth playing." if cost.changed_play else ".")
        for cost in costs
        if cost.under_optimal_play
    ] or [f"{rule} costs nothing under optimal play, because no {label} winner is folded."]
    sentences.append(
        f"Where {label} is forfeited, each winning hand that is folded costs the player from "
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
