"""The rules of payment. Everything that housesim says about Three Card Poker money comes from `settle`."""

from collections.abc import Collection, Iterator
from fractions import Fraction

from housesim.banked.cap import capped
from housesim.banked.wagers import Bets, Line, Spot, Wager
from housesim.core.odds import format_odds
from housesim.games.three_card_poker.hands import Category
from housesim.games.three_card_poker.outcomes import Action, Outcome, Scheme, Showdown
from housesim.games.three_card_poker.settings import FoldRule, Settings, Ties

ANTE = Spot("ante", "Ante")
PLAY = Spot("play", "Play")
ANTE_BONUS = Spot("ante_bonus", "Ante Bonus", takes_stake=False)
PAIR_PLUS = Spot("pair_plus", "Pair Plus")
SIX_CARD_BONUS = Spot("six_card_bonus", "Six Card Bonus")
PRIME = Spot("prime", "Prime")
PROGRESSIVE = Spot("progressive", "Progressive", is_capped=False, keeps_stake=True)
ENVY = Spot("envy", "Envy prize", takes_stake=False, is_capped=False)

MAIN_WAGER = Wager("ante_play", "Ante and Play", (ANTE, PLAY, ANTE_BONUS))
PAIR_PLUS_WAGER = Wager("pair_plus", "Pair Plus", (PAIR_PLUS,))
SIX_CARD_WAGER = Wager("six_card_bonus", "Six Card Bonus", (SIX_CARD_BONUS,))
PRIME_WAGER = Wager("prime", "Prime", (PRIME,))
PROGRESSIVE_WAGER = Wager("progressive", "Progressive", (PROGRESSIVE, ENVY))
SIDE_WAGERS = (PAIR_PLUS_WAGER, SIX_CARD_WAGER, PRIME_WAGER, PROGRESSIVE_WAGER)

JACKPOT = "jackpot"
ENVIED_HANDS = {JACKPOT: "A-K-Q of spades", "mini_royal": "mini royal"}


def scheme_for(wagers: Collection[str]) -> Scheme:
    return Scheme(SIX_CARD_BONUS.name in wagers, PRIME.name in wagers, PROGRESSIVE.name in wagers)


def settle(outcome: Outcome, bets: Bets, settings: Settings) -> list[Line]:
    """The Play equals the Ante, unless `bets` has another: a real table may have taken one."""
    ante = bets.get(ANTE.name, 0)
    play = bets.get(PLAY.name, ante)
    lines: list[Line] = []
    if (ante or play) and outcome.action is Action.PLAY:
        lines += [line for line in _settle_showdown(outcome, ante, play, settings) if line.staked]
        lines += _settle_ante_bonus(outcome, ante, settings) if ante else []
    elif ante:
        lines.append(Line(ANTE, "lost on a fold" if outcome.action is Action.FOLD else "lost: abandoned", ante))
    for wager in SIDE_WAGERS:
        if bet := bets.get(wager.name):
            lines.append(_settle_side_bet(wager.spots[0], outcome, bet, bool(ante), settings))
    if bets.get(PROGRESSIVE.name):
        lines += _envy_prizes(outcome, settings)
    if (cap := settings.rules.payout_cap) is None:
        return lines
    allowance = outcome.surroundings.allowance
    return capped(lines, cap if allowance is None else allowance, settings.currency)


def _settle_showdown(outcome: Outcome, ante: int, play: int, settings: Settings) -> list[Line]:
    if outcome.showdown is Showdown.NOT_QUALIFIED:
        return [
            Line(ANTE, "wins 1 to 1: the dealer does not qualify", ante, ante, ante),
            Line(PLAY, "returned: the dealer does not qualify", play, play),
        ]
    if outcome.showdown is Showdown.WIN:
        reason, is_returned, wins = "wins 1 to 1: beats the dealer", True, True
    elif outcome.showdown is Showdown.LOSE:
        reason, is_returned, wins = "lost to the dealer", False, False
    elif settings.rules.ties is Ties.PLAYER:
        reason, is_returned, wins = "wins 1 to 1: a tie goes to the player", True, True
    else:
        reason, is_returned, wins = "returned: a tie pushes", True, False
    return [Line(spot, reason, bet, bet * is_returned, bet * wins) for spot, bet in ((ANTE, ante), (PLAY, play))]


