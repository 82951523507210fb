"""Three Card Poker as a house table."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Self

from housesim.banked.table import Bets, Dealer, DealtHands, GivenHand, HouseTable, JointWeights, Line, Remarks, Wager
from housesim.core.cards import format_cards
from housesim.games.three_card_poker import wording
from housesim.games.three_card_poker.counting import DEALS
from housesim.games.three_card_poker.fold_rule import fold_rule_remarks
from housesim.games.three_card_poker.given_hand import read_hand
from housesim.games.three_card_poker.hands import HAND_SIZE
from housesim.games.three_card_poker.outcomes import OUTCOMES, Outcome
from housesim.games.three_card_poker.settings import FoldRule, Seat, Settings
from housesim.games.three_card_poker.settlement import ANTE, MAIN_WAGER, PAIR_PLUS_WAGER, settle
from housesim.games.three_card_poker.strategy import Player, optimal_plays, player_of, qualifier_strength
from housesim.games.three_card_poker.weights import Weights

# Numba and Polars are slow to import, and exact math needs neither.
if TYPE_CHECKING:
    import polars as pl

    from housesim.banked.referee import Referee
    from housesim.games.three_card_poker.kernel import Lookups
    from housesim.games.three_card_poker.log_rows import LogRows


class ThreeCardTable(HouseTable[Outcome]):
    settings: Settings
    title = "Three Card Poker"
    wagers = (MAIN_WAGER, PAIR_PLUS_WAGER)
    deals = DEALS
    outcomes = OUTCOMES

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._seats = [seat for seat in settings.seats for _ in range(seat.count)]
        self.seat_bets = [seat.bets.placed for seat in self._seats]

    @cached_property
    def _players(self) -> list[Player]:
        players = {seat: player_of(seat, self.settings) for seat in self.settings.seats}
        return [players[seat] for seat in self._seats]

    @cached_property
    def _weights(self) -> Weights:
        return Weights(self._players, qualifier_strength(self.settings))

    @cached_property
    def _lookups(self) -> "Lookups":
        from housesim.games.three_card_poker.kernel import lookups_for

        return lookups_for(self._players, qualifier_strength(self.settings))

    @cached_property
    def _log_rows(self) -> "LogRows":
        from housesim.games.three_card_poker.log_rows import LogRows

        return LogRows(self)

    def settle(self, outcome: Outcome, bets: Bets) -> Sequence[Line]:
        return settle(outcome, bets, self.settings)

    def combinations(self, seat: int) -> Sequence[Fraction]:
        return self._weights.combinations(seat)

    def joint_weights(self, seat: int, other_seat: int) -> JointWeights:
        return self._weights.joint(seat, other_seat)

    def open_dealer(self, seed: int, chunk: int) -> Dealer:
        from housesim.games.three_card_poker.kernel import ThreeCardDealer

        return ThreeCardDealer(self._lookups, seed, chunk)

    def log_rows(self, dealt: DealtHands, first_hand: int) -> "pl.DataFrame":
        return self._log_rows.frame(dealt, first_hand)

    def read_hand(self, player: str, dealer: str | None, bets: Mapping[str, str], action: str) -> GivenHand[Outcome]:
        return read_hand(player, dealer, bets, action, self.settings)

    def given_hands(self, dealt: DealtHands) -> Sequence[GivenHand[Outcome]]:
        dealer, *players = map(format_cards, dealt.cards[:, 0].reshape(-1, HAND_SIZE))
        amounts = [{name: str(self.currency.decimal(units)) for name, units in bets.items()} for bets in self.seat_bets]
        actions = [OUTCOMES[outcome].action for outcome in dealt.outcomes[:, 0]]
        return [self.read_hand(players[seat], dealer, amounts[seat], actions[seat]) for seat in self.seats]

    def referee(self) -> "Referee":
        from housesim.games.three_card_poker.referee import ThreeCardReferee

        return ThreeCardReferee(self)

    def hand_name(self, outcome: Outcome) -> str:
        return wording.hand_name(outcome.category, self.settings)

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
        return wording.strategy_name(self._seats[seat])

    def strategy_in_words(self, seat: int) -> str:
        if ANTE.name not in self.seat_bets[seat]:
            return wording.NO_DECISION
        return wording.player_in_words(self._players[seat])

    def optimal_strategy_in_words(self, seat: int) -> str:
        if ANTE.name not in self.seat_bets[seat]:
            return wording.NO_DECISION
        return wording.plays_in_words(optimal_plays(self.seat_bets[seat], self.settings))

    def played_optimally(self) -> Self:
        seats = tuple(
            Seat().model_copy(update={"bets": seat.bets, "count": seat.count}) for seat in self.settings.seats
        )
        return self._changed(seats=seats)

    def with_fold_rule(self, rule: FoldRule) -> Self:
        rules = self.settings.rules
        on_fold = rules.on_fold.model_copy(update={"pair_plus": rule})
        return self._changed(rules=rules.model_copy(update={"on_fold": on_fold}))

    def steps_towards(self, other: Self) -> Sequence[tuple[str, Self]]:
        goal = other.settings
        folded = self.with_fold_rule(goal.rules.on_fold.pair_plus)
        # These seats may bet a Pair Plus that the other table does not offer, until they too are changed.
        pair_plus = goal.paytables.pair_plus or self.settings.paytables.pair_plus
        paid = folded._changed(paytables=goal.paytables.model_copy(update={"pair_plus": pair_plus}))
        ruled = paid._changed(rules=goal.rules)
        return [("fold_rule", folded), ("paytables", paid), ("other_rules", ruled), ("seats", other)]

    def remarks_on(self, tables: Sequence[Self], names: Sequence[str]) -> Remarks:
        return fold_rule_remarks(tables, names)

    def _changed(self, **settings: object) -> Self:
        return type(self)(self.settings.model_copy(update=settings))
