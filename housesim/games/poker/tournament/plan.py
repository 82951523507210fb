"""A tournament's settings as the records that the kernel reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.core.numbers import RATE_PARTS
from housesim.core.structs import new, new_array
from housesim.games.poker.house import forced_bets_of, rake_of, rules_of
from housesim.games.poker.kernel.event_prizes import fill_ladder
from housesim.games.poker.kernel.event_state import Level, Plan
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.schedule import Schedule
from housesim.games.poker.tournament.settings import TournamentSettings

_NEVER = 1 << 62


def plan_of(settings: Settings, event: TournamentSettings, schedule: Schedule) -> Plan:
    re_entry = event.re_entry
    return new(
        Plan,
        table_size=event.table_size,
        starting_chips=event.starting_chips,
        variant_count=len(settings.variant),
        hands_per_variant=settings.rules.hands_per_variant,
        no_rake=rake_of(Settings()),
        entry=event.entry,
        fee=event.fee_per_entry,
        guarantee=event.guarantee or 0,
        prize_unit=event.round_prizes_to,
        re_entry_rounds=schedule.levels[re_entry.until_level or 0].first_round if re_entry else 0,
        most_re_entries=re_entry.most if re_entry else 0,
        re_entry_chance=int(re_entry.chance * RATE_PARTS) if re_entry else 0,
    )


def levels_of(settings: Settings, schedule: Schedule) -> NDArray[Any]:
    levels = new_array(Level, len(schedule.levels))
    ends = [*(level.first_round for level in schedule.levels[1:]), _NEVER]
    for index, (level, end) in enumerate(zip(schedule.levels, ends, strict=True)):
        table = settings.at_level(level.stakes)
        levels[index] = new(
            Level,
            ends_before_round=end,
            rules=[rules_of(table, variant) for variant in table.variant],
            forced_bets=[forced_bets_of(table, variant) for variant in table.variant],
            big_blind_antes=[0 if variant.is_stud else level.stakes.big_blind_ante for variant in table.variant],
        )
    return levels


class Ladder:
    def __init__(self, event: TournamentSettings) -> None:
        self._event = event
        self.shares = np.array([int(share * RATE_PARTS) for share in event.shares], np.int64)

    def prizes(self, entries: int) -> NDArray[Any]:
        """By place, as Python integers."""
        prizes = np.zeros_like(self.shares)
        fill_ladder(self._event.prize_pool(entries), self.shares, self._event.round_prizes_to, prizes)
        return prizes.astype(object)
