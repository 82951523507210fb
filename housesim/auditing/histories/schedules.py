"""Infers the rake schedule that recorded hands fit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from housesim.auditing.histories.totals import CurrencyTotals, RakedPots
from housesim.core.money import Currency
from housesim.core.numbers import RATE_PARTS
from housesim.games.poker.charges import rake_in_words
from housesim.games.poker.kernel.replay import IntArray, rakes_on
from housesim.games.poker.kernel.state import Rounding
from housesim.games.poker.kernel_inputs import rake_of
from housesim.games.poker.settings import RakeMethod, RakeRounding, RakeSettings, RakeStep, Settings
from housesim.games.poker.variants import RECORDED_VARIANTS

MIN_RAKED_HANDS = 5

_MAX_POTS_SEARCHED = 2000
_MAX_SCHEDULES = 40
_MAX_STEPS = 8
_MARGIN_FOR_ODD_RATE = 2
_RATE_STEPS = (10_000, 5_000, 2_500, 500)
"""In parts per million, the roundest first."""
_UNITS = (1, 5, 10, 25, 50, 100, 500, 1000, 2500, 10_000)


@dataclass(frozen=True)
class Fit:
    """A rake schedule, and how many of the `hands` it fits exactly. `settings` has the currency and the schedule."""

    settings: Settings
    fitting: int
    hands: int

    @property
    def words(self) -> str:
        """The rake schedule in words."""
        return rake_in_words(self.settings)

    def as_config(self) -> Any:
        """The schedule as the JSON data of a config's `rake` section, without the defaults."""
        rake = self.settings.rake or RakeSettings()
        return rake.model_dump(mode="json", context=self.settings.currency, exclude_defaults=True)


class _Pots:
    def __init__(self, counted: list[tuple[tuple[int, int, bool, int], int]]) -> None:
        columns = np.array([(*key, hands) for key, hands in counted], np.int64).T.copy()
        self.pot, self.players, self.saw_second_round, self.rake, self.hands = columns

    def fitting(self, rakes: IntArray) -> int:
        return int(self.hands @ (rakes == self.rake))

    def commonest_rake(self, among: Any) -> int | None:
        counts: Counter[int] = Counter()
        for rake, hands in zip(self.rake[among].tolist(), self.hands[among].tolist(), strict=True):
            counts[rake] += hands
        return max(counts, key=lambda rake: (counts[rake], rake), default=None)

    def rakes_under(self, schedule: RakeSettings) -> IntArray:
        rake, rakes = rake_of(Settings().model_copy(update={"rake": schedule})), np.zeros(len(self.pot), np.int64)
        for players in np.unique(self.players).tolist():
            own = self.pot[self.players == players]
            rakes_on(own, players, rake, own)
            rakes[self.players == players] = own
        if schedule.no_flop_no_drop:
            rakes *= self.saw_second_round
        return rakes


