"""Applies one version of a table's rules to the rows of a log, whose cards come packed and in arrays."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from housesim.auditing.arrays import Numbers, distinct
from housesim.banked.bets import ENVY
from housesim.banked.cap import winnings_under_cap
from housesim.banked.conditions import BOARD, DEALER, PLAYER, bet_column, card_column, showdown_number
from housesim.banked.definition import Action, DecisionPath, Definition
from housesim.banked.line_reader import MAX_LINES
from housesim.banked.line_tables import NO_SHOWDOWN, Lookup, line_tables
from housesim.banked.rules import BrokenRule, Rules
from housesim.banked.settlement import (
    SINGLE_SEAT,
    CannotSettleError,
    SettlementContext,
    Situation,
    meter_won,
    progressive_match,
    settle,
    situation_of,
)
from housesim.banked.wagers import Payout, Spot, Stakes
from housesim.cards.deck import DECK_SIZE
from housesim.cards.packed import card_masks, unpack, unpack_all
from housesim.cards.sets import as_sets
from housesim.cards.strengths import category_indexes, rank_index, rank_number, strength_of, strength_tables, strengths
from housesim.core.words import squash, with_article
from housesim.records.sheets.coded import blocks, narrowed, take
from housesim.records.table_logs.layout import LogColumns

PackedCards = Mapping[str, Numbers]
"""By group, the packed cards of some rows."""

NO_STRENGTH = -1
ACTION, SPLIT, FIRST_CARDS = "action", "split", "first_cards"
"""In a shoe game, what PackedCards also has for each row: the parts of its `Play`."""

_ENVY_HEADINGS = ("envy bonus", "envy prize")


@dataclass(frozen=True)
class SharedClaim:
    """What one seat's hand means for the payout cap, the envy prizes and the meter, which a deal's seats share.

    A field is None where the row holds too little to tell.
    """

    winnings: int | None
    """The winnings that count toward the payout cap."""
    envied: str | None
    """The key of the paytable line that earns the other seats an envy prize; empty for any other hand."""
    can_envy: bool
    """Whether this seat is eligible for an envy prize on another seat's hand."""
    wins_meter: bool


def log_columns(definition: Definition) -> LogColumns:
    """The columns that a log of this game has."""
    headings = {bet.name: (bet.name, bet.label, *bet.headings) for bet in definition.bets}
    if any(bet.is_progressive for bet in definition.bets):
        headings[ENVY.name] = (ENVY.name, *_ENVY_HEADINGS)
    needs = {
        bet.name: {PLAYER, *bet.matcher.groups, *(definition.cards if bet.matcher.needs_showdown else ())}
        for bet in definition.bets
        if bet.spot.takes_stake
    }
    drawing = definition.drawing
    if drawing:
        needs = {bet_column(name): {*groups, *drawing.shared_groups} for name, groups in needs.items()}
    words = {
        word: str(name)
        for name, more in (drawing.actions if drawing else {}).items()
        for word in (squash(name), *more.split())
    }
    played = [path for path in definition.paths if path.action is Action.PLAY]
    return LogColumns(
        {card_column(group): definition.sizes_recorded(group) for group in definition.groups},
        {name: tuple(dict.fromkeys(map(squash, each))) for name, each in headings.items()},
        {
            name: [card_column(group) for group in definition.groups if group in groups]
            for name, groups in needs.items()
        },
        bet_column(definition.base_bet),
        definition.bets_set_by_decisions,
        is_action_enough=len(played) == 1,
        is_action_needed=bool(words) or len({path.stakes for path in definition.paths}) < len(definition.paths),
        is_from_a_shoe=bool(drawing),
        actions=words,
    )


class _Hands:
    """The different hands in one group's column of packed cards."""

    def __init__(self, packed: Numbers, size: int) -> None:
        self.packed, self.of_row = distinct(packed)
        cards = unpack_all(self.packed, size)
        held = (cards < DECK_SIZE).sum(axis=0)
        self.known = np.where(np.bitwise_count(card_masks(self.packed)) == held, held, 0)
        """How many cards each has. A hand that holds a card twice counts as having none."""
        # Any real hand stands in for the cards that are not known, so that every lookup is in range.
        self.cards = np.where(np.arange(size)[:, None] < self.known, cards, np.arange(size)[:, None])


