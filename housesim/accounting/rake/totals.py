"""Adds up what the house took from recorded hands, and what each schedule would have taken: by hand and by player."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeVar

from housesim.auditing.histories.hand_rules import HandRules
from housesim.games.poker.kernel.cash_state import POT_SIZE_BOUNDS
from housesim.games.poker.kernel.replay import RecordArray
from housesim.games.poker.rake_shares import FinishedHand, without_caps
from housesim.games.poker.settings import RakeSettings
from housesim.records.histories.hand import HandRecord

LONGEST_PAUSE = timedelta(minutes=30)
"""A table that deals no hand for longer than this is taken to have closed."""
RECORDED = 0
"""The place of the recorded take in a list of takes. The schedules follow it in order."""

Key = TypeVar("Key", bound=Hashable)


@dataclass(slots=True)
class Take:
    """What was taken from some hands or from one player, as recorded or under one schedule."""

    rake: int = 0
    fees: int = 0
    jackpot_drop: int = 0
    at_cap: int = 0
    unknown: int = 0
    """The hands whose take cannot be told: the record shows no rake, or a time charge has no time to go by."""

    @property
    def total(self) -> int | None:
        """The house's revenue, which leaves out the jackpot drop. None if it is not known for every hand."""
        return None if self.unknown else self.rake + self.fees

    def add(self, other: "Take") -> None:
        """Add another take to this one."""
        self.rake += other.rake
        self.fees += other.fees
        self.jackpot_drop += other.jackpot_drop
        self.at_cap += other.at_cap
        self.unknown += other.unknown


@dataclass(slots=True)
class Totals:
    """Some hands, with their recorded take and then that of each schedule."""

    takes: list[Take]
    hands: int = 0
    pots: int = 0
    flops: int = 0
    showdowns: int = 0
    timed: int = 0
    """The hands that have a table and a time of day."""
    followed: int = 0
    """The hands that another followed at the same table. `duration` is the time that they lasted."""
    duration: timedelta = timedelta()

    def add(self, other: "Totals") -> None:
        """Add the totals of other hands to these."""
        for take, more in zip(self.takes, other.takes, strict=True):
            take.add(more)
        for name in ("hands", "pots", "flops", "showdowns", "timed", "followed", "duration"):
            setattr(self, name, getattr(self, name) + getattr(other, name))

    def change(self, place: int) -> int | None:
        """How much more the schedule at `place` takes than was recorded, if both are known."""
        total, recorded = self.takes[place].total, self.takes[RECORDED].total
        return None if total is None or recorded is None else total - recorded


class HandGroup(NamedTuple):
    """What the hands in one line of the totals have in common. `pot_size` counts the POT_SIZE_BOUNDS reached."""

    variant: str
    betting: str
    small_bet: int
    big_bet: int
    players: int
    pot_size: int


class RecordedTake(NamedTuple):
    """The rake and jackpot drop that a record shows, and whether the side pots paid a part of them."""

    rake: int
    jackpot_drop: int
    from_each_pot: bool = False


class RecordedPot(NamedTuple):
    """A recorded hand that was played to its end. `taken` is None if the record does not show its rake."""

    record: HandRecord
    hand: FinishedHand
    pot: int
    saw_flop: bool
    is_showdown: bool
    taken: RecordedTake | None


class TimedHand(NamedTuple):
    """A hand's place in its table's day. One that is left out of the totals has only its `time`."""

    time: datetime
    totals: Totals | None = None
    time_charges: Sequence[tuple[int, RakeSettings]] = ()
    """Each schedule that charges this hand by time, with its place."""
    players: Sequence[Totals] = ()


