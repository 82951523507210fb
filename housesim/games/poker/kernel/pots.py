"""Settles a finished hand: the uncalled bet, the pots, the rake, the winners and the odd chips."""

from housesim.core.bits import count, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.poker.kernel.best_hands import low_strength_of, strength_of
from housesim.games.poker.kernel.rake import deduct
from housesim.games.poker.kernel.rankings import NO_LOW, aces_low, top_card
from housesim.games.poker.kernel.state import MOST_PLAYERS, Fault, Hand, PerPlayer, Phase, Rake, Ranking
from housesim.games.poker.kernel.streets import everybody

_MUCKED = -2 * MOST_PLAYERS


@lean_jit
def settle(hand: Hand, rake: Rake) -> Fault:
    """Pay the winners. The rake and the jackpot drop stay in `hand.pot`, for the caller to take."""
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
    """Work out each live hand's strength. False if the winner cannot be told."""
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
    top, second = 0, 0
    for player in everybody(hand):
        hand.uncalled[player] = hand.deducted[player] = 0
        if hand.put_in[player] > hand.put_in[top]:
            top, second = player, hand.put_in[top]
        elif player != top:
            second = max(second, hand.put_in[player])
    hand.uncalled[top] = hand.put_in[top] - second
    hand.stack[top] += hand.uncalled[top]
    hand.pot -= hand.uncalled[top]


@inline_jit
def form_pots(hand: Hand) -> None:
    """A pot ends only where a player still in the hand is all in."""
    hand.pot_count = hand.final_pot = floor = 0
    eligible = hand.live
    while eligible:
        level, stopping = _next_all_in(hand, eligible)
        if stopping == eligible or stopping == 0:
            level, stopping = 1 << 62, eligible
        amount = 0
        for player in everybody(hand):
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
    """The least that any of `eligible` is all in for, and who is."""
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
    best, winners = _MUCKED, 0
    while among:
        player = lowest(among)
        among &= among - 1
        if strengths[player] > best:
            best, winners = strengths[player], 0
        winners |= (strengths[player] == best) << player
    return winners


@inline_jit
def award(hand: Hand, pot: int, amount: int, deduction: int) -> None:
    """Pay `amount` of a pot to its winners, who have borne `deduction`."""
    eligible = hand.pot_eligible[pot]
    highs, lows = eligible, 0
    if count(eligible) > 1:
        highs, lows = strongest(hand.strength, eligible), strongest(hand.low_strength, eligible)
        if hand.low_strength[lowest(lows)] == NO_LOW:
            lows = 0
    hand.high_winners[pot], hand.low_winners[pot] = highs, lows
    for player in range(MOST_PLAYERS):
        hand.awards[pot][player] = 0
    low_half = low_deduction = 0
    if lows:
        # Rounding the low half down gives the high the odd chip.
        low_half, low_deduction = amount // (2 * hand.rules.chip) * hand.rules.chip, deduction // 2
        _pay(hand, pot, lows, low_half, low_deduction, True)
    _pay(hand, pot, highs, amount - low_half, deduction - low_deduction, False)


@lean_jit
def _pay(hand: Hand, pot: int, winners: int, amount: int, deduction: int, is_low_half: bool) -> None:
    """Each winner in turn takes an equal share of what is left, rounded up to a chip."""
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
    """The first from the button or, in stud, the holder of the highest card by suit among the five that play."""
    first, best_card = lowest(winners), -1
    while winners and hand.rules.is_stud:
        player = lowest(winners)
        winners &= winners - 1
        cards = five = hand.held[player] | hand.board_set
        while five:
            if count(five) == 5 and _plays(hand, player, five, is_low_half):
                card = top_card(aces_low(five) if is_low_half or hand.rules.ranking == Ranking.ACE_TO_FIVE else five)
                if card > best_card:
                    first, best_card = player, card
            five = (five - 1) & cards
    return first


@inline_jit
def _plays(hand: Hand, player: int, five: int, is_low_half: bool) -> bool:
    if is_low_half:
        return low_strength_of(five, 0, hand.rules) == hand.low_strength[player]
    return strength_of(five, 0, hand.rules) == hand.strength[player]
