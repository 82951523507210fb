"""Settles a finished hand: the uncalled bet, the pots, the rake and jackpot drop, the winners and the odd chips."""

from housesim.cards.compiled_rankings import NO_LOW, aces_low, low_strength_of, strength_of, top_card
from housesim.cards.ranking_rules import RankingSystem
from housesim.core.bits import count, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.numbers import RATE_PARTS
from housesim.games.poker.kernel.state import MAX_PLAYERS, Fault, Hand, PerPlayer, Phase, Rake, Rounding
from housesim.games.poker.kernel.streets import all_players

_MUCKED = -2 * MAX_PLAYERS

NO_CAP = 1 << 62


@inline_jit
def settle(hand: Hand, rake: Rake) -> Fault:
    """Settle a finished hand and pay its winners. The rake and jackpot drop stay in `hand.pot` for the caller."""
    if hand.phase != Phase.READY_TO_SETTLE:
        return Fault.WRONG_PHASE
    if count(hand.live) > 1 and not read_hands(hand):
        return Fault.CARDS_UNKNOWN
    return_uncalled_bet(hand)
    form_pots(hand)
    deduct(hand, rake)
    for pot in range(hand.pot_count - 1, -1, -1):
        award(hand, pot, hand.pot_amounts[pot] - hand.pot_deductions[pot], hand.pot_deductions[pot])
    hand.phase = Phase.SETTLED
    return Fault.NONE


@inline_jit
def read_hands(hand: Hand) -> bool:
    """Work out the strength of each live hand. It returns False if unknown cards hide the winner."""
    claims, is_any_unknown = 0, False
    players = hand.live
    while players:
        player = lowest(players)
        players &= players - 1
        held, board = hand.held[player], hand.board_set
        # Where all who are in a pot have mucked, it goes to the last of them to do so.
        hand.strength[player], hand.low_strength[player] = _MUCKED + hand.mucked[player], NO_LOW
        if not hand.mucked[player]:
            claims += 1
            if count(held | board) < hand.card_count[player] + hand.board_count:
                hand.strength[player], is_any_unknown = 0, True
            else:
                hand.strength[player] = strength_of(held, board, hand.rules)
                hand.low_strength[player] = low_strength_of(held, board, hand.rules)
    return claims <= 1 or not is_any_unknown


@inline_jit
def return_uncalled_bet(hand: Hand) -> None:
    """Give back the part of the largest bet that nobody matched."""
    top = largest = second = 0
    for player in all_players(hand):
        chips = hand.put_in[player]
        top, second = player if chips > largest else top, max(second, min(chips, largest))
        largest = max(largest, chips)
    for player in range(MAX_PLAYERS):
        hand.uncalled[player] = hand.deducted[player] = 0
    hand.uncalled[top] = largest - second
    hand.stack[top] += largest - second
    hand.pot -= largest - second


@inline_jit
def form_pots(hand: Hand) -> None:
    """Divide the chips into the main pot and side pots. A pot ends only where a live player is all in.

    Call it after the uncalled bet has gone back, and before anything is paid.
    """
    if hand.pot and not hand.live & hand.all_in:
        hand.pot_count, hand.final_pot, hand.pot_amounts[0], hand.pot_eligible[0] = 1, hand.pot, hand.pot, hand.live
        return
    hand.pot_count = hand.final_pot = floor = 0
    eligible = hand.live
    while eligible:
        level, stopping = _next_all_in(hand, eligible)
        if stopping == eligible or stopping == 0:
            level, stopping = 1 << 62, eligible
        amount = 0
        for player in all_players(hand):
            amount += max(0, min(hand.put_in[player] - hand.uncalled[player], level) - floor)
            amount += hand.dead[player] if eligible == hand.live else 0
        if amount:
            hand.pot_amounts[hand.pot_count], hand.pot_eligible[hand.pot_count] = amount, eligible
            hand.pot_count += 1
            hand.final_pot += amount
        floor = level
        eligible ^= stopping


@inline_jit
def _next_all_in(hand: Hand, eligible: int) -> tuple[int, int]:
    """The smallest amount that any of the `eligible` players is all in for, and the players who are."""
    level, stopping, candidates = 1 << 62, 0, eligible & hand.all_in
    while candidates:
        player = lowest(candidates)
        candidates &= candidates - 1
        if hand.put_in[player] < level:
            level, stopping = hand.put_in[player], 0
        stopping |= (hand.put_in[player] == level) << player
    return level, stopping


