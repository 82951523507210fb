"""The state of a tournament. Entrants, tables, seats, levels and rounds are numbered from 0, and places from 1.

In a round, every table plays one hand.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.core.streams import Generator
from housesim.core.structs import Struct
from housesim.games.poker.kernel.simulated_hand import ForcedBets, SimulatedHand
from housesim.games.poker.kernel.state import MAX_STYLES, MAX_VARIANTS, PerPlayer, Rake, Rules

PerStyle = Annotated[list[int], MAX_STYLES]


class AddOnRules(Struct):
    """An add-on, which is sold before round `round_number`. That is zero if there is none."""

    round_number: int
    cost: int
    fee: int
    chips: int
    chance: int
    max_stack: int


class BountyRules(Struct):
    """The bounty that each entry puts on a player's head, and how a knockout pays it."""

    amount: int
    cash_share: int
    high_hand_only: bool
    counts_toward_guarantee: bool


class TournamentStructure(Struct):
    """The rules that are the same in every event of a run. Chances and shares are in parts per million."""

    table_size: int
    starting_chips: int
    variant_count: int
    hands_per_variant: int
    no_rake: Rake
    entry: int
    fee: int
    guarantee: int
    prize_unit: int
    re_entry_rounds: int
    max_re_entries: int
    re_entry_chance: int
    late_entrants: int
    last_late_round: int
    """The round in which the last of the late entrants is first dealt in."""
    staff_fee: int
    """The staff's amount from each entry. `staff_share` is their share of the pool."""
    staff_share: int
    add_on: AddOnRules
    bounty: BountyRules


class Level(Struct):
    """One blind level: the round at which it ends, and its stakes in each variant."""

    ends_before_round: int
    rules: Annotated[list[Rules], MAX_VARIANTS]
    forced_bets: Annotated[list[ForcedBets], MAX_VARIANTS]
    big_blind_antes: Annotated[list[int], MAX_VARIANTS]


class Entrant(Struct):
    """One player in a tournament, across any re-entries."""

    style: int
    is_python: bool
    stack: int
    starting_stack: int
    """The stack at the start of the entrant's latest hand."""
    re_entries: int
    bounty: int
    """The money on the entrant's head."""
    has_just_registered: bool
    """Whether the entrant has registered late since their latest hand. `has_just_added_on` is the like."""
    has_just_added_on: bool
    moves_to_balance: bool
    record_row: int
    """The index of the entrant's latest recorded hand, in which they were player `record_player`."""
    record_player: int


class TournamentTable(Struct):
    """One table of a tournament. `occupied` has a bit for each seat that is taken."""

    occupied: int
    big_blind_seat: int
    entrants: PerPlayer
    """The number of the entrant at each seat."""


class Outcome(Struct):
    """The totals of one finished event: its length, its money, and each style's results."""

    hands: int
    rounds: int
    rounds_to_money: int
    rounds_to_final_table: int
    re_entries: int
    winning_stack: int
    cashier: int
    """What the cashier took in, less what was paid out."""
    fee_box: int
    add_on_fee_box: int
    staff_box: int
    bounty_box: int
    overlay_drawn: int
    late_entries: int
    knockouts: int
    own_bounty: int
    """The bounty on the winner's head at the end. It is part of `bounties_won`, which is not part of `won`."""
    entries: PerStyle
    add_ons: PerStyle
    won: PerStyle
    bounties_won: PerStyle
    cashes: PerStyle
    wins: PerStyle
    finishes: PerStyle
    doubled_places: PerStyle
    """Twice the sum of the places, so that a shared place counts as its middle."""


class HandContext(Struct):
    """Where in a tournament a recorded hand was played, and who went out on it. Lists are by player."""

    event: int
    round_number: int
    level: int
    table: int
    entrants: PerPlayer
    re_entries: PerPlayer
    places: PerPlayer
    """Each player's finishing place, or zero for one who plays on."""
    prizes: PerPlayer
    late_entries: PerPlayer
    """One for a player who registered late just before this hand. `add_ons` is one for who had just bought it."""
    add_ons: PerPlayer
    bounties: PerPlayer
    """The money on each player's head at the start of the hand. `bounties_won` is the cash that it paid them."""
    bounties_won: PerPlayer


class TournamentArrays(NamedTuple):
    """The parts of a tournament's state whose size depends on the config."""

    levels: NDArray[Any]
    shares: NDArray[np.int64]
    """Each paid place's share of the prize pool, in parts per million."""
    prizes: NDArray[np.int64]
    entrants: NDArray[Any]
    tables: NDArray[Any]
    busted: NDArray[np.int64]
    waiting: NDArray[np.int64]
    unregistered: NDArray[np.int64]
    outcomes: NDArray[Any]
    left_at_level: NDArray[np.int64]
    """The players left at the start of each level, by `[event, level]`. `chips_at_level` is their chips."""
    chips_at_level: NDArray[np.int64]
    records: NDArray[Any]
    contexts: NDArray[Any]


class TournamentState(Struct):
    """The event in progress: its clock, its counts of players and tables, and the current hand."""

    structure: TournamentStructure
    simulated: SimulatedHand
    source: Generator
    """Each event starts its own streams from this, so that how long one lasts never shifts the next."""
    draws: Generator
    """The random stream for seat draws, for who comes late, and for decisions to re-enter or add on."""
    outcome: Outcome

    number: int
    hands_played: int
    """The hands played in this event and the earlier ones."""
    is_running: bool
    is_mid_round: bool
    round_number: int
    level: int
    table: int
    open_tables: int
    left: int
    """The entrants who have no place yet. The `unregistered` are among them, so that a place is final when given."""
    unregistered: int
    busted: int
    waiting: int
    prizes_are_set: bool
