"""What each side bet's fold rule is worth, in a comparison of tables that differ in it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from housesim.banked.comparison import FoldedWinner, FoldRuleCost, differing_fold_rules
from housesim.banked.conditions import BOARD
from housesim.banked.exact import TableMath
from housesim.banked.table import HouseTable
from housesim.core.words import with_article
from housesim.document.model import Block, Facts, Section
from housesim.document.tables import Column, Kind, Table, plain_number
from housesim.views.house.report_part import ReportPart
from housesim.views.house.strategy import hand_count, strategy_in_words

NamedCosts = Sequence[tuple[str, FoldRuleCost]]

_HANDS_WITH_A_BOARD = 1_000_000


def fold_rule_part(tables: Sequence[HouseTable], names: Sequence[str]) -> ReportPart:
    """The JSON keys, sentences and sections on each side bet whose fold rule differs among these tables."""
    data, summary, sections = [], [], []
    differing = differing_fold_rules(tables)
    for side_bet in differing:
        costs = [(name, FoldRuleCost(table, side_bet)) for table, name in zip(tables, names, strict=True)]
        label = costs[0][1].bet.label
        data += [_data(*each) for each in costs]
        summary += _summary(costs, tables[0], label, is_only=len(differing) == 1)
        introduction = (
            f"Where {label} is forfeited on a fold, a player who folds a winning hand (by choice, by mistake, on "
            "a time-out, or for want of chips to play on) loses the stake and the winnings that the other rule "
            "would have paid."
        )
        if blocks := [block for each in costs for block in _blocks(*each)]:
            sections.append(Section(f"What the fold rule costs: {label}", [introduction, *blocks]))
    return ReportPart({"fold_rule": data}, summary, sections)


def _data(name: str, cost: FoldRuleCost) -> dict[str, Any]:
    currency, is_exact = cost.table.currency, not cost.forfeited.is_sampled
    return {
        "config": name,
        "wager": cost.bet.name,
        "cost_under_optimal_play_exact": currency.exact(cost.under_optimal_play) if is_exact else None,
        "cost_as_played_exact": currency.exact(cost.as_played) if is_exact else None,
        "folded_winners": [
            {"bet": currency.decimal(bet), "hand": winner.hand, "cost": currency.decimal(winner.cost)}
            for bet, winners in cost.winners_by_bet.items()
            for winner in winners
        ],
        "changes_to_optimal_play": [
            {
                "seat": seat + 1,
                "stays": _optimal_play(cost.stays, seat),
                "forfeited": _optimal_play(cost.forfeited, seat),
            }
            for seat in cost.seats_that_play_otherwise
        ],
    }


def _optimal_play(math: TableMath, seat: int) -> dict[str, Any]:
    hands = plain_number(math.seats[seat].play_rate * hand_count(math.table))
    return {"strategy": strategy_in_words(math.table, seat), "hands_played": hands}


def _blocks(name: str, cost: FoldRuleCost) -> Iterator[Block]:
    currency, label, hands = cost.table.currency, cost.bet.label, hand_count(cost.table)
    plays = {
        tuple(strategy_in_words(math.table, seat) for math in (cost.stays, cost.forfeited)): seat
        for seat in reversed(cost.seats_that_play_otherwise)
    }
    for (stays, forfeited), seat in reversed(plays.items()):
        title = f"Optimal play with the bets of seat {seat + 1} of {name}"
        yield Facts(title, {f"If {label} stays": stays, f"If {label} is forfeited": forfeited})
    hands = _HANDS_WITH_A_BOARD if BOARD in cost.table.definition.cards else hands
    columns = (
        Column("hand", "Folded hand"),
        Column("hands", f"Hands in {hands:,}", Kind.COUNT),
        Column("cost", "Cost to the player", Kind.MONEY),
    )
    for bet, winners in cost.winners_by_bet.items():
        if winners:
            yield Table(
                "folded_winners",
                f"With the paytable of {name} and {with_article(label)} bet of {currency.format(bet)}",
                columns,
                [(winner.hand, winner.chance * hands, currency.decimal(winner.cost)) for winner in winners],
                note=f"On average, a winner folded at random costs {currency.format_mean(_mean(winners))}.",
                scopes=[{"config": name, "wager": cost.bet.name, "bet": currency.decimal(bet)}],
            )


def _summary(costs: NamedCosts, table: HouseTable, label: str, is_only: bool) -> list[str]:
    currency, rule = table.currency, "The fold rule" if is_only else f"The fold rule for {label}"
    each_winner = [winner.cost for _, cost in costs for winners in cost.winners_by_bet.values() for winner in winners]
    if not each_winner:
        return [f"{rule} costs nothing here: no seat bets {label} beside {with_article(table.rules.base_bet.label)}."]
    sentences = [
        f"Under optimal play, forfeiting {label} costs the players of {name} "
        f"{currency.format_mean(cost.under_optimal_play)} a hand"
        + (", and changes which hands are worth playing." if cost.seats_that_play_otherwise else ".")
        for name, cost in costs
        if cost.under_optimal_play
    ] or [f"{rule} costs nothing under optimal play, because no {label} winner is folded."]
    sentences.append(
        f"Where {label} is forfeited, each winning hand that is folded costs the player from "
        f"{currency.format(min(each_winner))} to {currency.format(max(each_winner))}, by the hand."
    )
    sentences += [
        f"As the seats of {name} play, forfeiting costs them {currency.format_mean(cost.as_played)} a hand."
        for name, cost in costs
        if cost.as_played != cost.under_optimal_play
    ]
    return sentences


def _mean(winners: Sequence[FoldedWinner]) -> Fraction:
    return Fraction(sum(winner.cost * winner.chance for winner in winners), sum(winner.chance for winner in winners))
