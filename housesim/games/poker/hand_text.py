"""A recorded hand as the text of a log."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from housesim.games.poker.driver import RecordedHand
from housesim.games.poker.notation import phh_actions, steps_of
from housesim.games.poker.settings import Settings
from housesim.games.poker.variants import Betting, Variant

Fields = dict[str, str | Sequence[str]]
"""Of a Poker Hand History, as TOML."""


class HandText:
    """For the hands that are played at one set of stakes."""

    def __init__(self, settings: Settings, seat_count: int) -> None:
        self._settings, self._seat_count = settings, seat_count
        # Whole chips are written as whole numbers, which other tools then split in whole chips.
        is_whole = settings.chip % 10**settings.currency.places == 0
        self.amount = lru_cache(maxsize=1 << 16)(
            lambda units: format(settings.currency.decimal(units), ".0f" if is_whole else "f")
        )
        self._openings = list(map(self._opening, settings.variant))

    def actions(self, hand: RecordedHand) -> Iterator[str]:
        return phh_actions(steps_of(hand, self._settings.variant[hand.variant]), self.amount)

    def fields(self, hand: RecordedHand, players: Sequence[int]) -> Fields:
        """`players` are their numbers, from 0."""
        amount = self.amount
        # Heads-up, the format applies the forced bets in reverse.
        order = -1 if len(hand.seats) == 2 else 1
        amounts = {
            "antes": hand.antes[::order],
            "blinds_or_straddles": hand.blinds[::order] if any(hand.blinds) else (),
            "starting_stacks": hand.starting_stacks,
            "finishing_stacks": hand.finishing_stacks,
            "winnings": hand.winnings,
            "_fees": hand.fees if any(hand.fees) else (),
            "_jackpot_paid": hand.jackpot_won if any(hand.jackpot_won) else (),
        }
        return {
            **self._openings[hand.variant],
            **({"ante_trimming_status": "false"} if hand.antes_are_dead else {}),
            "hand": str(hand.number),
            "seats": [str(seat + 1) for seat in hand.seats],
            "players": [f"'P{player + 1}'" for player in players],
            "actions": [f"'{action}'" for action in self.actions(hand)],
            **{key: list(map(amount, units)) for key, units in amounts.items() if units},
            "_rake": amount(hand.rake),
            **({"_jackpot_drop": amount(hand.jackpot_drop)} if hand.jackpot_drop else {}),
        }

    def _opening(self, variant: Variant) -> Fields:
        settings = self._settings
        betting, stakes = settings.betting_of(variant), settings.stakes_of(variant)
        code = variant.phh_codes.get(betting)
        names = {"variant": code} if code else {"_variant": variant.name, "_betting": betting.value}
        sizes = {"bring_in": stakes.bring_in, "small_bet": stakes.small_bet, "big_bet": stakes.big_bet}
        if betting is not Betting.LIMIT:
            sizes = {"min_bet": settings.big_blind}
        return {
            **{key: f"'{name}'" for key, name in names.items()},
            "ante_trimming_status": "true",
            **{key: self.amount(units) for key, units in sizes.items() if units},
            **{f"_{key}": str(rule).lower() for key, rule in settings.rules.model_dump(exclude_defaults=True).items()},
            "seat_count": str(self._seat_count),
            **({} if settings.currency.code == "chips" else {"currency": f"'{settings.currency.code}'"}),
        }