@dataclass
class RakeTotals:
    """The totals of many hands under some `schedules`, by group of hands and by player."""

    schedules: int
    groups: dict[HandGroup, Totals] = field(init=False)
    players: dict[str | None, Totals] = field(init=False)
    """None stands for the winners who are not known."""
    uncapped: defaultdict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    """For the schedule at each place, how many hands would pay each rake if there were no cap."""
    caps: defaultdict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    """For the schedule at each place, the caps that applied."""
    implied: int = 0
    """The hands whose record states no rake, so that it is taken to be what is missing from the pot."""
    with_findings: int = 0
    """The hands that an audit finds fault with, apart from their rake."""
    _without_caps: dict[int, RecordArray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.groups, self.players = defaultdict(self._empty), defaultdict(self._empty)

    def _empty(self) -> Totals:
        return Totals([Take() for _ in range(1 + self.schedules)])

    def add(self, pot: RecordedPot, schedules: Sequence[HandRules], time: datetime | None) -> TimedHand | None:
        """Add a hand under each of `schedules`. If it has a `time`, pass what this returns to `add_table_time`."""
        game, names = pot.record.game, pot.record.seating.names
        size = bisect_right(POT_SIZE_BOUNDS, pot.pot // max(1, game.small_bet))
        totals = self.groups[HandGroup(game.variant, game.betting, game.small_bet, game.big_bet, len(names), size)]
        players = [self.players[name] for name in names]
        totals.hands += 1
        totals.pots += pot.pot
        totals.flops += pot.saw_flop
        totals.showdowns += pot.is_showdown
        totals.timed += time is not None
        for player in players:
            player.hands += 1
        if pot.taken:
            self._add_deductions(RECORDED, totals, players, pot.hand.payers(*pot.taken))
            _add_fees(RECORDED, totals, players, pot.record.results.fees or ())
        else:
            _add_unknown(RECORDED, totals, players)
        time_charges = []
        for place, rules in enumerate(schedules, 1):
            schedule = rules.schedule or RakeSettings()
            self._add_pot_rake(place, rules, pot.hand, totals, players)
            if schedule.minutes and time:
                time_charges.append((place, schedule))
            elif schedule.minutes:
                _add_unknown(place, totals, players)
            elif schedule.fee:
                _add_fees(place, totals, players, [schedule.fee] * len(players))
        return TimedHand(time, totals, time_charges or (), players if time_charges else ()) if time else None

    def _add_pot_rake(
        self, place: int, rules: HandRules, hand: FinishedHand, totals: Totals, players: Sequence[Totals]
    ) -> None:
        rake, drop, is_at_cap = hand.deductions(rules.rake)
        if rake or drop:
            self._add_deductions(place, totals, players, hand.payers(rake, drop, rules.from_each_pot))
        totals.takes[place].at_cap += is_at_cap
        if (cap := rules.caps[len(players)]) is not None:
            self.caps[place].add(cap)
            if rake == cap:
                if id(rules.rake) not in self._without_caps:
                    self._without_caps[id(rules.rake)] = without_caps(rules.rake)
                rake = hand.deductions(self._without_caps[id(rules.rake)]).rake
        if rake:
            self.uncapped[place][rake] += 1

    def _add_deductions(
        self, place: int, totals: Totals, players: Sequence[Totals], payers: Sequence[tuple[int | None, int, int]]
    ) -> None:
        for player, rake, drop in payers:
            payer = self.players[None] if player is None else players[player]
            for take in (totals.takes[place], payer.takes[place]):
                take.rake += rake
                take.jackpot_drop += drop

    def whole(self) -> Totals:
        """The totals of all the hands."""
        return self.by(lambda _: None).get(None) or self._empty()

    def by(self, key: Callable[[HandGroup], Key]) -> dict[Key, Totals]:
        """The totals of the hands that have each value of `key`."""
        merged: dict[Key, Totals] = defaultdict(self._empty)
        for group, totals in self.groups.items():
            merged[key(group)].add(totals)
        return dict(merged)

    def rake_capped_at(self, place: int, cap: int) -> int:
        """What the schedule at `place` would take from the pots if it had this one cap in place of its own."""
        return sum(min(rake, cap) * hands for rake, hands in self.uncapped[place].items())


def _add_fees(place: int, totals: Totals, players: Sequence[Totals], fees: Sequence[int]) -> None:
    for player, fee in zip(players, fees, strict=False):
        player.takes[place].fees += fee
        totals.takes[place].fees += fee


def _add_unknown(place: int, totals: Totals, players: Sequence[Totals]) -> None:
    for each in (totals, *players):
        each.takes[place].unknown += 1


def add_table_time(hands: Sequence[TimedHand]) -> None:
    """Add to their totals how long the hands of one table lasted, and the time charges that fell due at them."""
    paid_until: dict[int, datetime] = {}
    for hand, pause, duration in _in_order(hands):
        if hand.totals is None:
            continue
        if duration is not None:
            hand.totals.followed += 1
            hand.totals.duration += duration
        for place, schedule in hand.time_charges:
            period, due = timedelta(minutes=schedule.minutes or 0), paid_until.get(place, hand.time)
            if due <= hand.time:
                # No period passes while the table is closed, or while it charges in another way.
                due = due if pause is not None and hand.time - due <= LONGEST_PAUSE else hand.time
                periods = (hand.time - due) // period + 1
                paid_until[place] = due + min(periods * period, datetime.max - due)
                _add_fees(place, hand.totals, hand.players, [periods * (schedule.fee or 0)] * len(hand.players))


def _in_order(hands: Sequence[TimedHand]) -> Iterator[tuple[TimedHand, timedelta | None, timedelta | None]]:
    """Each hand by time, with the time since the one before and until the next. None where the table was closed."""
    ordered = sorted(hands, key=lambda hand: hand.time)
    gaps = (later.time - earlier.time for earlier, later in pairwise(ordered))
    pauses = [None, *(gap if gap <= LONGEST_PAUSE else None for gap in gaps), None]
    return zip(ordered, pauses, pauses[1:], strict=False)


def table_hours(totals: Totals, whole: Totals) -> Fraction | None:
    """How long tables were dealing some of the `whole`'s hands. A table's last hand lasts as long as the average.

    None unless every hand has a table and a time, and at least half were followed by another.
    """
    if totals.timed < totals.hands or not whole.duration or 2 * whole.followed < whole.timed:
        return None
    tick = timedelta(microseconds=1)
    ticks = totals.duration // tick + (totals.hands - totals.followed) * Fraction(
        whole.duration // tick, whole.followed
    )
    return ticks / (timedelta(hours=1) // tick) or None
