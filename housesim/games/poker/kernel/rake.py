"""The rake and the jackpot drop of one hand."""

from housesim.core.jit import inline_jit, lean_jit
from housesim.core.numbers import RATE_PARTS
from housesim.games.poker.kernel.state import Hand, Rake, Rounding

NO_CAP = 1 << 62


@lean_jit
def share_of(amount: int, part: int, whole: int) -> int:
    """`amount * part // whole` for a part no greater than the whole, where the product may not fit 64 bits."""
    if (amount | part) >> 31 == 0:
        return amount * part // whole
    quotient = remainder = 0
    for place in range(62, -1, -1):
        remainder = 2 * remainder + (amount >> place & 1) * part
        quotient = 2 * quotient + remainder // whole
        remainder %= whole
    return quotient


@inline_jit
def _percentage(pot: int, rake: Rake) -> int:
    if rake.rounding == Rounding.DOWN:
        return share_of(pot, rake.rate, RATE_PARTS) // rake.unit * rake.unit
    doubled = share_of(2 * pot, rake.rate, RATE_PARTS)
    units = (doubled + rake.unit) // (2 * rake.unit)
    is_whole = 2 * pot % RATE_PARTS * rake.rate % RATE_PARTS == 0
    is_half = is_whole and doubled % (2 * rake.unit) == rake.unit
    return (units - (units & 1 if is_half and rake.rounding == Rounding.HALF_EVEN else 0)) * rake.unit


@inline_jit
def rake_on(pot: int, players: int, rake: Rake) -> int:
    due = _percentage(pot, rake) if rake.rate else 0
    for step in range(rake.step_count):
        if pot >= rake.step_pots[step]:
            due += rake.step_takes[step]
    return min(due, rake.caps[players], pot)


@inline_jit
def deduct(hand: Hand, rake: Rake) -> None:
    """Work out the hand's rake and drop, and which pots they come from."""
    hand.rake = hand.jackpot_drop = 0
    if hand.street > 0 or not rake.no_flop_no_drop:
        hand.rake = rake_on(hand.final_pot, hand.players, rake)
        if hand.final_pot >= rake.jackpot_least_pot:
            hand.jackpot_drop = min(rake.jackpot_drop, hand.final_pot - hand.rake)
    hand.rake_is_capped = hand.rake > 0 and hand.rake == rake.caps[hand.players]
    spread(hand, hand.rake + hand.jackpot_drop, rake.from_each_pot)


@inline_jit
def spread(hand: Hand, total: int, from_each_pot: bool) -> None:
    left = total
    for pot in range(hand.pot_count):
        share = share_of(total, hand.pot_amounts[pot], hand.final_pot) if from_each_pot and total else 0
        hand.pot_deductions[pot] = share - share % hand.rules.chip if share else 0
        left -= hand.pot_deductions[pot]
    # What proportions leave over, or all of it, comes from the main pot first.
    for pot in range(hand.pot_count):
        more = min(left, hand.pot_amounts[pot] - hand.pot_deductions[pot])
        hand.pot_deductions[pot] += more
        left -= more
