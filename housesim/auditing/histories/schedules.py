"""Infers the rake schedule that recorded hands fit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from housesim.auditing.histories.totals import CurrencyTotals, RakedPots
from housesim.core.money import Currency
from housesim.core.numbers import RATE_PARTS
from housesim.core.structs import as_record_array
from housesim.games.poker.charges import rake_in_words
from housesim.games.poker.kernel.pots import NO_CAP
from housesim.games.poker.kernel.replay import IntArray, rakes_on, rakes_under_each
from housesim.games.poker.kernel.state import Rounding
from housesim.games.poker.kernel_inputs import rake_of
from housesim.games.poker.settings import RakeMethod, RakeRounding, RakeSettings, RakeStep, Settings
from housesim.games.poker.variants import RECORDED_VARIANTS

MIN_RAKED_HANDS = 5

_MAX_POTS_SEARCHED = 2000
_MAX_FINALISTS = 60
_MAX_SCHEDULES = 40
_MAX_STEPS = 8
_MARGIN_FOR_ODD_RATE = 2
_PERCENT = RATE_PARTS // 100
_RATE_COMPLEXITY = {5 * _PERCENT: 0, _PERCENT: 5, _PERCENT // 2: 6, _PERCENT // 4: 8, _PERCENT // 20: 10}
"""How far from round a rate is, by the largest of these that divides it. A cap or a unit of rounding adds only 1."""
_USUAL_RATES = range(_PERCENT // 2, 20 * _PERCENT + 1, _PERCENT // 2)
_COMMONEST_RATE = 10 * _PERCENT
_UNITS = (1, 5, 10, 25, 50, 100, 500, 1000, 2500, 10_000)
_ROUND_CAP = 25
_ROUND_POTS = sorted((size * 10**power for size in (1, 5) for power in range(12)), reverse=True)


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
        self.by_players = {players: self.players == players for players in np.unique(self.players).tolist()}

    def fitting(self, rakes: IntArray) -> int:
        return int(self.hands @ (rakes == self.rake))

    def commonest_rake(self, among: Any) -> int:
        counts: Counter[int] = Counter()
        for rake, hands in zip(self.rake[among].tolist(), self.hands[among].tolist(), strict=True):
            counts[rake] += hands
        return max(counts, key=lambda rake: (counts[rake], rake))

    @cached_property
    def likely_caps(self) -> dict[int, set[int]]:
        """For each number of players, the highest rake and the commonest rake of the largest pots."""
        return {
            players: {
                int(self.rake[own].max()),
                self.commonest_rake(own & (self.pot >= np.quantile(self.pot[own], 0.9))),
            }
            - {0}
            for players, own in self.by_players.items()
        }

    def rakes_under(self, schedule: RakeSettings) -> IntArray:
        rake, rakes = rake_of(Settings().model_copy(update={"rake": schedule})), np.zeros(len(self.pot), np.int64)
        for players, own in self.by_players.items():
            pots = self.pot[own]
            rakes_on(pots, players, rake, pots)
            rakes[own] = pots
        if schedule.no_flop_no_drop:
            rakes *= self.saw_second_round
        return rakes


class _Rank(NamedTuple):
    """How good a schedule is. The least is the best: it misses the fewest hands, and then it is the simplest."""

    misses: int
    complexity: int


class _Percentage(NamedTuple):
    """A rate with its rounding, and the best rank that it could reach with any caps."""

    best_rank: _Rank
    rate: int
    unit: int
    rounding: RakeRounding

    def schedule(self) -> RakeSettings:
        rounding = {} if self.rounding is RakeRounding.DOWN else {"rounding": self.rounding}
        keys = {"percent": Fraction(self.rate, RATE_PARTS), "round_down_to": self.unit, **rounding}
        return RakeSettings().model_copy(update=keys)


def infer_schedule(counted: RakedPots, currency: Currency) -> Fit | None:
    """The simplest schedule that gives the most recorded rakes exactly; None with too few to go by."""
    if sum(hands for key, hands in counted.items() if key[-1]) < MIN_RAKED_HANDS:
        return None
    every = _Pots(sorted(counted.items()))
    # A hand that ended in its first round may be unraked under no flop, no drop, so it says nothing of the rate.
    items = [item for item in sorted(counted.items()) if item[0][2] or item[0][3]]
    telling, hands = _Pots(items), int(every.hands.sum())
    ranked: list[tuple[_Rank, RakeSettings]] = []

    def rank_with_any_caps(uncapped: RakeSettings, own: _Rank) -> None:
        for caps, spares in product(_caps(telling, uncapped), (False, True)):
            schedule = uncapped.model_copy(update={"cap": caps, "no_flop_no_drop": spares})
            misses = own.misses + hands - every.fitting(every.rakes_under(schedule))
            ranked.append((_Rank(misses, own.complexity + spares + (2 * len(caps) - 1 if caps else 0)), schedule))

    for each in _percentages(_Pots(items[:: 1 + len(items) // _MAX_POTS_SEARCHED]), telling)[:_MAX_FINALISTS]:
        if ranked and min(rank for rank, _ in ranked) <= each.best_rank:
            break
        rank_with_any_caps(each.schedule(), _handicap(each.rate, each.unit, each.rounding))
    if steps := _steps(telling):
        stepped = RakeSettings().model_copy(update={"method": RakeMethod.INCREMENTAL, "steps": steps})
        rank_with_any_caps(stepped, _Rank(0, _RATE_COMPLEXITY[_PERCENT] + 1 + 2 * len(steps)))
    _, best = min(ranked, key=lambda each: each[0])
    settings = Settings().model_copy(update={"currency": currency, "rake": best})
    return Fit(settings, every.fitting(every.rakes_under(best)), hands)


@lru_cache(maxsize=1 << 14)
def _handicap(rate: int, unit: int, rounding: RakeRounding) -> _Rank:
    """The rank of a percentage that fits every hand.

    An odd rate can often fit a stray hand or two by chance, so it must win by a margin.
    """
    margin = _MARGIN_FOR_ODD_RATE * (rate % _USUAL_RATES.step > 0)
    complexity = next(complexity for step, complexity in _RATE_COMPLEXITY.items() if rate % step == 0)
    # Few rooms take more than the commonest rate, and many round to the nearest chip.
    complexity += 3 * (rate > _COMMONEST_RATE)
    return _Rank(margin, complexity + (unit > 1) + 2 * (rounding is not RakeRounding.DOWN))


def _percentages(sample: _Pots, pots: _Pots) -> list[_Percentage]:
    """The rates and roundings that are worth trying on `pots`, the most promising first, judged by a `sample`."""
    raked = pots.rake > 0
    units = [unit for unit in _UNITS if 2 * pots.hands[raked & (pots.rake % unit == 0)].sum() > pots.hands[raked].sum()]
    # Among equals, the rate nearest to the commonest comes first, and then the largest unit.
    rates = sorted({*_USUAL_RATES, *_likely_rates(pots)}, key=lambda rate: (abs(rate - _COMMONEST_RATE), rate))
    caps = pots.likely_caps
    pairs = zip(sample.players.tolist(), sample.rake.tolist(), strict=True)
    may_be_capped = np.array([rake in caps[players] for players, rake in pairs])
    highest = np.where(may_be_capped, NO_CAP, sample.rake)
    schedules = as_record_array(rake_of(Settings())).repeat(len(rates))
    rakes = np.zeros((len(rates), len(sample.pot)), np.int64)
    schedules["rate"], misses = rates, {}
    for rounding, unit in product(RakeRounding, units):
        schedules["rounding"], schedules["unit"] = Rounding[rounding.name], unit
        rakes_under_each(sample.pot, schedules, rakes)
        missed = (((rakes < sample.rake) | (rakes > highest)) @ sample.hands).tolist()
        misses[rounding, unit] = dict(zip(rates, missed, strict=True))
    found = []
    for rounding, rate, unit in product(RakeRounding, rates, reversed(units)):
        margin, complexity = _handicap(rate, unit, rounding)
        found.append(_Percentage(_Rank(margin + misses[rounding, unit][rate], complexity), rate, unit, rounding))
    return sorted(found, key=lambda each: each.best_rank)


def _likely_rates(pots: _Pots) -> set[int]:
    """Round rates near those of pots of every size."""
    raked = np.flatnonzero((pots.rake > 0) & (pots.rake <= pots.pot))
    by_size = raked[np.argsort(pots.pot[raked], kind="stable")]
    seen = [int(pots.rake[at]) * RATE_PARTS // int(pots.pot[at]) for at in by_size[:: 1 + len(by_size) // 12]]
    rates = ((rate // step + up) * step for step in _RATE_COMPLEXITY for rate in seen for up in (0, 1))
    return {rate for rate in rates if 0 < rate <= RATE_PARTS}


def _caps(pots: _Pots, uncapped: RakeSettings) -> Iterator[dict[int, int] | None]:
    """No cap, and then the fewest caps by number of players that give the most of the recorded rakes."""
    yield None
    due = pots.rakes_under(uncapped)
    caps, unit = sorted(set().union(*pots.likely_caps.values()), reverse=True), uncapped.round_down_to or 0
    fits = {}
    for cap in caps:
        # A hand or two that are a single unit short are more likely rounding errors than an odd cap.
        is_credible = cap % _ROUND_CAP == 0 or pots.hands @ (np.maximum(due - cap, 0) * (pots.rake == cap)) > 2 * unit
        fits[cap] = pots.hands * ((np.minimum(due, cap) == pots.rake) & (is_credible | (due <= cap)))
    # For each cap, the best caps so far that end with it: the hands that they miss, and their number.
    best: dict[int, tuple[int, int, dict[int, int]]] = {}
    for players, own in pots.by_players.items():
        missed, number, tiers = min(best.values(), key=lambda each: each[:2], default=(0, 0, {}))
        for cap in caps:
            changed = missed, number + 1, tiers | {players: cap}
            before = min(best.get(cap, changed), changed, key=lambda each: each[:2])
            best[cap] = before[0] + int(pots.hands[own].sum() - fits[cap][own].sum()), before[1], before[2]
    missed, _, tiers = min(best.values(), key=lambda each: each[:2])
    if missed < pots.hands.sum() - pots.fitting(due):
        yield tiers if len(tiers) > 1 else {2: min(tiers.values())}


def _steps(pots: _Pots) -> tuple[RakeStep, ...]:
    """The steps of a schedule, if there are few rake amounts and each recurs."""
    levels = np.unique(pots.rake[pots.rake > 0]).tolist()
    if len(levels) > _MAX_STEPS or any(pots.hands[pots.rake == level].sum() < MIN_RAKED_HANDS for level in levels):
        return ()
    starts = [int(pots.pot[pots.rake == level].min()) for level in levels]
    if starts != sorted(set(starts)):
        return ()
    return tuple(
        RakeStep().model_copy(update={"pot": _round_start(pots, start, level), "take": level - below})
        for start, level, below in zip(starts, levels, [0, *levels], strict=False)
    )


def _round_start(pots: _Pots, smallest: int, rake: int) -> int:
    """The roundest pot at which a step can start, given the `smallest` pot that paid its `rake`."""
    # A pot that was held to a lower cap says nothing of where the step starts.
    can_pay = np.isin(pots.players, pots.players[pots.rake >= rake])
    too_low = int(pots.pot[can_pay & (pots.pot < smallest)].max(initial=0))
    return next(
        (start for size in _ROUND_POTS if (start := smallest // size * size) > max(too_low, rake - 1)), smallest
    )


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
