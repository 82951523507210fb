"""The result of `icm`: what each tournament stack is worth under the Independent Chip Model."""

from collections.abc import Sequence
from fractions import Fraction

from housesim.core.money import Currency
from housesim.core.words import counted
from housesim.document.model import CommandResult, Document, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.poker.tournament.icm import MAX_EXACT_PLAYERS, exact_valuation, in_whole_units, sampled_valuation

_COLUMNS = (
    Column("player", "Player", Kind.COUNT),
    Column("stack", "Stack", Kind.COUNT),
    Column("chip_share", "Share of chips", Kind.RATE),
    Column("equity", "Equity", Kind.MONEY),
    Column("share", "Share of prizes", Kind.RATE),
    Column("standard_error", "Standard error", Kind.MEAN),
)
_MODEL = (
    "The model takes the players to be equally skilled, and ignores the blinds and the button. "
    "It divides the prizes only, and leaves out any bounties."
)


def icm_view(
    stacks: Sequence[int], prizes: Sequence[int], currency: Currency, samples: int, seed: int
) -> CommandResult:
    """Value the stacks and show each player's equity: exactly for a small field, and by sampling for a large one."""
    is_exact, chips, pool = len(stacks) <= MAX_EXACT_PLAYERS, sum(stacks), sum(prizes)
    valuation = exact_valuation(stacks, prizes) if is_exact else sampled_valuation(stacks, prizes, samples, seed)
    errors = [currency.approximate(error) for error in valuation.standard_errors or [0] * len(stacks)]
    players = zip(stacks, in_whole_units(valuation.equities, stacks, pool), valuation.equities, errors, strict=True)
    rows: list[tuple[Cell, ...]] = [
        (player, stack, Fraction(stack, chips), currency.decimal(paid), equity / pool, error)
        for player, (stack, paid, equity, error) in enumerate(players, 1)
    ]
    total: tuple[Cell, ...] = ("Total", chips, 1, currency.decimal(pool), 1, None)
    method = "Exact" if is_exact else f"From {samples:,} sampled finishes, seed {seed}"
    shown = len(_COLUMNS) - is_exact
    note = f"{method}, and rounded so that the equities add up to the prizes. {_MODEL}"
    table = Table("players", "", _COLUMNS[:shown], [row[:shown] for row in rows], total[:shown], note)
    subtitle = f"{counted(len(stacks), 'player')} · {counted(len(prizes), 'prize')} · amounts in {currency.code}"
    data = {
        "currency": currency.code,
        "exact": is_exact,
        "samples": None if is_exact else samples,
        "seed": None if is_exact else seed,
        "prizes": list(map(currency.decimal, prizes)),
        "total": currency.decimal(pool),
        "players": Table("players", "", _COLUMNS, rows).records(),
    }
    return CommandResult(data, Document("Deal", "Independent Chip Model", subtitle, [Section("", [table])]))
