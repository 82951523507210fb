"""The views of `settle` and `replay`: a hand of a house game, bet by bet."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from housesim.banked.conditions import DEALER, PLAYER, Deal
from housesim.banked.definition import Action
from housesim.banked.game import ReplayedDeal
from housesim.banked.given_hand import SettledHand
from housesim.banked.outcome_names import OutcomeNames
from housesim.banked.rules import Rules
from housesim.banked.settlement import best_hand
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Payout, net_of
from housesim.cards.deck import format_cards
from housesim.core.errors import Problem
from housesim.core.money import Currency
from housesim.document.model import Block, CommandResult, Document, Facts, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.views.heading import identity_data
from housesim.views.house.choices import choice_label

_MONEY_COLUMNS = (
    Column("staked", "Staked", Kind.MONEY),
    Column("stake_returned", "Stake back", Kind.MONEY),
    Column("winnings", "Winnings", Kind.MONEY),
    Column("net", "Net", Kind.MONEY),
)
_COLUMNS = (Column("wager", "Wager"), Column("reason", "Result"), *_MONEY_COLUMNS)


def settle_view(table: HouseTable, hand: SettledHand) -> CommandResult:
    """Shows one hand that a user gave, settled bet by bet."""
    data, blocks = settlement(table, hand)
    document = Document("Settlement", table.settings.name, "", [Section("", blocks)])
    return CommandResult(
        {**identity_data(table.settings), **data}, document, warnings=list(map(Problem, hand.warnings))
    )


def replay_view(deal: ReplayedDeal) -> CommandResult:
    """Shows one deal of a run, seat by seat."""
    table, seed, seats, sections = deal.table, deal.table.settings.simulation.seed, [], []
    for seat, hand in enumerate(deal.seats, 1):
        data, blocks = settlement(table, hand, seat=seat)
        seats.append({"seat": seat, **_facts(table.rules, hand), **data})
        sections.append(Section(f"Seat {seat}", blocks))
    document = Document("Replay", table.settings.name, f"Hand {deal.number:,} of seed {seed}", sections)
    return CommandResult(
        {**identity_data(table.settings), "hand": str(deal.number), "seed": seed, "seats": seats}, document
    )


def _facts(rules: Rules, hand: SettledHand) -> dict[str, str]:
    """A seat's split hands are parted by slashes."""
    split = [hand_facts(rules, {PLAYER: cards}, action or "play", is_split=True) for cards, action in hand.split_hands]
    joined = {key: " / ".join(each[key] for each in split) for key in (PLAYER, "action") if split}
    return hand_facts(rules, hand.deal, hand.action) | joined


def hand_facts(rules: Rules, deal: Deal, action: str, is_split: bool = False) -> dict[str, str]:
    """Each group's cards, with the name of the player's and the dealer's hand, and then the action."""
    facts = {}
    for group in (each for each in rules.definition.groups if each in deal):
        facts[group] = format_cards(deal[group]) or "not recorded"
        if rules.drawing:
            facts[group] += f" ({rules.drawing.hand_in_words(deal[group], is_split and group == PLAYER)})" * bool(
                deal[group]
            )
        elif len(set(deal[group])) < len(deal[group]):
            facts[group] += " (impossible)"
        elif group in (PLAYER, DEALER) and (
            hand := best_hand(rules, {key: each for key, each in deal.items() if each}, group)
        ):
            facts[group] += f" ({OutcomeNames(rules).hand(hand.category).lower()})"
    return {**facts, "action": str(action)}


def settlement(table: HouseTable, hand: SettledHand, **scope: Cell) -> tuple[dict[str, Any], Sequence[Block]]:
    """The JSON keys and the blocks that show one settled hand. `scope` leads its rows in a CSV file."""
    money = table.currency.format
    lines = hand.payouts
    staked, returned, net = sum(line.staked for line in lines), sum(line.paid for line in lines), net_of(lines)
    result = f"{'wins' if net > 0 else 'loses'} {money(abs(net))}" if net else "breaks even"
    data, settled = settled_lines(lines, table.currency, **scope)
    facts = {label.capitalize(): text for label, text in _facts(table.rules, hand).items()}
    if table.rules.drawing and facts["Action"] == Action.PLAY:
        del facts["Action"]
    path = not table.rules.drawing and table.rules.path_of(
        {line.spot.name: line.staked for line in lines}, Action(hand.action)
    )
    if path and len(path.choices) > 1:
        facts["Choices"] = ", then ".join(choice_label(choice, table.rules) for choice in path.choices)
    return data, (
        Facts("", facts),
        settled,
        f"The player stakes {money(staked)}, is handed {money(returned)} and {result}.",
    )


def settled_lines(lines: Sequence[Payout], currency: Currency, **scope: Cell) -> tuple[dict[str, Any], Table]:
    """The JSON keys and the table for a hand's payouts, with their totals."""
    rows: list[tuple[Cell, ...]] = [(line.spot, line.reason, *_amounts(line, currency).values()) for line in lines]
    totals = [currency.decimal(sum(getattr(line, column.key) for line in lines)) for column in _MONEY_COLUMNS]
    data = {
        "staked": currency.decimal(sum(line.staked for line in lines)),
        "returned": currency.decimal(sum(line.paid for line in lines)),
        "net": currency.decimal(net_of(lines)),
        "lines": [
            {"wager": line.spot.name, "reason": line.reason, "returned": currency.decimal(line.paid)}
            | _amounts(line, currency)
            for line in lines
        ],
    }
    return data, Table("lines", "", _COLUMNS, rows, total=("Total", None, *totals), scopes=[scope])


def _amounts(line: Payout, currency: Currency) -> dict[str, Decimal]:
    return {column.key: currency.decimal(getattr(line, column.key)) for column in _MONEY_COLUMNS}