@inline_jit
def strongest(strengths: PerPlayer, among: int) -> int:
    """The set of players who have the greatest strength, out of the set `among`."""
    best, winners = _MUCKED, 0
    while among:
        player = lowest(among)
        among &= among - 1
        winners *= strengths[player] <= best
        best = max(best, strengths[player])
        winners |= (strengths[player] == best) << player
    return winners


@inline_jit
def award(hand: Hand, pot: int, amount: int, deduction: int) -> None:
    """Pay `amount` of one pot to its high and low winners. `deduction` is the rake and drop already taken from it."""
    eligible = hand.pot_eligible[pot]
    highs, lows = eligible, 0
    if count(eligible) > 1:
        highs = strongest(hand.strength, eligible)
        if hand.rules.splits_with_low:
            lows = strongest(hand.low_strength, eligible)
            lows *= hand.low_strength[lowest(lows)] != NO_LOW
    hand.high_winners[pot], hand.low_winners[pot] = highs, lows
    for player in range(MAX_PLAYERS):
        hand.awards[pot][player] = 0
    low_half = low_deduction = 0
    if lows:
        # Rounding the low half down gives the high the odd chip.
        low_half, low_deduction = amount // (2 * hand.rules.chip) * hand.rules.chip, deduction // 2
        _pay(hand, pot, lows, low_half, low_deduction, True)
    _pay(hand, pot, highs, amount - low_half, deduction - low_deduction, False)


@inline_jit
def _pay(hand: Hand, pot: int, winners: int, amount: int, deduction: int, is_low_half: bool) -> None:
    """Split an amount among winners. Each in turn takes an equal share of what is left, rounded up to a chip."""
    chip = hand.rules.chip
    while winners:
        player, share, borne = lowest(winners), amount, deduction
        if count(winners) > 1:
            player = _first_for_odd_chip(hand, winners, is_low_half)
            share = min(amount, -(-amount // (count(winners) * chip)) * chip)
            borne = deduction // count(winners)
        hand.awards[pot][player] += share
        hand.deducted[player] += borne
        hand.stack[player] += share
        hand.pot -= share
        amount, deduction, winners = amount - share, deduction - borne, winners ^ (1 << player)


@lean_jit
def _first_for_odd_chip(hand: Hand, winners: int, is_low_half: bool) -> int:
    """The winner of an odd chip: the first from the button or, in stud, who plays the highest card by suit."""
    first, best_card = lowest(winners), -1
    while winners and hand.rules.is_stud:
        player = lowest(winners)
        winners &= winners - 1
        cards = five = hand.held[player] | hand.board_set
        while five:
            if count(five) == 5 and _plays(hand, player, five, is_low_half):
                card = top_card(
                    aces_low(five) if is_low_half or hand.rules.ranking == RankingSystem.ACE_TO_FIVE else five
                )
                if card > best_card:
                    first, best_card = player, card
            five = (five - 1) & cards
    return first


@inline_jit
def _plays(hand: Hand, player: int, five: int, is_low_half: bool) -> bool:
    if is_low_half:
        return low_strength_of(five, 0, hand.rules) == hand.low_strength[player]
    return strength_of(five, 0, hand.rules) == hand.strength[player]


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
    """The rake due on a pot under a schedule, when `players` were dealt in."""
    due = _percentage(pot, rake) if rake.rate else 0
    for step in range(rake.step_count):
        if pot >= rake.step_pots[step]:
            due += rake.step_takes[step]
    return min(due, rake.caps[players], pot)


@inline_jit
def deduct(hand: Hand, rake: Rake) -> None:
    """Work out a hand's rake and jackpot drop, and how much of them comes from each pot."""
    hand.rake = hand.jackpot_drop = 0
    if hand.street > 0 or not rake.no_flop_no_drop:
        hand.rake = rake_on(hand.final_pot, hand.players, rake)
        if hand.final_pot >= rake.jackpot_min_pot:
            hand.jackpot_drop = min(rake.jackpot_drop, hand.final_pot - hand.rake)
    hand.rake_is_capped = hand.rake > 0 and hand.rake == rake.caps[hand.players]
    allocate_deductions(hand, hand.rake + hand.jackpot_drop, rake.from_each_pot)


@inline_jit
def allocate_deductions(hand: Hand, total: int, from_each_pot: bool) -> None:
    """Divide a hand's rake and drop among its pots: in proportion to their sizes, or from the main pot first."""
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