class RowSettler:
    """Works out what each row of a log was due under one version of a table's rules."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.definition, self.currency = rules, rules.definition, rules.currency
        self.depends_on_other_seats = rules.payout_cap is not None or rules.progressive is not None
        """Whether what a row is due can turn on the other seats."""
        self._uncapped = replace(rules, payout_cap=None)

    @property
    def spots(self) -> Sequence[Spot]:
        """Every betting spot of the game, since a log may record a bet that the table does not offer."""
        return [spot for wager in self.definition.wagers for spot in wager.spots]

    def as_placed(self, bets: Stakes, action: str | None) -> tuple[Stakes, str]:
        """Every bet made and the action, from what a log has of them. Raises ValueError if they contradict."""
        rules, opening = self.rules, bets.get(self.rules.base_bet.name, 0)
        raises = {name: bets[name] for name in self.definition.bets_set_by_decisions if bets.get(name)}
        is_fold = any(raises.keys() <= path.bets(1).keys() for path in rules.paths_with(Action.FOLD))
        decision = Action(action or (Action.FOLD if opening and is_fold else Action.PLAY))
        if opening and not rules.paths_with(decision):
            raise ValueError(f"the action is {decision}, which this game does not have")
        if decision is not Action.PLAY:
            standing = {name for path in rules.paths_with(decision) for name in path.bets(1)}
            for name in sorted(raises.keys() - standing):
                raised = f"{with_article(rules.bet(name).label)} of {self.currency.format(raises[name])}"
                raise ValueError(f"the action is {decision}, yet {raised} is recorded")
        stakes = rules.with_stakes(bets, decision)
        placed = {
            name: units for name, units in stakes.items() if units or name in self.definition.bets_set_by_decisions
        }
        # With no opening bet there is nothing to fold.
        return placed, Action.PLAY if decision is Action.FOLD and not opening else decision

    def action_of(self, decision: str, /) -> Action:
        """What a row's decision means for the settlement of its bets."""
        return Action(decision)

    def broken_rules(
        self, bets: Stakes, decision: str, disallowed_paths: Collection[DecisionPath]
    ) -> Iterator[BrokenRule]:
        """Each bet that the table should have refused. The cards did not allow the `disallowed_paths`."""
        yield from self.rules.broken_stakes(bets, self.action_of(decision), disallowed_paths)
        yield from self.rules.broken_limits(bets)

    def strengths(self, group: str, packed: Numbers) -> Numbers:
        """The strength of the best hand among one group's own cards in each row, or NO_STRENGTH."""
        hands = _Hands(packed, self.definition.groups[group])
        return take(self._strengths(hands), hands.of_row)

    def _strengths(self, hands: _Hands) -> Numbers:
        return np.where(hands.known == len(hands.cards), strengths(self.definition.ranking, hands.cards), NO_STRENGTH)

    def _strengths_of_side(self, hands: Mapping[str, _Hands], side: str) -> Numbers:
        """The strength of the player's or the dealer's hand in each row, with any board; or NO_STRENGTH."""
        if side not in hands:
            return np.full(len(hands[PLAYER].of_row), NO_STRENGTH, np.int16)
        if BOARD not in hands:
            return take(self._strengths(hands[side]), hands[side].of_row)
        size, ranking = len(self.definition.hand_of(side)), self.definition.ranking
        own, board = (as_sets(each.cards) * (each.known == len(each.cards)) for each in (hands[side], hands[BOARD]))
        found = np.empty(len(hands[side].of_row), np.int16)
        for rows in blocks(len(found)):
            is_whole, sets = _whole_sets(own[hands[side].of_row[rows]] | board[hands[BOARD].of_row[rows]], size)
            best = strength_of(sets, rank_number(sets, rank_index(size)), strength_tables(ranking, size))
            found[rows] = np.where(is_whole, best, NO_STRENGTH)
        return found

    @cached_property
    def _lookups(self) -> list[Lookup]:
        lists = [bet.matcher.lines for bet in self.rules.bets if bet.is_offered or not bet.is_side_bet]
        lists += [decision.conditions for decision in self.definition.decisions]
        return [lookup for lines in dict.fromkeys(lists) for lookup in line_tables(lines).lookups]

    def situations(self, cards: PackedCards) -> tuple[Numbers, list[Situation]]:
        """Each row's index into a list of the distinct situations, and that list.

        A situation is all that the cards decide for a seat. The lookup tables only group the rows that are alike;
        `situation_of` then evaluates one row of each group.
        """
        hands = {group: _Hands(cards[group], size) for group, size in self.definition.groups.items()}
        sorts = self._showdowns_and_categories(hands)
        for group, each in hands.items():
            traits = [
                each.known,
                *(self._bits(lookup, hands, None) for lookup in self._lookups if lookup.groups == {group}),
            ]
            sorts = pair_codes(sorts, take(reduce(pair_codes, (distinct(trait)[1] for trait in traits)), each.of_row))
        for lookup in (each for each in self._lookups if len(each.groups) > 1):
            bits = np.concatenate([self._bits(lookup, hands, rows) for rows in blocks(len(sorts))])
            sorts = pair_codes(sorts, distinct(bits)[1])
        places: dict[Situation, int] = {}
        deals = (
            {
                group: unpack(int(each.packed[each.of_row[row]]))
                for group, each in hands.items()
                if each.known[each.of_row[row]]
            }
            for row in example_rows(sorts)
        )
        codes = [places.setdefault(situation_of(self.rules, deal), len(places)) for deal in deals]
        return take(narrowed(np.array(codes, np.intp)), sorts), list(places)

    def _showdowns_and_categories(self, hands: Mapping[str, _Hands]) -> Numbers:
        """A number for each row, which is the same for those with the same showdown and category of player's hand."""
        own, dealers = (self._strengths_of_side(hands, side) for side in (PLAYER, DEALER))
        qualifier, showdowns = self.definition.ranking.strength(self.rules.qualifier), np.empty(len(own), np.uint8)
        for block in blocks(len(own)):
            showdowns[block] = showdown_number(own[block], dealers[block], qualifier)
        showdowns[(own == NO_STRENGTH) | (dealers == NO_STRENGTH)] = NO_SHOWDOWN
        categories = np.append(np.uint8(0), category_indexes(self.definition.ranking) + 1)
        return pair_codes(showdowns, take(narrowed(categories), own - NO_STRENGTH))

    @staticmethod
    def _bits(lookup: Lookup, hands: Mapping[str, _Hands], rows: slice | None) -> Numbers:
        """A bit mask of the lines that a lookup rules out, for some rows or, with None, each hand of its group."""
        sets: Numbers = np.zeros(1, np.int64)
        for group in lookup.groups:
            own = as_sets(hands[group].cards[[place for name, place in lookup.cards if name == group]])
            sets = sets | (own if rows is None else own[hands[group].of_row[rows]])
        return np.asarray(~lookup.bits(_whole_sets(sets, len(lookup.cards))[1]) & (2**MAX_LINES - 1))

    def settle(self, situation: Situation, bets: Stakes, decision: str, context: SettlementContext) -> Sequence[Payout]:
        """The payouts due to one seat. Raises CannotSettleError if the cards or meter reading needed are lacking."""
        payouts = settle(self.rules, situation, self.action_of(decision), bets, context)
        if meter := meter_won(self.rules, situation, self.action_of(decision), bets):
            if context.meter is None:
                raise CannotSettleError("this hand wins the meter, whose reading is not recorded; add a meter column")
            if context.meter < meter.seed:
                raise CannotSettleError("this hand wins the meter, whose recorded reading is under its seed")
        return payouts

    def settle_alone(self, situation: Situation, bets: Stakes, decision: str) -> Sequence[Payout]:
        """The payouts due to a seat by itself: with no payout cap, no envy prize and the meter at its seed."""
        return settle(self._uncapped, situation, self.action_of(decision), bets, SINGLE_SEAT)

    def claim(self, situation: Situation, bets: Stakes, decision: str) -> SharedClaim:
        """What one seat's hand counts toward the payout cap, and its part in the envy prizes and the meter."""
        winnings, bet, meter = None, self.rules.progressive, self.rules.meter
        with suppress(CannotSettleError):
            winnings = winnings_under_cap(self.settle_alone(situation, bets, decision))
        envied: str | None = ""
        if bet and (match := progressive_match(self.rules, situation, self.action_of(decision), bets)):
            first = bet.line_at(match.first)
            envied = first.key if first and first.earns_envy else ""
            envied = None if any(envied or bet.lines[place].earns_envy for place in match.undecided) else envied
        can_envy = bool(bet and meter and bet.name in bets and any(meter.envy.values()))
        won = meter_won(self.rules, situation, self.action_of(decision), bets)
        return SharedClaim(winnings, envied, can_envy, won is not None)


def _whole_sets(sets: Numbers, size: int) -> tuple[Numbers, Numbers]:
    """Whether each set has `size` cards; and the sets with any real one in place of the others, to be looked up."""
    is_whole = np.bitwise_count(sets) == size
    return is_whole, np.where(is_whole, sets, as_sets(np.arange(size)))


def pair_codes(one: Numbers, other: Numbers) -> Numbers:
    """A number from 0 for each different pair of values."""
    size = int(other.max(initial=0)) + 1
    return distinct(one.astype(np.min_scalar_type((int(one.max(initial=0)) + 1) * size)) * size + other)[1]


def example_rows(codes: Numbers) -> list[int]:
    """One row for each of the codes that `pair_codes` gave."""
    examples = np.zeros(int(codes.max()) + 1 if len(codes) else 0, np.intp)
    for block in blocks(len(codes)):
        examples[codes[block].astype(np.intp)] = np.arange(block.start, block.stop)
    return list(examples.tolist())