def infer_schedule(counted: RakedPots, currency: Currency) -> Fit | None:
    """The simplest schedule that gives the most recorded rakes exactly; None with too few to go by."""
    if sum(hands for key, hands in counted.items() if key[-1]) < MIN_RAKED_HANDS:
        return None
    every = _Pots(list(counted.items()))
    # A hand that ended in its first round may be unraked under no flop, no drop, so it says nothing of the rate.
    telling = [item for item in counted.items() if item[0][2] or item[0][3]]
    searched = _Pots(telling[:: 1 + len(telling) // _MAX_POTS_SEARCHED])
    schedules = [
        schedule.model_copy(update={"no_flop_no_drop": spares})
        for schedule in (*_percentages(searched), *_steps(searched))
        for spares in (False, True)
    ]
    fitting = [every.fitting(every.rakes_under(schedule)) for schedule in schedules]
    if not fitting:
        return None
    settings = Settings().model_copy(update={"currency": currency, "rake": schedules[fitting.index(max(fitting))]})
    return Fit(settings, max(fitting), int(every.hands.sum()))


def _percentages(pots: _Pots) -> Iterator[RakeSettings]:
    """The best rate with no cap, with one cap, and with a cap for each number of players."""
    raked = pots.rake > 0
    units = [unit for unit in _UNITS if 2 * pots.hands[raked & (pots.rake % unit == 0)].sum() > pots.hands[raked].sum()]
    caps = {int(pots.rake.max()), pots.commonest_rake(pots.pot >= np.quantile(pots.pot, 0.9)) or 0}
    rake, rakes, best, most = rake_of(Settings()), np.zeros_like(pots.pot), None, -1
    for rounding, rate, unit in product(RakeRounding, _likely_rates(pots), units):
        rake.rounding, rake.rate, rake.unit = Rounding[rounding.name], rate, unit
        rakes_on(pots.pot, 0, rake, rakes)
        fitting = max(pots.fitting(np.minimum(rakes, cap)) for cap in caps)
        # An odd rate can often fit a stray hand or two by chance, so it must win by a margin.
        fitting -= (_MARGIN_FOR_ODD_RATE if rate % _RATE_STEPS[1] else 0) + (rounding is not RakeRounding.DOWN)
        if fitting > most:
            best, most = (rounding, rate, unit), fitting
    if best is None:
        return
    keys = {"percent": Fraction(best[1], RATE_PARTS), "round_down_to": best[2]}
    uncapped = RakeSettings().model_copy(update=keys | ({} if best[0] is RakeRounding.DOWN else {"rounding": best[0]}))
    yield uncapped
    short = (pots.rakes_under(uncapped) - pots.rake) * raked
    under = short > 0
    # A hand or two that are a single unit short are more likely rounding errors than a cap.
    if (cap := pots.commonest_rake(under)) and pots.hands @ (short * (pots.rake == cap)) > 2 * best[2]:
        yield uncapped.model_copy(update={"cap": {2: cap}})
        by_players: dict[int, int] = {}
        for players in np.unique(pots.players).tolist():
            own = pots.players == players
            last = next(reversed(by_players.values()), 0)
            own_cap = pots.commonest_rake(under & own) or (last if last >= pots.rake[own].max() else cap)
            by_players |= {players: own_cap} if own_cap != last else {}
        yield uncapped.model_copy(update={"cap": by_players})


def _likely_rates(pots: _Pots) -> list[int]:
    """Round rates near those of pots of every size."""
    raked = np.flatnonzero((pots.rake > 0) & (pots.rake <= pots.pot))
    by_size = raked[np.argsort(pots.pot[raked])]
    seen = [int(pots.rake[at]) * RATE_PARTS // int(pots.pot[at]) for at in by_size[:: 1 + len(by_size) // 12]]
    rates = ((rate // step + up) * step for step in _RATE_STEPS for rate in seen for up in (0, 1))
    return [rate for rate in dict.fromkeys(rates) if 0 < rate <= RATE_PARTS]


def _steps(pots: _Pots) -> Iterator[RakeSettings]:
    """A stepped schedule, if there are few rake amounts and each recurs. A step starts at its smallest pot."""
    levels = np.unique(pots.rake[pots.rake > 0]).tolist()
    if len(levels) <= _MAX_STEPS and all(pots.hands[pots.rake == level].sum() >= MIN_RAKED_HANDS for level in levels):
        starts = [int(pots.pot[pots.rake == level].min()) for level in levels]
        steps = tuple(
            RakeStep().model_copy(update={"pot": start, "take": level - below})
            for start, level, below in zip(starts, levels, [0, *levels], strict=False)
        )
        if steps and starts == sorted(set(starts)):
            yield RakeSettings().model_copy(update={"method": RakeMethod.INCREMENTAL, "steps": steps})


class InferredSchedule(NamedTuple):
    """The rake schedule that best fits the hands of one game at one stake."""

    currency: Currency
    game: str
    fit: Fit

    @property
    def is_convincing(self) -> bool:
        """Whether the schedule fits at least three quarters of the hands."""
        return 4 * self.fit.fitting >= 3 * self.fit.hands

    @property
    def statement(self) -> str:
        """The sentence that a diagnosis gives for it."""
        return f"In {self.game}, the rake of {self.fit.fitting:,} of {self.fit.hands:,} hands fits: {self.fit.words}."


def infer_schedules(totals: Sequence[CurrencyTotals]) -> list[InferredSchedule]:
    """The best fit for each of the games that have the most raked hands."""
    games = [(each.currency, game, pots) for each in totals for game, pots in each.pots.items()]
    games.sort(key=lambda game: -sum(hands for (*_, rake), hands in game[2].items() if rake))
    return [
        InferredSchedule(currency, _game_in_words(currency, *game), fit)
        for currency, game, pots in games[:_MAX_SCHEDULES]
        if (fit := infer_schedule(pots, currency))
    ]


def _game_in_words(currency: Currency, variant: str, betting: str, small_bet: int, big_bet: int) -> str:
    small, big = currency.format(small_bet), currency.format(big_bet)
    # The name is a value in the JSON and in stored reports, so its wording must stay.
    stakes = f"at {small}/{big}" if betting == "limit" else f"with a least bet of {big}"
    return f"{betting} {RECORDED_VARIANTS[variant].title} {stakes}"
