"""The cash table's kernel, compiled again with the rules of no-limit hold'em as constants.

Only the most played game has such copies, because each takes some seconds to compile when it is first used.
"""

from collections.abc import Callable

from housesim.cards.ranking_rules import RankingSystem
from housesim.core.jit import with_constants
from housesim.games.poker.kernel.cash_play import play_until
from housesim.games.poker.kernel.cash_state import CashTableConfig, CashTableState
from housesim.games.poker.kernel.players import Style
from housesim.games.poker.kernel.simulated_hand import SimulatedHand
from housesim.games.poker.kernel.state import BettingStructure, Hand, Rules

_CONSTANTS: dict[type, dict[str, float]] = {
    CashTableConfig: {"variant_count": 1},
    SimulatedHand: {"variant": 0, "python_seats": 0, "is_recording": False},
    Style: {"is_random": False, "short_stack": 0.0},
    Hand: {"bring_in_due": False},
    Rules: {
        "ranking": RankingSystem.HIGH.value,
        "lowest_rank": 0,
        "plays_exactly_two": False,
        "splits_with_low": False,
        "streets": 4,
        "has_draws": False,
        "is_stud": False,
        "structure": BettingStructure.NO_LIMIT.value,
        "bring_in": 0,
    },
}

# With six seats that are never vacant, every hand has six players.
_SIX_HANDED: dict[type, dict[str, float]] = {CashTableConfig: {"seats": 6, "mean_vacancy": 0}, Hand: {"players": 6}}

_play_no_limit_holdem = with_constants(play_until, _CONSTANTS)
_play_six_handed = with_constants(
    play_until, {kind: _CONSTANTS[kind] | _SIX_HANDED.get(kind, {}) for kind in _CONSTANTS}
)


def kernel_for(table: CashTableState) -> Callable[..., int]:
    """`play_until`, or the fastest of its copies whose every constant is true of the table."""
    simulated = table.simulated
    records = [(CashTableConfig, table.config), (SimulatedHand, simulated), (Hand, simulated.hand)]
    records.append((Rules, simulated.hand.rules))
    styles = [(Style, style) for style in simulated.styles[: table.config.seats]]
    fits = all(
        getattr(record, field) == value
        for kind, record in (*records, *styles)
        for field, value in _CONSTANTS[kind].items()
    )
    if not fits:
        return play_until
    is_six_handed = all(getattr(table.config, field) == value for field, value in _SIX_HANDED[CashTableConfig].items())
    return _play_six_handed if is_six_handed else _play_no_limit_holdem
