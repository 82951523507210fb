"""Checks that a run settles hands rightly, in ways that do not rest on the tables that it counts with.

The exact math and the simulation share one settlement and one set of lookup tables, so they would agree on a fault in
either. The worked examples test the settlement against results written down from the rules. Settling dealt hands
again from their cards tests the tables and the kernels against the plain rankings.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from housesim.banked.bets import Bet, Line
from housesim.banked.definition import Action, Example
from housesim.banked.given_hand import settled_hands
from housesim.banked.rules import MeterRules, Rules
from housesim.banked.settlement import CannotSettleError, SettlementContext, settle, situation_of
from housesim.banked.shoes.hands import read_hands
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Adjustment, net_of
from housesim.cards.deck import format_cards
from housesim.core.errors import Problem
from housesim.engine.runner import RunningTotals

# Numba is slow to import, and the examples are checked without it.
if TYPE_CHECKING:
    from housesim.banked.dealer import DealtHands

_FIRST_SEAT_HANDS = 200
_MAX_OUTCOMES_CHECKED = 300


@dataclass(frozen=True)
class ExampleCheck:
    """What came of settling the worked examples."""

    count: int
    failures: Sequence[Problem]
    untested: Sequence[tuple[Bet, Line]]
    """The lines that no example is paid on, among the game's own bets and the side bets that a user wrote."""


@dataclass(frozen=True)
class SelfCheck:
    """What came of a run's checks on its own settlement."""

    examples: ExampleCheck
    hands: int
    """How many seats' hands were settled again from their cards."""
    differences: Sequence[str]

    @property
    def agrees(self) -> bool:
        """Whether every worked example, and every hand that was settled again, came out as it should."""
        return not (self.examples.failures or self.differences)


def check_examples(rules: Rules) -> ExampleCheck:
    """Settle the definition's examples under the rules that it defines, and the config's under the table's own."""
    standard = Rules.as_defined(rules.definition, rules.currency)
    examples = [*((standard, each) for each in rules.definition.examples), *((rules, each) for each in rules.examples)]
    failures, paid = list[Problem](), set[tuple[str, int | None]]()
    for base, example in examples:
        with_pays = _with_example_paytables(base, example)
        if with_pays.drawing:
            failures += _failures_of_a_round(with_pays, example, paid)
            continue
        situation, bets = (
            situation_of(with_pays, example.deal, example.bets),
            with_pays.with_stakes(example.bets, example.action),
        )
        if broken := next(with_pays.broken_stakes(bets, example.action, situation.disallowed_paths), None):
            failures.append(example.node.problem(f"this example cannot be played: {broken.bet}: {broken.reason}"))
            continue
        try:
            net = net_of(settle(with_pays, situation, example.action, bets, SettlementContext(meter=example.meter)))
        except CannotSettleError as error:
            failures.append(example.node.problem(f"this example cannot be settled: {error}"))
            continue
        if net != example.net:
            failures.append(_wrong_net(example, net, rules))
        if example.action is Action.PLAY:
            matches = zip(with_pays.bets, situation.matches, strict=True)
            paid |= {(bet.name, match.paid) for bet, match in matches if match and bets.get(bet.figured_on or bet.name)}
    needing_examples = (
        bet for bet in rules.bets if not (bet.is_side_bet or rules.drawing) or (bet.is_custom and bet.is_offered)
    )
    lines = [
        (bet, line) for bet in needing_examples for index, line in bet.lines_in_force if (bet.name, index) not in paid
    ]
    return ExampleCheck(len(examples), failures, lines)


def _wrong_net(example: Example, net: int, rules: Rules) -> Problem:
    found, written = map(rules.currency.format, (net, example.net))
    return example.node.problem(f"this example gives a net of {written}, but it settles at {found}")


