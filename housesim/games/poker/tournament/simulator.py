"""Simulates poker tournaments for the engine. Each chunk of a run is a few whole events."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.core.errors import InputError
from housesim.core.numbers import RATE_PARTS
from housesim.core.streams import Purpose, open_generator
from housesim.core.structs import new, new_array
from housesim.core.turn import Turn
from housesim.core.words import counted
from housesim.engine.chunks import Tally, event_of_hand
from housesim.game_interface import Players
from housesim.games.poker.kernel.simulated_hand import HandRecord, SimulatedHand
from housesim.games.poker.kernel.tournament_play import fill_prizes, play_rounds
from housesim.games.poker.kernel.tournament_state import (
    AddOnRules,
    BountyRules,
    Entrant,
    HandContext,
    Level,
    Outcome,
    TournamentArrays,
    TournamentState,
    TournamentStructure,
    TournamentTable,
)
from housesim.games.poker.kernel_inputs import equity_tables_of, forced_bets_of, rake_of, rules_of, style_of
from housesim.games.poker.kernel_runner import (
    HANDS_AT_ONCE,
    RECORDED_AT_ONCE,
    KernelRunner,
    RecordedHand,
    per_hand,
)
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.entrants import groups_in_field
from housesim.games.poker.tournament.schedule import Schedule
from housesim.games.poker.tournament.settings import AddOn, Bounty, TournamentSettings

# Changing the size of a chunk would change the cards that a seed deals.
_ENTRANTS_IN_A_CHUNK = 2_000

_NEVER = 1 << 62

_HISTOGRAMS = ("rounds", "rounds_to_money", "rounds_to_final_table")
_TOTALS = (
    *("hands", "winning_stack", "re_entries", "late_entries", "knockouts", "own_bounty"),
    *("cashier", "fee_box", "add_on_fee_box", "staff_box", "bounty_box"),
)
_BY_STYLE = ("entries", "add_ons", "won", "bounties_won", "cashes", "wins", "finishes", "doubled_places")


@dataclass(frozen=True)
class TournamentHand:
    """A recorded hand, with where in the tournament it was played and who went out on it.

    Its event, round, level, table and entrants are numbered from 0. Lists are by player, from the button's left.
    """

    hand: RecordedHand
    event: int
    round_number: int
    level: int
    table: int
    entrants: Sequence[int]
    re_entries: Sequence[int]
    places: Sequence[int]
    prizes: Sequence[int]
    late_entries: Sequence[int]
    add_ons: Sequence[int]
    bounties: Sequence[int]
    bounties_won: Sequence[int]


Recorder = Callable[[Sequence[TournamentHand]], None]
"""A function that is given each batch of hands played, such as to write them to a log."""


class TournamentSimulator:
    """The engine's Simulator for a tournament. It holds the schedule and kernel records that all chunks share."""

    counts_events = True

    def __init__(self, settings: Settings, players: Players, recorder: Recorder | None = None) -> None:
        assert settings.tournament is not None
        self.settings, self.event, self.players, self.recorder = settings, settings.tournament, players, recorder
        self.chunk_size = max(1, _ENTRANTS_IN_A_CHUNK // self.event.field_size)
        self.step_size = max(1, self.chunk_size // 10) if recorder else self.chunk_size
        self.schedule, self.ladder = Schedule(self.event), PrizeLadder(self.event)
        self.structure, self.levels = (
            structure_of(settings, self.event, self.schedule),
            levels_of(settings, self.schedule),
        )
        self.first_table = settings.at_level(self.event.levels[0])
        self.equity_tables = equity_tables_of(self.first_table)
        self.groups, members = groups_in_field(settings, self.event.field_size, players)
        self.styles = [style_of(group.style, settings) for group in self.groups]
        self.entrants = new_array(Entrant, len(members))
        self.entrants["style"] = members
        self.entrants["is_python"][[number - 1 for number in players]] = True
        self.next_hand = 1
        """The number in the run of the next hand to be recorded. Chunks that record are played in order."""

    def open_chunk(self, seed: int, chunk: int) -> "TournamentChunkRunner":
        return TournamentChunkRunner(self, seed, chunk)


class TournamentChunkRunner:
    """The engine's ChunkRunner for a tournament: it plays one chunk's events in order."""

    def __init__(self, simulator: TournamentSimulator, seed: int, chunk: int) -> None:
        self._simulator, self._next_event = simulator, chunk * simulator.chunk_size
        source = open_generator(seed, chunk, Purpose.CARDS)
        self._event = new(
            TournamentState,
            structure=simulator.structure,
            simulated=new(SimulatedHand, styles=simulator.styles),
            source=source,
        )
        self._runner = KernelRunner(self._event.simulated, simulator.first_table, self._player_at)
        self._arrays = self._new_arrays(0)

    def play(self, events: int) -> Tally:
        simulator = self._simulator
        for hands in self.play_in_batches(
            events, first_recorded=1 if simulator.recorder else None, first_number=simulator.next_hand
        ):
            if simulator.recorder:
                simulator.recorder(hands)
                simulator.next_hand += len(hands)
        return tally_of(self._arrays, simulator)

    def skip(self, events: int) -> None:
        for _ in self.play_in_batches(events, first_recorded=None):
            pass

    @property
    def hands_in_each(self) -> list[int]:
        """The number of hands in each of the events last played or skipped."""
        return list(self._arrays.outcomes["hands"].tolist())

    def play_in_batches(
        self, events: int, first_recorded: int | None, first_number: int = 1
    ) -> Iterator[list[TournamentHand]]:
        """Play some events a batch of rounds at a time, and yield the recorded hands of each batch.

        Recording starts with the batch that may hold hand `first_recorded`. With None, every batch is empty.
        """
        event, at_once = self._event, RECORDED_AT_ONCE if first_recorded else HANDS_AT_ONCE
        event.number, event.hands_played, self._arrays = 0, 0, self._new_arrays(events)
        longest = at_once + len(self._arrays.tables)
        while event.number < events:
            played = int(event.hands_played)
            size = longest if first_recorded and played + longest >= first_recorded else 0
            self._arrays = self._arrays._replace(
                records=new_array(HandRecord, size), contexts=new_array(HandContext, size)
            )
            self._runner.run(
                partial(play_rounds, event, self._arrays, played + at_once, self._simulator.equity_tables), size > 0
            )
            yield list(self._recorded(first_number + played))
        self._next_event += events

    def _new_arrays(self, events: int) -> TournamentArrays:
        simulator, size = self._simulator, len(self._simulator.entrants)
        return TournamentArrays(
            levels=simulator.levels,
            shares=simulator.ladder.shares,
            prizes=np.zeros_like(simulator.ladder.shares),
            entrants=simulator.entrants.copy(),
            tables=new_array(TournamentTable, -(-size // simulator.structure.table_size)),
            busted=np.zeros(size, np.int64),
            waiting=np.zeros(size, np.int64),
            unregistered=np.zeros(size, np.int64),
            outcomes=new_array(Outcome, events),
            left_at_level=np.zeros((events, len(simulator.levels)), np.int64),
            chips_at_level=np.zeros((events, len(simulator.levels)), np.int64),
            records=new_array(HandRecord, 0),
            contexts=new_array(HandContext, 0),
        )

    def _player_at(self, seat: int) -> tuple[Callable[[Turn], object], str]:
        event = self._event
        entrant = int(self._arrays.tables[event.table].entrants[seat]) + 1
        where = f"entrant {entrant}, hand {self._next_event + event.number + 1}:{event.outcome.hands + 1}"
        return self._simulator.players[entrant], where

    def _recorded(self, first_number: int) -> Iterator[TournamentHand]:
        hands = list(self._runner.recorded_hands(self._arrays.records, first_number))
        contexts, players = self._arrays.contexts[: len(hands)], self._arrays.records["players"][: len(hands)]
        columns = [per_hand(contexts[field.name], players) for field in fields(TournamentHand)[1:]]
        for hand, event, *values in zip(hands, *columns, strict=True):
            yield TournamentHand(hand, self._next_event + event, *values)


class ReplayedTournamentHand(NamedTuple):
    """One hand of a run of tournaments, with the number of its event from 1."""

    tournament: TournamentSimulator
    event: int
    played: TournamentHand


def deal_again(simulator: TournamentSimulator, event: int | None, hand: int) -> ReplayedTournamentHand:
    """Play an event again as far as one hand. Without an `event`, `hand` counts through the whole run."""
    seed = simulator.settings.simulation.seed
    if not event:
        event, hand = event_of_hand(simulator, seed, simulator.settings.run_length, hand, "hand")
    chunk, earlier = divmod(event - 1, simulator.chunk_size)
    events = simulator.open_chunk(seed, chunk)
    events.skip(earlier)
    for hands in events.play_in_batches(1, first_recorded=hand):
        if found := [each for each in hands if each.hand.number == hand]:
            return ReplayedTournamentHand(simulator, event, found[0])
    raise InputError(f"hand: event {event:,} had only {counted(events.hands_in_each[0], 'hand')}; name one of them")


def structure_of(settings: Settings, event: TournamentSettings, schedule: Schedule) -> TournamentStructure:
    """The kernel's record of a tournament's table size, its money, and its rules for entering and adding on."""
    re_entry, late, payment = event.re_entry, event.late_registration, event.entry_payment
    add_on, bounty = event.add_on or AddOn(), event.bounty or Bounty()
    return new(
        TournamentStructure,
        table_size=event.table_size,
        starting_chips=event.starting_chips,
        variant_count=len(settings.variant),
        hands_per_variant=settings.rules.hands_per_variant,
        no_rake=rake_of(Settings()),
        entry=event.entry,
        fee=payment.fee,
        guarantee=event.guarantee or 0,
        prize_unit=event.round_prizes_to,
        re_entry_rounds=schedule.rounds_through(re_entry.until_level) if re_entry else 0,
        max_re_entries=re_entry.most if re_entry else 0,
        re_entry_chance=int(re_entry.chance * RATE_PARTS) if re_entry else 0,
        late_entrants=event.late_entrants,
        last_late_round=schedule.rounds_through(late.until_level) - 1 if late else 0,
        staff_fee=payment.staff_fee,
        staff_share=int(event.staff_share * RATE_PARTS),
        add_on=new(
            AddOnRules,
            round_number=schedule.rounds_through(add_on.after_level),
            cost=add_on.cost or 0,
            fee=add_on.fee_each,
            chips=event.add_on_chips,
            chance=int(add_on.chance * RATE_PARTS),
            max_stack=add_on.max_stack or _NEVER,
        ),
        bounty=new(
            BountyRules,
            amount=payment.bounty,
            cash_share=int(bounty.cash_share * RATE_PARTS),
            high_hand_only=bounty.high_hand_only,
            counts_toward_guarantee=bounty.counts_toward_guarantee,
        ),
    )


def levels_of(settings: Settings, schedule: Schedule) -> NDArray[Any]:
    """The kernel's Level record for each level of a schedule."""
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


class PrizeLadder:
    """Works out a tournament's prizes for any prize pool."""

    def __init__(self, event: TournamentSettings) -> None:
        self._event = event
        self.shares = np.array([int(share * RATE_PARTS) for share in event.shares], np.int64)

    def prizes(self, pool: int) -> NDArray[Any]:
        """The prize for each paid place, as Python integers."""
        prizes = np.zeros_like(self.shares)
        fill_prizes(pool, self.shares, self._event.round_prizes_to, prizes)
        return prizes.astype(object)


def cost_unit(event: TournamentSettings) -> int:
    """The unit in which a tally counts what players paid. Without add-ons it is one entry."""
    return math.gcd(event.entry or 0, sum(event.add_on_payment)) or 1


def tally_of(arrays: TournamentArrays, simulator: TournamentSimulator) -> Tally:
    """The engine's tally of the events just played, summed in Python integers where 64 bits could wrap."""
    outcomes, event, styles = arrays.outcomes, simulator.event, len(simulator.groups)
    # All that a chunk's players can pay fits 64 bits. A guarantee may not, and nor may a square.
    by_style = {name: outcomes[name][:, :styles] for name in _BY_STYLE}
    by_style["won"] = by_style["won"].astype(object)
    entries, add_ons = (by_style[name].sum(axis=1) for name in ("entries", "add_ons"))
    chips = entries * (event.starting_chips or 0) + add_ons * event.add_on_chips
    unit, winnings = cost_unit(event), by_style["won"] + by_style["bounties_won"]
    cost = by_style["entries"] * ((event.entry or 0) // unit) + by_style["add_ons"] * (
        sum(event.add_on_payment) // unit
    )
    # Past the longest event there is nothing to add.
    levels = int(arrays.left_at_level.any(axis=0).sum())
    left = arrays.left_at_level[:, :levels]
    stacks = (arrays.chips_at_level[:, :levels] // np.maximum(1, left)).astype(object)
    by_event = {
        **{name: outcomes[name][:, None] for name in _TOTALS},
        "overlay_drawn": outcomes["overlay_drawn"][:, None].astype(object),
        "whole_stacks": (outcomes["winning_stack"] == chips)[:, None],
        **by_style,
        "cost": cost,
        "cost_squared": cost.astype(object) ** 2,
        "winnings": winnings,
        "winnings_squared": winnings * winnings,
        "winnings_by_cost": winnings * cost,
        "running": left > 0,
        "left": left,
        "left_squared": left * left,
        "stack": stacks,
        "stack_squared": stacks * stacks,
    }
    totals = {name: rows.sum(axis=0) for name, rows in by_event.items()}
    due = _money_due(simulator, Counter(zip(entries.tolist(), add_ons.tolist(), strict=True)))
    return totals | due | {name: np.bincount(outcomes[name]) for name in _HISTOGRAMS}


def _money_due(simulator: TournamentSimulator, events: Counter[tuple[int, int]]) -> Tally:
    """What the config makes of some events, counted by their entries and add-ons. The cashier has no part in it."""
    sums: Counter[str] = Counter()
    prizes = np.zeros(len(simulator.ladder.shares), object)
    for (entries, add_ons), times in events.items():
        money = simulator.event.money(entries, add_ons)
        prizes += simulator.ladder.prizes(money.prize_pool) * times
        sums["events_with_overlay"] += times * (money.overlay > 0)
        for name, units in money._asdict().items():
            sums[name] += times * units
            sums[f"{name}_squared"] += times * units * units
    return {"prizes": prizes, **{name: np.array([total], object) for name, total in sums.items()}}