def _settle_ante_bonus(outcome: Outcome, ante: int, settings: Settings) -> list[Line]:
    paytable = settings.paytables.ante_bonus
    if paytable is None or (line := paytable.line_for(outcome.category)) is None:
        return []
    odds = paytable.lines[line]
    reason = f"pays {format_odds(odds)} on the Ante: {line.label.lower()}"
    return [Line(ANTE_BONUS, reason, winnings=_winnings(ante, odds, settings))]


def given_up(spot: Spot, action: Action, has_ante: bool, settings: Settings) -> str | None:
    """Why a side bet is lost whatever the cards, if it is."""
    if action is Action.ABANDON:
        return "lost: abandoned"
    # Without an Ante there is no Play to decline, so nothing is folded.
    if action is Action.FOLD and has_ante and settings.rules.on_fold.of(spot.name) is FoldRule.FORFEITED:
        return "forfeited on a fold"
    return None


def _settle_side_bet(spot: Spot, outcome: Outcome, bet: int, has_ante: bool, settings: Settings) -> Line:
    paytable = settings.paytables.of(spot.name)
    assert paytable is not None
    if reason := given_up(spot, outcome.action, has_ante, settings):
        return Line(spot, reason, bet)
    if spot == PROGRESSIVE and outcome.is_spade_royal:
        assert settings.rules.progressive is not None
        meter = outcome.surroundings.meter or settings.rules.progressive.seed
        return Line(spot, f"wins the meter: {ENVIED_HANDS[JACKPOT]}", bet, winnings=meter)
    hand = paytable.hand_in(outcome)
    assert hand is not None
    if (line := paytable.line_for(hand)) is None:
        return Line(spot, "lost: no winning hand", bet)
    odds = paytable.lines[line]
    reason, winnings = f"wins {spot.odds_in_words(odds)}: {line.label.lower()}", _winnings(bet, odds, settings)
    return Line(spot, reason, bet, 0, bet + winnings) if spot.keeps_stake else Line(spot, reason, bet, bet, winnings)


def envied_hand(outcome: Outcome, bets: Bets, settings: Settings) -> str:
    """The key of the envy prize that this hand earns the other seats; empty if it earns none."""
    is_live = bets.get(PROGRESSIVE.name) and not given_up(PROGRESSIVE, outcome.action, ANTE.name in bets, settings)
    if not is_live or outcome.category is not Category.MINI_ROYAL:
        return ""
    return JACKPOT if outcome.is_spade_royal else "mini_royal"


def _envy_prizes(outcome: Outcome, settings: Settings) -> Iterator[Line]:
    assert settings.rules.progressive is not None
    for hand in outcome.surroundings.envied:
        if prize := getattr(settings.rules.progressive.envy, hand):
            yield Line(ENVY, f"paid: another seat has {'a ' * (hand != JACKPOT)}{ENVIED_HANDS[hand]}", winnings=prize)


def _winnings(bet: int, odds: Fraction, settings: Settings) -> int:
    """Whole odds are paid in chips that match the bet, so only other odds are rounded."""
    if odds.denominator == 1:
        return bet * odds.numerator
    rounding = settings.rules.rounding
    return rounding.direction.apply(bet * odds, rounding.to)


def broken_betting_rules(bets: Bets, settings: Settings) -> Iterator[tuple[str, str, int | None]]:
    """Each bet that the table should have refused, with the reason and the limit that it breaks."""
    money = settings.currency.format
    for wager, limit in settings.rules.limits:
        if bet := bets.get(wager):
            if limit.min is not None and bet < limit.min:
                yield wager, f"{money(bet)} is under the table's minimum of {money(limit.min)}", limit.min
            if limit.max is not None and bet > limit.max:
                yield wager, f"{money(bet)} is over the table's maximum of {money(limit.max)}", limit.max
    progressive, bet = settings.rules.progressive, bets.get(PROGRESSIVE.name)
    if bet and progressive and progressive.bet and bet != progressive.bet:
        yield PROGRESSIVE.name, f"{money(bet)} is not the fixed bet of {money(progressive.bet)}", progressive.bet
    if PAIR_PLUS.name in bets and ANTE.name not in bets and not settings.rules.pair_plus_alone:
        yield PAIR_PLUS.name, "needs an Ante at this table (pair_plus_alone is false)", None