def _failures_of_a_round(rules: Rules, example: Example, paid: set[tuple[str, int | None]]) -> Iterator[Problem]:
    """Settle an example of a shoe game, and add the lines that it is paid on to `paid`."""
    rules = rules.with_bets(*(replace(rules.bet(name), is_offered=True) for name in example.bets))
    assert rules.drawing is not None
    try:
        bets, action = rules.drawing.stakes(example.bets, example.hands[0].action)
        hands = (example.hands[0]._replace(action=action), *example.hands[1:])
        settled = settled_hands(rules, example.deal, hands, bets, SettlementContext(meter=example.meter))
    except ValueError as error:
        yield example.node.problem(f"this example cannot be settled: {error}")
        return
    yield from (example.node.problem(f"this example cannot be played: {each.message}") for each in settled.faults)
    if (net := net_of(settled.payouts)) != example.net:
        yield _wrong_net(example, net, rules)
    matches = zip(rules.bets, read_hands(rules, example.deal, hands, bets)[0].situation.matches, strict=True)
    paid |= {(bet.name, match.paid) for bet, match in matches if match}


def _with_example_paytables(rules: Rules, example: Example) -> Rules:
    bets = (replace(rules.bet(name).with_pays(pays), is_offered=True) for name, pays in example.paytables.items())
    return replace(rules.with_bets(*bets), meter=rules.meter or MeterRules())


def check_run(table: HouseTable, totals: RunningTotals) -> SelfCheck:
    """Deal the run's first batch again, and settle a sample of it from the cards.

    The sample is the first hands, and one hand of each outcome in the batch, up to a limit. Rare outcomes are missed.
    """
    from housesim.banked.dealer import SimulatedTable

    simulated = SimulatedTable(table)
    dealt = simulated.open_chunk(totals.seed, 0).deal(min(totals.count, simulated.hands_at_once))
    # The run keeps its totals at some counts of hands, its marks. The first hands are checked up to one of those.
    first = max((mark for mark in totals.at_marks if mark * len(table.seats) <= _FIRST_SEAT_HANDS), default=0)
    one_per_outcome = np.unique(dealt.outcomes.T, return_index=True)[1][:_MAX_OUTCOMES_CHECKED]
    indexes = sorted({*range(first * len(table.seats)), *one_per_outcome.tolist()})
    differences = [each for index in indexes for each in _settle_again(table, dealt, *divmod(index, len(table.seats)))]
    counts = [np.bincount(outcomes[:first], minlength=len(table.outcomes)) for outcomes in dealt.outcomes]
    if first and not np.array_equal(counts, totals.at_marks[first]["outcomes"]):
        differences.append(f"the run's count of its first {first:,} hands is not that of the same hands dealt again")
    return SelfCheck(check_examples(table.rules), len(indexes), differences)


def _settle_again(table: HouseTable, dealt: "DealtHands", hand: int, seat: int) -> Iterator[str]:
    outcome, rules = dealt.outcomes[seat, hand], table.rules
    held = [] if dealt.rounds else dealt.cards[: max(table.card_rows(table.seats[-1]).values()) + 1, hand].tolist()
    if len(set(held)) < len(held):
        yield f"hand {hand + 1:,} has a card twice: {format_cards(held)}"
        return
    settled = dealt.settled_from_cards(table, seat, hand)
    cards = ", ".join(f"{group} {format_cards(each)}" for group, each in settled.deal.items())
    where, due = f"hand {hand + 1:,}, seat {seat + 1} ({cards})", settled.payouts
    yield from (f"{where}: {fault.message}" for fault in settled.faults)
    added = np.zeros(len(table.spots), np.int64) + sum(dealt.adjustment(kind, seat, hand) for kind in Adjustment)
    for spot, more in zip(table.spots, added.tolist(), strict=True):
        run, plain = (
            net_of([each for each in payouts if each.spot == spot])
            for payouts in (table.settlements[seat][outcome], due)
        )
        if run + more != plain:
            counted, given = map(rules.currency.format, (run + more, plain))
            yield f"{where}: the run has a net of {counted} on the {spot.label}, and the cards give {given}"
