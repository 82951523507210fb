"""Three Card Poker as a house table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from housesim.banked.cap import SharedCap, claim_of
from housesim.banked.table import Dealer, DealtHands, GivenHand, HouseTable, JointWeights, Remarks
from housesim.banked.wagers import Bets, ExtraPrize, Line, Outlay, Spot, Wager
from housesim.core.cards import format_cards
from housesim.games.three_card_poker import strategy_words, wording
from housesim.games.three_card_poker.counting import DEALS
from housesim.games.three_card_poker.fold_rule import fold_rule_remarks
from housesim.games.three_card_poker.given_hand import read_hand
from housesim.games.three_card_poker.hands import HAND_COUNT, HAND_SIZE
from housesim.games.three_card_poker.outcomes import Outcome
from housesim.games.three_card_poker.progressive import Progressive
from housesim.games.three_card_poker.progressive_page import progressive_remarks
from housesim.games.three_card_poker.settings import FoldRule, Seat, Settings
from housesim.games.three_card_poker.settlement import (
    ANTE,
    MAIN_WAGER,
    PAIR_PLUS_WAGER,
    SIDE_WAGERS,
    scheme_for,
    settle,
)
from housesim.games.three_card_poker.steps import changed, steps_between, with_rules
from housesim.games.three_card_poker.strategy import Player, optimal_plays, player_of, qualifier_strength
from housesim.games.three_card_poker.weights import TwoSeatWeights, combinations_of
from housesim.games.three_card_poker.whole_deals import WholeDeals, surroundings_in

# Numba and Polars are slow to import, and exact math needs neither.
if TYPE_CHECKING:
    import polars as pl

    from housesim.banked.referee import Referee
    from housesim.games.three_card_poker.kernel import Lookups
    from housesim.games.three_card_poker.log_rows import LogRows


class ThreeCardTable(HouseTable[Outcome]):
    settings: Settings
    title = "Three Card Poker"
    deals = DEALS
    possible_wagers = (MAIN_WAGER, *SIDE_WAGERS)

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._seats = [seat for seat in settings.seats for _ in range(seat.count)]
        self.seat_bets = [seat.bets.placed for seat in self._seats]
        sides = [wager for wager in SIDE_WAGERS if wager == PAIR_PLUS_WAGER or settings.paytables.of(wager.name)]
        self.wagers = (MAIN_WAGER, *sides)
        self.scheme = scheme_for({name for bets in self.seat_bets for name in bets})
        self.outcomes = self.scheme.outcomes
        self.payout_cap = settings.rules.payout_cap
        self._qualifier = qualifier_strength(settings)
        # What a seat's own outcome pays. A cap that several seats share is applied to whole deals.
        self._own_terms = settings if len(self._seats) == 1 else with_rules(settings, payout_cap=None)

    @cached_property
    def settlements(self) -> Sequence[Sequence[Sequence[Line]]]:
        by_seat = {
            seat: [settle(outcome, bets, self._own_terms) for outcome in self.outcomes]
            for seat, bets in dict(zip(self._seats, self.seat_bets, strict=True)).items()
        }
        return [by_seat[seat] for seat in self._seats]

    @cached_property
    def shares_a_cap(self) -> bool:
        if self.payout_cap is None or len(self._seats) == 1:
            return False
        return sum(max(map(claim_of, seat)) for seat in self.settlements) > self.payout_cap

    @cached_property
    def _shared_cap(self) -> SharedCap | None:
        return SharedCap(self) if self.shares_a_cap else None

    @cached_property
    def _progressive(self) -> Progressive | None:
        return Progressive(self) if self.scheme.spade_royal else None

    @cached_property
    def _players(self) -> list[Player]:
        players = {seat: player_of(seat, self._own_terms, self.scheme) for seat in self.settings.seats}
        return [players[seat] for seat in self._seats]

    @cached_property
    def _combinations(self) -> dict[Seat, list[Fraction]]:
        players = dict(zip(self._seats, self._players, strict=True))
        return {seat: combinations_of(player, self._qualifier, self.scheme) for seat, player in players.items()}

    @cached_property
    def _two_seat_weights(self) -> TwoSeatWeights:
        return TwoSeatWeights(self._players, self._qualifier)

    @cached_property
    def _lookups(self) -> "Lookups":
        from housesim.games.three_card_poker.kernel import lookups_for

        return lookups_for(self._players, self._qualifier, self.scheme)

    @cached_property
    def _log_rows(self) -> "LogRows":
        from housesim.games.three_card_poker.log_rows import LogRows

        return LogRows(self)

    def settle(self, outcome: Outcome, bets: Bets) -> Sequence[Line]:
        return settle(outcome, bets, self.settings)

    def combinations(self, seat: int) -> Sequence[Fraction]:
        return self._combinations[self._seats[seat]]

    def if_folded(self) -> Sequence[Fraction]:
        """The combinations of a seat that folds every hand."""
        return combinations_of(Player(np.zeros(HAND_COUNT, np.bool_), Fraction(0)), self._qualifier, self.scheme)

    @property
    def has_joint_weights(self) -> bool:
        return self.scheme.is_plain and not any(player.sees_a_card for player in self._players)

    def joint_weights(self, seat: int, other_seat: int) -> JointWeights:
        return self._two_seat_weights.joint(seat, other_seat)

    def open_dealer(self, seed: int, chunk: int) -> Dealer:
        from housesim.games.three_card_poker.kernel import ThreeCardDealer

        dealer = ThreeCardDealer(self._lookups, self._players, self.scheme, seed, chunk)
        is_joined = self._shared_cap or self._progressive
        return WholeDeals(dealer, self._shared_cap, self._progressive) if is_joined else dealer

    def outlays(self, seat: int) -> Sequence[Outlay]:
        return list(self._progressive.outlays(seat)) if self._progressive else ()

    def extra_prizes(self, seat: int) -> Sequence[ExtraPrize]:
        return list(self._progressive.extra_prizes(seat)) if self._progressive else ()

    def own_remarks(self) -> Remarks:
        return progressive_remarks(self, self._progressive) if self._progressive else super().own_remarks()

    def log_rows(self, dealt: DealtHands, first_hand: int) -> "pl.DataFrame":
        return self._log_rows.frame(dealt, first_hand)

    def read_hand(self, player: str, dealer: str | None, bets: Mapping[str, str], action: str) -> GivenHand[Outcome]:
        return read_hand(player, dealer, bets, action, self.settings)

    def given_hands(self, dealt: DealtHands) -> Sequence[GivenHand[Outcome]]:
        dealer, *players = map(format_cards, dealt.cards[:, 0].reshape(-1, HAND_SIZE))
        amounts = [{name: str(self.currency.decimal(units)) for name, units in bets.items()} for bets in self.seat_bets]
        actions = [self.outcomes[outcome].action for outcome in dealt.outcomes[:, 0]]
        hands = [self.read_hand(players[seat], dealer, amounts[seat], actions[seat]) for seat in self.seats]
        return [
            replace(hand, outcome=replace(hand.outcome, surroundings=surroundings_in(self, dealt, seat)))
            for seat, hand in enumerate(hands)
        ]

    def referee(self) -> "Referee":
        from housesim.games.three_card_poker.referee import ThreeCardReferee

        return ThreeCardReferee(self)

    def hand_name(self, outcome: Outcome) -> str:
        return wording.hand_name(outcome.category, self.settings)

    def payout_row(self, spot: Spot, outcome: Outcome) -> str:
        return wording.payout_row(spot, outcome, self.settings)

    def ending(self, outcome: Outcome) -> str:
        return wording.ending(outcome)

    def sheet_row(self, wager: Wager, outcome: Outcome) -> str:
        return wording.sheet_row(wager, outcome, self.settings)

    def rules_in_words(self) -> Mapping[str, str]:
        return wording.rules_in_words(self.settings)

    def paytable_sources(self) -> Mapping[str, str]:
        paytables = {spot.label: getattr(self.settings.paytables, spot.name, None) for spot in self.spots}
        return {label: paytable.source for label, paytable in paytables.items() if paytable and paytable.source}

    def strategy_name(self, seat: int) -> str:
        return strategy_words.strategy_name(self._seats[seat])

    def strategy_in_words(self, seat: int) -> str:
        if ANTE.name not in self.seat_bets[seat]:
            return strategy_words.NO_DECISION
        return strategy_words.player_in_words(self._players[seat])

    def optimal_strategy_in_words(self, seat: int) -> str:
        if ANTE.name not in self.seat_bets[seat]:
            return strategy_words.NO_DECISION
        return strategy_words.plays_in_words(optimal_plays(self.seat_bets[seat], self._own_terms, self.scheme))

    def played_optimally(self) -> Self:
        seats = tuple(changed(Seat(), bets=seat.bets, count=seat.count) for seat in self.settings.seats)
        return type(self)(changed(self.settings, seats=seats))

    def with_fold_rule(self, rule: FoldRule, wager: Wager) -> Self:
        return type(self)(with_rules(self.settings, on_fold=changed(self.settings.rules.on_fold, **{wager.name: rule})))

    def without_cap(self) -> Self:
        return type(self)(with_rules(self.settings, payout_cap=None))

    def steps_towards(self, other: Self) -> Sequence[tuple[str, Self]]:
        steps = steps_between(self.settings, other.settings)
        return [*((aspect, type(self)(settings)) for aspect, settings in steps.items()), ("seats", other)]

    def remarks_on(self, tables: Sequence[Self], names: Sequence[str]) -> Remarks:
        return fold_rule_remarks(tables, names)
