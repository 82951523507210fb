"""The state of one hand, and the rules that it is played by.

Players are numbered from the button's left, so the last is on the button. A set of players is a bit for each.
"""

from enum import IntEnum
from typing import Annotated

from housesim.cards.ranking_rules import RankingRules
from housesim.core.structs import Struct

MAX_PLAYERS = 10
MAX_STREETS = 5
MAX_CARDS_HELD = 7
BOARD_SIZE = 5
MAX_RAKE_STEPS = 20
MAX_VARIANTS = 12
MAX_STYLES = 20
UNKNOWN_CARD = -1

PerPlayer = Annotated[list[int], MAX_PLAYERS]
PerStreet = Annotated[list[int], MAX_STREETS]
PerPot = PerPlayer


class BettingStructure(IntEnum):
    """The betting limits, as the kernel numbers them."""

    LIMIT = 0
    POT_LIMIT = 1
    NO_LIMIT = 2


class Rounding(IntEnum):
    """How a percentage rake is rounded, as the kernel numbers the ways."""

    DOWN = 0
    HALF_UP = 1
    HALF_EVEN = 2


class Phase(IntEnum):
    """What a hand is waiting for."""

    DEALING = 0
    BETTING = 1
    DRAWING = 2
    READY_TO_SETTLE = 3
    SETTLED = 4


class Move(IntEnum):
    """The things that a player or the dealer can do in a hand."""

    FOLD = 0
    CALL = 1
    """A call or a check."""
    RAISE = 2
    """A raise, a bet or a completion. Its amount is always the player's total for the round."""
    BRING_IN = 3
    DISCARD = 4
    DEAL = 5
    DEAL_BOARD = 6
    SHOW = 7


class Fault(IntEnum):
    """Why a move is illegal. An illegal move changes nothing."""

    NONE = 0
    WRONG_PHASE = 1
    OUT_OF_TURN = 2
    NOT_IN_HAND = 3
    NO_CARD_DUE = 4
    CARD_NOT_IN_DECK = 5
    CARD_ALREADY_DEALT = 6
    CARD_NOT_HELD = 7
    MUST_BRING_IN = 8
    NO_BRING_IN_DUE = 9
    CANNOT_COVER_CALL = 10
    NOBODY_CAN_CALL = 11
    BETTING_CAPPED = 12
    BETTING_NOT_REOPENED = 13
    MORE_THAN_STACK = 14
    TOO_SMALL = 15
    TOO_LARGE = 16
    NOT_THE_FIXED_SIZE = 17
    CARDS_UNKNOWN = 18
    NOT_A_BET = 19
    WRONG_CALL = 20


class Rules(RankingRules):
    """The rules that one hand is played by: a variant, with its betting structure and bet sizes."""

    streets: int
    down_cards: PerStreet
    up_cards: PerStreet
    board_cards: PerStreet
    is_draw: PerStreet
    has_draws: bool
    is_stud: bool
    open_pair_doubles: bool
    structure: int
    bet_size: PerStreet
    """The fixed bet under limit betting, and otherwise the minimum bet."""
    most_bets: int
    """The number of bets that caps a round of limit betting."""
    bring_in: int
    chip: int
    """The smallest chip. Pots are split in whole chips."""


class Rake(Struct):
    """A rake schedule and jackpot drop: all that the house takes out of a pot."""

    rate: int
    """The percentage, in parts per million. The rake is rounded to a multiple of `unit`."""
    unit: int
    rounding: int
    caps: Annotated[list[int], MAX_PLAYERS + 1]
    """The maximum rake, by the number of players dealt in."""
    step_count: int
    step_pots: Annotated[list[int], MAX_RAKE_STEPS]
    step_takes: Annotated[list[int], MAX_RAKE_STEPS]
    no_flop_no_drop: bool
    from_each_pot: bool
    jackpot_drop: int
    jackpot_min_pot: int


class Hand(Struct):
    """The whole state of one poker hand, from the forced bets to the awards."""

    # The caller sets the fields down to `antes_are_dead` before `begin_hand`.
    rules: Rules
    players: int
    stack: PerPlayer
    antes: PerPlayer
    blinds: PerPlayer
    last_blind: int
    """The first round starts to this player's left."""
    antes_are_dead: bool
    """Dead antes all go to the main pot. Otherwise a player short of the ante wins only what they matched."""

    phase: int
    street: int
    actor: int
    live: int
    """The players who have not folded."""
    all_in: int
    to_act: int
    """The players who must still act in this round. It is the turn of `actor`."""

    cards: Annotated[list[list[int]], MAX_PLAYERS, MAX_CARDS_HELD]
    card_count: PerPlayer
    held: PerPlayer
    """Each player's known cards, as a set; `showing` has those that are face up."""
    showing: PerPlayer
    showing_strength: PerPlayer
    """In stud, as a high hand, as of the start of the round."""
    board: Annotated[list[int], BOARD_SIZE]
    board_count: int
    board_set: int
    board_pairing: int
    board_danger: int
    suits_of_two: int
    suits_of_three: int
    """Every card of the suits that the board has three of. These four fields serve only simulated players."""
    cards_due: PerPlayer
    board_due: int
    awaiting_cards: int
    cards_dealt: int
    seen: int
    """The set of all cards known to have been dealt."""
    discards: PerPlayer
    """Each player's discards in the latest draw, as a set; `drew` is their number."""
    drew: PerPlayer

    pot: int
    """The chips in the middle, this round's bets included."""
    put_in: PerPlayer
    """Each player's chips in the pot over the whole hand, apart from `dead` chips. `bet` is this round's part."""
    dead: PerPlayer
    bet: PerPlayer
    price: int
    """The bet to be matched in this round."""
    full_bet: int
    """The bet to be matched as of the last full bet or raise."""
    raise_size: int
    bets_made: int
    price_when_acted: PerPlayer
    bring_in_due: bool
    bring_in_is_forced: bool
    """False where the player who owed it is all in for the ante: the others then bring in or fold."""
    big_bet_allowed: bool
    opener_unknown: bool
    """Whether unknown up cards hide who opens a stud round, so that any player may."""
    last_raiser: int
    raise_count: int
    """Bets and raises in the whole hand; `raises_by` has each player's."""
    raises_by: PerPlayer

    mucked: PerPlayer
    """Zero, or the player's turn among those who mucked."""
    strength: PerPlayer
    low_strength: PerPlayer
    uncalled: PerPlayer
    pot_count: int
    pot_amounts: PerPot
    pot_eligible: PerPot
    pot_deductions: PerPot
    high_winners: PerPot
    low_winners: PerPot
    awards: Annotated[list[list[int]], MAX_PLAYERS, MAX_PLAYERS]
    """`[pot][player]`, after the rake and the jackpot drop."""
    deducted: PerPlayer
    """The rake and drop that came out of each player's winnings."""
    final_pot: int
    rake: int
    rake_is_capped: bool
    jackpot_drop: int
