"""Turns a poker config's settings into the records that the compiled kernel reads."""

from fractions import Fraction
from typing import Any

from numpy.typing import NDArray

from housesim.cards.compiled_rankings import SUIT_BITS, high_strength
from housesim.cards.deck import RANKS
from housesim.cards.ranking_rules import RankingSystem
from housesim.core.numbers import RATE_PARTS
from housesim.core.structs import new, new_array
from housesim.games.poker.kernel.cash_state import CashTableConfig, Jackpot
from housesim.games.poker.kernel.equity import equity_table_of
from housesim.games.poker.kernel.players import EquityTable, Style
from housesim.games.poker.kernel.pots import NO_CAP
from housesim.games.poker.kernel.simulated_hand import ForcedBets
from housesim.games.poker.kernel.state import MAX_PLAYERS, BettingStructure, Rake, Rounding, Rules
from housesim.games.poker.settings import (
    HouseRules,
    JackpotSettings,
    RakeMethod,
    RakeSettings,
    Settings,
    TakenFrom,
    style_parameters,
)
from housesim.games.poker.variants import Betting, Variant

_MAX_BUY_INS_IN_A_STACK = 100


def rules_of(settings: Settings, variant: Variant) -> Rules:
    """The kernel's rules for one variant, at a config's stakes and house rules."""
    betting, stakes = settings.betting_of(variant), settings.stakes_of(variant)
    bets = (stakes.small_bet, stakes.big_bet) if betting is Betting.LIMIT else (settings.big_blind,) * 2
    return rules_for(variant, betting, bets, stakes.bring_in, settings.rules, settings.chip)


def rules_for(
    variant: Variant, betting: Betting, bets: tuple[int, int], bring_in: int, house: HouseRules, chip: int
) -> Rules:
    """The kernel's rules for one variant.

    `bets` are the small and big bet under limit betting, or the minimum bet twice.
    """
    streets, is_short = variant.streets, variant.ranking is RankingSystem.SHORT_DECK
    trips_win = is_short and not house.straight_beats_three_of_a_kind
    return new(
        Rules,
        lowest_rank=RANKS.index("6") if is_short else 0,
        streets=len(streets),
        down_cards=[street.down for street in streets],
        up_cards=[street.up for street in streets],
        board_cards=[street.board for street in streets],
        is_draw=[street.is_draw for street in streets],
        has_draws=variant.has_draws,
        ranking=RankingSystem.SHORT_DECK_TRIPS_OVER_STRAIGHT if trips_win else variant.ranking,
        splits_with_low=variant.splits_with_low,
        plays_exactly_two=variant.plays_exactly_two,
        is_stud=variant.is_stud,
        open_pair_doubles=variant.open_pair_doubles and house.open_pair_doubles,
        structure=BettingStructure[betting.name],
        bet_size=[bets[street.is_big] for street in streets],
        most_bets=house.most_bets,
        bring_in=bring_in,
        chip=chip,
    )


def rake_of(settings: Settings) -> Rake:
    """The kernel's record of a config's rake and jackpot drop."""
    rake, jackpot = settings.rake or RakeSettings(), settings.jackpot or JackpotSettings()
    steps = rake.steps or ()
    caps = [rake.cap_for(players) for players in range(MAX_PLAYERS + 1)]
    return new(
        Rake,
        rate=_parts(rake.percent or Fraction()),
        unit=rake.round_down_to or settings.chip,
        rounding=Rounding[rake.rounding.name] if rake.rounding else Rounding.DOWN,
        caps=[NO_CAP if cap is None else cap for cap in caps],
        step_count=len(steps),
        step_pots=[step.pot for step in steps],
        step_takes=[step.take for step in steps],
        no_flop_no_drop=rake.no_flop_no_drop,
        from_each_pot=rake.taken_from is TakenFrom.EACH_POT,
        jackpot_drop=jackpot.drop,
        jackpot_min_pot=jackpot.min_pot,
    )


def cash_config_of(settings: Settings) -> CashTableConfig:
    """The kernel's record of a whole cash table config."""
    rake, seats = settings.rake or RakeSettings(), settings.each_seat
    is_timed = rake.method is RakeMethod.TIME and rake.minutes
    fees_per_hand = Fraction(60, (rake.minutes or 0) * settings.table.hands_per_hour) if is_timed else Fraction(1)
    buy_ins = [settings.buy_in_of(seat) for seat in seats]
    return new(
        CashTableConfig,
        variant_count=len(settings.variant),
        hands_per_variant=settings.rules.hands_per_variant,
        rules=[rules_of(settings, variant) for variant in settings.variant],
        forced_bets=[forced_bets_of(settings, variant) for variant in settings.variant],
        big_blind=settings.big_blind,
        rake=rake_of(settings),
        jackpot=_jackpot(settings),
        fee=rake.fee or 0,
        fees_per_cycle=fees_per_hand.numerator,
        hands_per_cycle=fees_per_hand.denominator,
        seats=len(seats),
        buy_ins=buy_ins,
        rebuy_below=[settings.rebuy_level_of(seat) for seat in seats],
        max_stack=_MAX_BUY_INS_IN_A_STACK * max(buy_ins),
        mean_stay=settings.table.mean_stay,
        mean_vacancy=settings.table.mean_vacancy,
    )


def _parts(rate: Fraction) -> int:
    return int(rate * RATE_PARTS)


def forced_bets_of(settings: Settings, variant: Variant) -> ForcedBets:
    """The kernel's record of the antes and blinds in one variant of a config."""
    stakes = settings.stakes_of(variant)
    return new(ForcedBets, **{name: getattr(stakes, name) for name in ForcedBets.__annotations__})


def style_of(name: str, settings: Settings) -> Style:
    """The kernel's record of a built-in or user-defined player style."""
    parameters = style_parameters(name, settings.styles)
    rates = {key: float(rate) for key, rate in (parameters or {}).items()}
    short_stack = settings.tournament.short_stack if settings.tournament else 0
    return new(Style, is_random=parameters is None, short_stack=short_stack, **rates)


def _jackpot(settings: Settings) -> Jackpot:
    jackpot = settings.jackpot
    if jackpot is None:
        return new(Jackpot)
    # Suits in rotation, so that equal ranks are different cards and no flush is made.
    weakest = sum(1 << (place % 4 * SUIT_BITS + rank) for place, rank in enumerate(sorted(jackpot.bad_beat)))
    return new(
        Jackpot,
        qualifiers=[
            high_strength(weakest, rules_of(settings, each)) if each.ranks_high else 0 for each in settings.variant
        ],
        both_cards_play=jackpot.both_cards_play,
        **{f"{taker}_share": _parts(share) for taker, share in jackpot.shares},
    )


def equity_tables_of(settings: Settings) -> NDArray[Any]:
    """An EquityTable for each variant of a config, in order."""
    equity_tables = new_array(EquityTable, len(settings.variant))
    for index, variant in enumerate(settings.variant):
        equity_tables[index] = equity_table_of(rules_of(settings, variant))
    return equity_tables
