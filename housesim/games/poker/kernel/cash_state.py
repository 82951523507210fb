"""The state of a cash table, and what it counts. Seats are numbered from 0."""

from typing import Annotated

from housesim.core.streams import Generator
from housesim.core.structs import Struct
from housesim.games.poker.kernel.simulated_hand import ForcedBets, SimulatedHand
from housesim.games.poker.kernel.state import MAX_VARIANTS, PerPlayer, Rake, Rules

POT_SIZE_BOUNDS = (3, 5, 10, 20, 50, 100, 200)
"""The bounds, in big blinds, of the pot sizes that the rake is reported by. The last size has no upper bound."""
HAND_CLASSES = 16

PerSeat = PerPlayer
PerPotSize = Annotated[list[int], len(POT_SIZE_BOUNDS) + 1]
PerVariant = Annotated[list[int], MAX_VARIANTS]
PerHandClass = Annotated[list[list[int]], MAX_VARIANTS, HAND_CLASSES]


class Jackpot(Struct):
    """The rules of a bad beat jackpot. Shares are parts per million of the fund."""

    qualifiers: PerVariant
    """The weakest strength whose loss is a bad beat; zero where the variant has none."""
    both_cards_play: bool
    loser_share: int
    winner_share: int
    table_share: int
    house_share: int


class CashTableConfig(Struct):
    """A cash table's rules, stakes, rake and buy-ins, none of which change during a run."""

    variant_count: int
    hands_per_variant: int
    rules: Annotated[list[Rules], MAX_VARIANTS]
    forced_bets: Annotated[list[ForcedBets], MAX_VARIANTS]
    big_blind: int
    rake: Rake
    jackpot: Jackpot
    fee: int
    fees_per_cycle: int
    """Each seat pays `fee` this many times in every `hands_per_cycle` hands."""
    hands_per_cycle: int
    seats: int
    buy_ins: PerSeat
    rebuy_below: PerSeat
    max_stack: int
    """A player whose stack grows past this cashes out and buys in again."""
    mean_stay: int
    mean_vacancy: int


class Counts(Struct):
    """The totals that a cash table's ledger and report are made from. They have no effect on play."""

    hands: PerVariant
    second_rounds: PerVariant
    showdowns: PerVariant
    pots: PerVariant
    rake: PerVariant
    side_pot_hands: int
    hands_by_pot: PerPotSize
    pots_by_pot: PerPotSize
    rake_by_pot: PerPotSize
    capped_by_pot: PerPotSize
    shown: PerHandClass
    shown_winners: PerHandClass
    low_showdowns: PerVariant
    jackpot_drop: int
    jackpot_to_house: int
    bad_beats: int

    dealt_in: PerSeat
    played: PerSeat
    raised: PerSeat
    saw_second_round: PerSeat
    showed_down: PerSeat
    bought_in: PerSeat
    rebought: PerSeat
    cashed_out: PerSeat
    fees: PerSeat
    wagered: PerSeat
    uncalled: PerSeat
    won: PerSeat
    deducted: PerSeat
    jackpot_won: PerSeat


class CashTableState(Struct):
    """A cash table in play: its seats, its stacks, the house's boxes and the current hand."""

    config: CashTableConfig
    simulated: SimulatedHand
    seating_rng: Generator

    hands_before: int
    """The hands in the run's earlier chunks. Time charges and a mixed game's rotation carry on from them."""
    hands_played: int
    occupied: int
    """The seats that are taken, one bit each."""
    newcomers: int
    """The seats whose next purchase of chips is a buy-in and not a rebuy."""
    big_blind_seat: int
    next_change: PerSeat
    """The hand before which the seat's player leaves or, if it is empty, the next one sits down."""

    stacks: PerSeat
    rake_box: int
    jackpot_box: int

    counts: Counts
